-- The dip test and the shapes of the chosen curves, or whichever of the two is being run.
create or replace temp table noise_verdicts as
with chosen as materialized (
    select * from chosen_curves($source, $all_curves)
),

-- The means of a curve without repeats are its observations.
of_repeats as (
    select
        curve_id, is_one_subsample, higher_is_better, repeats,
        coalesce(run_sizes, sizes) as sizes, coalesce(run_scores, scores) as scores
    from chosen
    left join chosen_runs using (series, slot)
    where not is_summary
    order by n_points, series, slot
)

select
    curve_id,
    is_one_subsample,
    lcwh_repeat_verdicts(sizes, scores, repeats, higher_is_better, 0.05, $runs_tests, $runs_shapes) as found
from of_repeats
union all
select
    curve_id,
    is_one_subsample,
    lcwh_summary_verdicts(
        sizes, scores, tested_stds(std_scores, reported_errors), tested_counts(repeat_counts, reported_errors)::double[],
        higher_is_better, 0.05, $runs_tests, $runs_shapes
    ) as found
from chosen
where is_summary;
