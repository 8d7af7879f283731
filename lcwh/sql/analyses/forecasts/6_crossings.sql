insert into stored_crossings by name
with chosen as (
    select
        *,
        tested_stds(std_scores, reported_errors) as stds,
        tested_counts(repeat_counts, reported_errors) as counts
    from chosen_curves($source, $all_curves)
    where n_points > 1
),

-- Pairs grow with the square of the learners, so a dataset with hundreds of them is left to the function.
rivals as (
    select * from chosen qualify count(*) over (partition by dataset, metric, split, labels) <= 100
),

found as (
    select
        one.source,
        [one.curve_id, other.curve_id] as pair,
        unnest(
            crossings(
                one.sizes, one.scores, other.sizes, other.scores, one.higher_is_better,
                one.stds, one.counts, other.stds, other.counts
            ),
            recursive := true
        )
    from rivals as one
    inner join rivals as other using (dataset, metric, split, labels)
    where one.learner < other.learner
)

select * exclude (pair, winner), pair[winner] as curve_id, pair[3 - winner] as overtaken_curve_id
from found;
