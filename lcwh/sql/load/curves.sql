-- The repeats and curves of the source that is being loaded.
insert into stored_repeats by name
select $source as source, * from staged_repeats;

insert into stored_curves by name
with points as (
    select
        series,
        slot,
        list(train_size) as sizes,
        list(mean_score) as means,
        -- A summary reports its own spread, and may not say how many repeats lie behind it.
        list(if(reported.series is null, sqrt(squares / nullif(own.n_repeats - 1, 0)), std_score)) as stds,
        list(if(reported.series is null, own.n_repeats, reported.n_repeats)) as counts,
        list(reported_error) as errors,
        list_grade_up(sizes) as by_size,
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
    coalesce(len(by_size), 0) as n_points,
    coalesce(list_select(points.sizes, by_size), []) as sizes,
    coalesce(list_select(means, by_size), []) as scores,
    coalesce(list_select(stds, by_size), []) as std_scores,
    coalesce(list_select(counts, by_size), []) as repeat_counts,
    coalesce(is_summary, false) as is_summary,
    if(has_errors, list_select(errors, by_size), null) as reported_errors
from staged_curves
inner join named using (dataset)
left join points using (series, slot)
order by series, slot;
