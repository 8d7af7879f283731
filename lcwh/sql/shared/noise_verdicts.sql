-- The dip test, the shapes and the diverged runs of the chosen curves, as far as the analyses being run need them.
create or replace temp table noise_verdicts as
with chosen as (
    select
        *,
        [if($runs_tests, 'test', ''), if($runs_shapes, 'shape', ''), if($runs_forecasts, 'diverged', '')] as wanted
    from stored_curves
    where source = $source and (is_primary or $all_curves)
),

-- The means of a curve without repeats are its observations.
of_repeats as (
    select
        curve_id, is_one_subsample, higher_is_better, repeats, wanted,
        coalesce(run_sizes, sizes) as sizes, if(run_sizes is null, scores, scores_in(runs, slot)) as scores
    from chosen
    left join chosen_runs as runs using (series)
    where not is_summary
    order by n_points, series, slot
)

select curve_id, is_one_subsample, lcwh_repeat_verdicts(sizes, scores, repeats, higher_is_better, 0.05, wanted) as found
from of_repeats
union all
select
    curve_id,
    is_one_subsample,
    lcwh_summary_verdicts(
        sizes, scores, tested_stds(std_scores, reported_errors),
        tested_counts(repeat_counts, reported_errors)::double[], higher_is_better, 0.05, wanted
    ) as found
from chosen
where is_summary;
