-- 400 bootstrap resamples of each accuracy curve in the source's imbalance study.
create or replace temp table imbalance_resamples as
with studied as (
    select curve_id, source_key, series, slot from stored_curves
    where source = $source and metric = 'accuracy' and labels != '{}' and minority_ratio_of(labels) is not null
),

repeated as (
    select curve_id, list(train_size) as sizes, list(score) as scores, list(repeat) as repeats
    from (
        select curve_id, train_size, repeat, [score_1, score_2, score_3][slot] as score
        from stored_runs
        inner join studied using (source_key, series)
    ) as runs
    where score is not null
    group by curve_id
    having count(distinct repeat) > 1
    order by curve_id
)

select
    $source as source,
    curve_id,
    list_sort(list_distinct(sizes)) as sizes,
    unnest(lcwh_resampled_means(sizes, scores, repeats::double[], 400)) as scores
from repeated;
