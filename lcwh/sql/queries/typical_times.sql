-- One row per source, learner and size of the chosen curves. Only large datasets reach large sizes, so a median at
-- each size would mix growth with who is left. A line therefore follows the median growth from the size before.
with points as (
    select * from training_times
    where curve_id in (select unnest(string_split($ids, ' '))) and median_seconds > 0 and train_size > 0
    -- A size that few datasets have, such as the last of each, is not typical.
    qualify
        count(*) over (partition by source, learner, train_size)
        >= least(5, count(distinct curve_id) over (partition by source, learner) / 2)
),

steps as (
    select
        *,
        median_seconds / lag(median_seconds) over along as growth,
        lag(train_size) over along as size_before
    from points
    window along as (partition by curve_id order by train_size)
)

select
    source, learner, train_size, size_before,
    median(median_seconds) as seconds,
    median(growth) as growth,
    list(distinct dataset) as datasets
from steps
group by source, learner, train_size, size_before
qualify row_number() over (partition by source, learner, train_size order by count(*) desc, size_before asc) = 1
order by source, learner, train_size
