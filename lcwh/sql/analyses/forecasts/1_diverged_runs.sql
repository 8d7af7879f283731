-- The one or two worst runs at a size have diverged if they lie far below all the others: by a tenth of the score, and
-- by ten spreads, taking the largest of the others' own and those at the neighbouring sizes. A learner with more than
-- two such seeds is just unreliable, and keeps all its runs.
insert into stored_diverged_runs by name
with points as (
    select series, slot, curve_id, train_size, sign, list_sort(list(sign * score)) as ordered
    from (
        select
            series, slot, curve_id, train_size,
            if(higher_is_better, 1, -1) as sign,
            [score_1, score_2, score_3][slot] as score
        from stored_runs
        inner join chosen_curves($source, $all_curves) using (source_key, series)
        where split != 'train' and score is not null
    ) as runs
    group by all
    having count(*) >= 3
),

trimmed as (
    select *, list_stddev_samp(ordered[if(len(ordered) > 4, 3, 2):]) as spread from points
),

cuts as (
    select
        *,
        greatest(lag(spread) over along, lead(spread) over along) as spread_nearby,
        unnest([1, 2]) as n_diverged
    from trimmed
    window along as (partition by series, slot order by train_size)
),

found as (
    select
        *,
        ordered[n_diverged + 1] as worst_other,
        list_avg(ordered[n_diverged + 1:]) as others_level,
        list_stddev_samp(ordered[n_diverged + 1:]) as others_std
    from cuts
    where
        len(ordered) > 2 * n_diverged
        and worst_other - ordered[n_diverged] > 0.1 * abs(worst_other)
        and worst_other - ordered[n_diverged] > 10 * nullif(greatest(others_std, spread_nearby), 0)
    qualify n_diverged = max(n_diverged) over (partition by curve_id, train_size)
)

select
    source, curve_id, train_size, repeat, score, others_std,
    coalesce(repeat_name, repeat::varchar) as repeat_name,
    sign * others_level as others_mean
from observations
inner join found using (curve_id, train_size)
where source = $source and sign * score < worst_other
qualify count(distinct repeat) over (partition by curve_id) <= 2;
