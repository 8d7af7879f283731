-- 400 bootstrap resamples of each accuracy curve in the source's imbalance study.
create or replace temp table imbalance_resamples as
with studied as (
    select curve_id, source_key, series, slot from stored_curves
    where source = $source and metric = 'accuracy' and labels != '{}' and minority_ratio_of(labels) is not null
),

repeated as materialized (
    select
        curve_id,
        list_sort(list(distinct train_size)) as sizes,
        lcwh_resampled_means(list(train_size), list(score), list(repeat::double), 400) as resamples
    from (
        select curve_id, train_size, repeat, [score_1, score_2, score_3][slot] as score
        from stored_runs
        inner join studied using (source_key, series)
        where source_key = (
            select source_key from sources
            where source = $source
        )
    ) as runs
    where score is not null
    group by curve_id
    having count(distinct repeat) > 1
)

select $source as source, curve_id, sizes, unnest(resamples) as scores from repeated;
