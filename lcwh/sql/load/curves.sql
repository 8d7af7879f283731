-- The repeats and curves of the source that is being loaded.
insert into stored_repeats by name
select $source as source, * from staged_repeats;

insert into stored_curves by name
with points as (
    select
        series,
        slot,
        list_sort(list({
            'size': train_size,
            'mean': mean_score,
            -- A summary reports its own spread, and may not say how many repeats lie behind it.
            'std': if(reported.series is null, sqrt(squares / nullif(own.n_repeats - 1, 0)), std_score),
            'n': if(reported.series is null, own.n_repeats, reported.n_repeats),
            'error': reported_error
        })) as points,
        count(reported.series) = count(*) as is_summary,
        count(reported_error) > 0 as has_errors
    from staged_points as own
    left join staged_summaries as reported using (series, slot, train_size)
    where own.n_repeats > 0
    group by series, slot
),

named as (
    select dataset, dataset_name from datasets
    where source = $source
)

select
    staged_curves.*,
    'c' || left(md5(to_json([$source, dataset, learner, metric, split, labels])), 16) as curve_id,
    $source as source,
    $source_key as source_key,
    dataset_name,
    coalesce(len(points), 0) as n_points,
    coalesce([p.size for p in points], []) as sizes,
    coalesce([p.mean for p in points], []) as scores,
    coalesce([p.std for p in points], []) as std_scores,
    coalesce([p.n for p in points], []) as repeat_counts,
    coalesce(is_summary, false) as is_summary,
    if(has_errors, [p.error for p in points], null) as reported_errors
from staged_curves
inner join named using (dataset)
left join points using (series, slot)
order by series, slot;
