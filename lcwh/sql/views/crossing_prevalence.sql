-- One row per source, metric, split, learner and rival, so each pair is here both ways round.
-- It counts the pairs of curves that were searched for crossings and have two sizes in common.
create or replace view crossing_prevalence as
with searched as (
    select
        *,
        list_count(coalesce(reported_errors, std_scores)) > 0
        and list_count(tested_counts(repeat_counts, reported_errors)) > 0 as is_testable
    from stored_curves
    semi join stored_backtests using (curve_id)
    where n_points > 1
    qualify count(*) over (partition by source, dataset, metric, split, labels) <= 100
),

overtakings as (
    select
        curve_id, overtaken_curve_id,
        min(crossing_size) filter (exceeds_noise) as overtaking_size
    from stored_crossings
    group by curve_id, overtaken_curve_id
),

pairs as (
    select
        source, metric, split, one.is_primary, one.learner, other.learner as rival, ahead.overtaking_size,
        coalesce(ahead.curve_id, behind.curve_id) is not null as has_crossed,
        if(
            one.is_testable and other.is_testable,
            coalesce(ahead.overtaking_size, behind.overtaking_size) is not null,
            null
        ) as has_reversed
    from searched as one
    inner join searched as other using (source, dataset, metric, split, labels)
    left join overtakings as ahead on one.curve_id = ahead.curve_id and other.curve_id = ahead.overtaken_curve_id
    left join overtakings as behind on other.curve_id = behind.curve_id and one.curve_id = behind.overtaken_curve_id
    -- Most pairs start alike, which saves intersecting their sizes.
    where
        one.learner != other.learner
        and if(
            one.sizes[1] = other.sizes[1] and one.sizes[2] = other.sizes[2],
            true,
            len(list_intersect(one.sizes, other.sizes)) > 1
        )
)

select
    source, metric, split, is_primary, learner, rival,
    count(*) as n_pairs,
    share_true(has_crossed) as crossed_share,
    count(has_reversed) as n_tested,
    count_true(has_reversed) as n_reversed,
    share_true(has_reversed) as reversed_share,
    wilson_of(has_reversed, -1) as reversed_share_low,
    wilson_of(has_reversed, 1) as reversed_share_high,
    count(overtaking_size) as n_overtakes,
    median(overtaking_size) as median_overtaking_size
from pairs
group by source, metric, split, is_primary, learner, rival;

comment on view crossing_prevalence is 'How often two learners'' curves cross, and how often beyond the noise.';
