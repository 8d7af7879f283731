-- Pairs grow with the square of the contenders, so among hundreds only those with a front runner are kept.
create or replace temp table pairs as
with sides as (
    select
        contest_id, curve_id, series, slot, sign, held_out_ratio, ahead,
        evidence.sizes as sizes, evidence.scores as scores,
        tested_stds(evidence.std_scores, reported_errors) as spreads,
        tested_counts(evidence.repeat_counts, reported_errors) as counts,
        n_contenders <= 100 or least(place_now, place_at_2x, place_at_10x) <= 2 as meets_all
    from contenders
),

met as (
    select
        one.contest_id, one, other,
        list_max(list_intersect(one.sizes, other.sizes)) as train_size
    from sides as one
    inner join sides as other using (contest_id)
    where one.meets_all and (one.curve_id < other.curve_id or not other.meets_all)
)

select
    row_number() over () as pair,
    contest_id, one.curve_id, other.curve_id as rival_curve_id, train_size, one.sign,
    one.series, one.slot, other.series as rival_series, other.slot as rival_slot,
    side_of(one, list_position(one.sizes, train_size)) as first_side,
    side_of(other, list_position(other.sizes, train_size)) as second_side
from met;

-- Joined by numbers rather than by curve_id, which takes half the time.
insert into stored_comparisons by name
with repeated as materialized (
    select pair, sign, train_size, curve_id, series, slot, rival_curve_id, rival_series, rival_slot from pairs
    where first_side.count > 1 and second_side.count > 1
),

wanted as (
    select curve_id, series, slot, train_size from repeated
    union
    select rival_curve_id, rival_series, rival_slot, train_size from repeated
),

runs as materialized (
    select series, slot, train_size, repeat, [score_1, score_2, score_3][slot] as score
    from stored_runs
    inner join wanted using (series, train_size)
    anti join stored_diverged_runs using (curve_id, train_size, repeat)
    where source_key = (select any_value(source_key) from chosen_evidence)
),

-- On its own, or DuckDB may first join all runs that share a size and a repeat.
own_runs as materialized (
    select pair, sign, rival_series as series, rival_slot as slot, train_size, repeat, score
    from repeated
    inner join runs using (series, slot, train_size)
),

differences as (
    select pair, list_sort(list(sign * (own_runs.score - runs.score))) as ordered
    from own_runs
    inner join runs using (series, slot, train_size, repeat)
    group by pair
)

select
    $source as source, contest_id, curve_id, rival_curve_id, train_size,
    unnest(
        lcwh_comparison(
            first_side,
            second_side,
            { 'mean': list_avg(ordered), 'spread': list_stddev_samp(ordered), 'count': list_count(ordered)::double }
        )
    )
from pairs
left join differences using (pair);
