-- One row per series and size of the source that is being loaded.
-- Compensated sums keep the results the same whatever the order of the rows and the number of threads.
create or replace temp table staged_means as
select
    series,
    train_size,
    may_repeat(repeat) as may_repeat,
    count(*) as n_rows,
    count(score_1) as n_1,
    count(score_2) as n_2,
    count(score_3) as n_3,
    favg(score_1) as mean_1,
    favg(score_2) as mean_2,
    favg(score_3) as mean_3
from stored_runs
where source_key = $source_key
group by series, train_size;

create or replace temp table staged_points as
with squares as (
    select
        series,
        train_size,
        fsum((score_1 - mean_1) * (score_1 - mean_1)) as squares_1,
        fsum((score_2 - mean_2) * (score_2 - mean_2)) as squares_2,
        fsum((score_3 - mean_3) * (score_3 - mean_3)) as squares_3
    from stored_runs
    inner join staged_means using (series, train_size)
    where source_key = $source_key
    group by series, train_size
)

select
    series,
    train_size,
    n_rows,
    unnest([1, 2, 3]) as slot,
    unnest([n_1, n_2, n_3]) as n_repeats,
    unnest([mean_1, mean_2, mean_3]) as mean_score,
    unnest([squares_1, squares_2, squares_3]) as squares
from staged_means
inner join squares using (series, train_size);
