-- One row per curve: stored_curves as if its diverged runs had not been made.
create or replace view lcwh_steady_curves as
with mended as (
    select curve_id, list(train_size) as at_sizes, list(others_mean) as means, list(others_std) as stds
    from stored_diverged_runs
    group by curve_id
)

select
    stored_curves.* replace (
        [coalesce(means[list_position(at_sizes, sizes[i])], x) for x, i in scores] as scores,
        [coalesce(stds[list_position(at_sizes, sizes[i])], x) for x, i in std_scores] as std_scores,
        [x - len([at_size for at_size in at_sizes if at_size = sizes[i]])::integer for x, i in repeat_counts]
            as repeat_counts
    )
from stored_curves
inner join mended using (curve_id)
union all
select * from stored_curves
anti join mended using (curve_id);

comment on view lcwh_steady_curves is 'What forecasts and comparisons see of each curve.';
