-- The observations of each series with a chosen curve that has repeats, as lists in no particular order.
create or replace temp table chosen_runs (
    series integer, run_sizes double[], scores_1 double[], scores_2 double[], scores_3 double[], repeats double[]
);

insert into chosen_runs by name
with wanted as (
    select series, bool_or(slot = 1) as has_1, bool_or(slot = 2) as has_2, bool_or(slot = 3) as has_3
    from stored_curves
    where source = $source and (is_primary or $all_curves) and not is_summary and list_max(repeat_counts) > 1
    group by series
    -- Neighbouring series lie together in the file, so a part reads only its own.
    qualify ntile($n_parts) over (order by series) = $part + 1
)

select
    series,
    list(train_size) as run_sizes,
    list(score_1) filter (has_1) as scores_1,
    list(score_2) filter (has_2) as scores_2,
    list(score_3) filter (has_3) as scores_3,
    -- A number is hashed only where a double could not hold it.
    list(if(abs(repeat::double) >= 1e15, (hash(repeat) >> 11)::double, repeat::double)) as repeats
from stored_runs
inner join wanted using (series)
where
    source_key = (
        select source_key from sources
        where source = $source
    )
group by series;
