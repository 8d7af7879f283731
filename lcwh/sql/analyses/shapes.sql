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
)

select $source as source, curve_id, lcwh_is_flat(own_range, dataset_range) as is_flat, unnest(found.shape)
from noise_verdicts
left join ranges using (curve_id);
