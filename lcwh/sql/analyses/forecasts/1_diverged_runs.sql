-- A learner with more than two seeds that diverge is just unreliable, and keeps all its runs.
insert into stored_diverged_runs by name
with found as materialized (
    select curve_id, source_key, series, slot, if(higher_is_better, 1, -1) as sign, sizes.* exclude (curve_id)
    from (select curve_id, unnest(found.diverged, recursive := true) from noise_verdicts) as sizes
    inner join stored_curves using (curve_id)
    where split != 'train'
),

runs as materialized (
    select $source as source, found.*, repeat, [score_1, score_2, score_3][slot] as score
    from stored_runs
    inner join found using (source_key, series, train_size)
    where source_key = (
        select source_key from sources
        where source = $source
    )
)

select
    source, curve_id, train_size, repeat, score, others_std,
    coalesce(repeat_name, repeat::varchar) as repeat_name,
    sign * others_mean as others_mean
from runs
left join stored_repeats using (source, repeat)
where sign * score < worst_other
qualify count(distinct repeat) over (partition by curve_id) <= 2;
