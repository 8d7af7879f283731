-- adds: best_fits, curve_outlooks, diverged_runs, lcwh_steady_curves, learner_comparisons, learner_leads
-- adds: learner_standings, stored_comparisons, stored_contenders, stored_diverged_runs, stored_inputs
-- adds: stored_outlooks, stored_study_plateaus, curve_contexts, stored_contexts
-- adds: crossing_prevalence, training_times
-- recomputes: fits, forecasts, plateau, shapes, tests
alter table sources add column left_out json;
alter table stored_forecasts add column chance_of_gain double;
alter table stored_forecasts add column chance_of_loss double;
alter table stored_curves add column axis varchar default 'training size';
alter table stored_curves add column held_out_ratio double;
alter table stored_curves add column is_one_subsample boolean default false;
alter table stored_curves add column is_summary boolean;
alter table stored_curves add column reported_errors double[];
alter table stored_fits alter fit_rank type float;
alter table stored_fits alter extrapolation_rank type float;

update stored_curves
set is_summary = n_points > 0 and (source_key, series) not in (
    select (source_key, series) from stored_runs
    where repeat is not null
) and repeat_counts is distinct from [1 for size in sizes];

-- measure held out a fifth of the rows, except in a study of class ratios.
update stored_curves set held_out_ratio = 0.25
from sources
where stored_curves.source = sources.source and kind = 'measured' and split = 'valid';

-- That threshold was the default, which is now to have none.
update analyses set settings = '{"plateau_threshold": null}'
where analysis = 'plateau' and (settings ->> 'plateau_threshold')::double = 1e-4;
