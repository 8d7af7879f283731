-- Each chosen curve that has repeats, with its observations as lists in no particular order.
create or replace temp table chosen_runs as
with wanted as (
    select series, slot from stored_curves
    where source = $source and (is_primary or $all_curves) and not is_summary and list_max(repeat_counts) > 1
)

select
    series,
    slot,
    list(train_size) as run_sizes,
    list(case slot when 1 then score_1 when 2 then score_2 else score_3 end) as run_scores,
    -- A number is hashed only where a double could not hold it.
    list(if(abs(repeat::double) >= 1e15, (hash(repeat) >> 11)::double, repeat::double)) as repeats
from stored_runs
inner join wanted using (series)
where source_key = (select source_key from sources where source = $source)
group by series, slot;
