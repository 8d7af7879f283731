-- One row per held-out curve that `measure` made. A lead over guessing must exceed the luck of the sample, by a
-- one-sided test at 5% with Nadeau and Bengio's standard error.
create or replace view curve_contexts as
select
    curve_id, source, dataset, dataset_name, learner, metric, split, labels, is_primary,
    stored_contexts.* exclude (source, series, slot),
    if(higher_is_better, 1, -1) * (scores[-1] - guess_score)
    > 1e-9 + 1.645 * coalesce(std_scores[-1] * sqrt(1 / repeat_counts[-1] + held_out_ratio), 0) as beats_guessing,
    n_held_out < 30 as has_few_rows,
    n_rarest_held_out < 10 as has_few_of_rarest,
    n_groups_held_out < 10 as has_few_groups
from stored_contexts
inner join stored_curves using (source, series, slot);

comment on view curve_contexts is 'Whether each measured curve beats guessing, and has enough held out to judge on.';
