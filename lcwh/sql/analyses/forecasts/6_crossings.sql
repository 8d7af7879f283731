insert into stored_crossings by name
with entered as (
    select
        dataset, metric, split, labels, learner, curve_id, higher_is_better, held_out_ratio,
        rival_of(
            sizes, scores, tested_stds(std_scores, reported_errors), tested_counts(repeat_counts, reported_errors),
            run_sizes, scores_in(runs, slot), repeats
        ) as rival
    from stored_curves
    left join chosen_runs as runs using (series)
    where
        source = $source and (is_primary or $all_curves) and n_points > 1
        and hash(dataset, metric, split, labels) % $n_parts = $part
),

-- Pairs grow with the square of the learners, so a dataset with hundreds of them is left to the function.
found as materialized (
    select
        list(curve_id) as curve_ids,
        lcwh_crossings(list(rival), any_value(higher_is_better), max(held_out_ratio)) as crossings
    from entered
    group by dataset, metric, split, labels
    having count(*) between 2 and 100
)

select
    $source as source, * exclude (curve_ids, winner, loser),
    curve_ids[winner] as curve_id, curve_ids[loser] as overtaken_curve_id
from (select curve_ids, unnest(crossings, recursive := true) from found) as each_crossing;
