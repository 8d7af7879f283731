insert into stored_shapes by name
with ranges as (
    select
        curve_id,
        list_max(scores) - list_min(scores) as own_range,
        max(list_max(scores)) over peers - min(list_min(scores)) over peers as dataset_range,
        count(distinct learner) over peers as n_learners
    from stored_curves
    where source = $source and n_points > 0 and (is_primary or $all_curves)
    window peers as (partition by dataset, metric, split)
    qualify n_points > 1 and n_learners > 1
),

judged as (
    select source, curve_id, unnest(curve_shape(sizes, scores, repeats, higher_is_better))
    from chosen_observations($source, $all_curves)
    union all
    select source, curve_id, unnest(summary_shape(sizes, scores, stds, counts, higher_is_better))
    from chosen_summaries($source, $all_curves)
)

select judged.*, lcwh_is_flat(own_range, dataset_range) as is_flat
from judged
left join ranges using (curve_id);
