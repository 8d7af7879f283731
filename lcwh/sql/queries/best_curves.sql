-- A source's best primary curves on each dataset, by their last score.
with ranked as (
    select
        curve_id, dataset,
        row_number() over (
            partition by dataset order by scores[-1] * if(higher_is_better, -1, 1), learner, labels
        ) as place
    from lcwh_steady_curves
    where source = $source and is_primary and n_points > 0
)

select curve_id from ranked
where place <= $most
order by try_cast(dataset as double), dataset, place
