-- A run has diverged if it lies ten spreads below the others at its size, taking the larger of their own spread and
-- that at the neighbouring sizes. A learner whose runs often do that is just unreliable, and keeps them all.
insert into stored_diverged_runs by name
with points as (
    select
        curve_id,
        if(higher_is_better, 1, -1) as sign,
        unnest(sizes) as train_size,
        unnest(std_scores) as spread,
        unnest(repeat_counts) as n_repeats
    from chosen_curves($source, $all_curves)
    where split != 'train'
),

suspects as (
    select *, greatest(lag(spread) over along, lead(spread) over along) as spread_nearby
    from points
    window along as (partition by curve_id order by train_size)
    qualify n_repeats >= 3 and spread_nearby > 0 and spread > 3 * spread_nearby
),

runs as (
    select
        curve_id, train_size, sign, spread_nearby,
        arg_min(coalesce(repeat_name, repeat::varchar), sign * score) as repeat_name,
        arg_min(repeat, sign * score) as repeat,
        list_sort(list(sign * score)) as ordered
    from observations
    inner join suspects using (curve_id, train_size)
    where source = $source
    group by all
)

select
    $source as source, curve_id, train_size, repeat, repeat_name,
    sign * ordered[1] as score,
    sign * list_avg(ordered[2:]) as others_mean,
    list_stddev_samp(ordered[2:]) as others_std
from runs
where list_avg(ordered[2:]) - ordered[1] > 10 * greatest(others_std, spread_nearby)
qualify count(*) over (partition by curve_id) <= 2;
