-- The rest of chosen_curves, with the spreads and counts that tests use.
create or replace temp macro chosen_summaries(chosen_source, all_curves) as table
    select
        source, curve_id, higher_is_better, sizes, scores,
        tested_stds(std_scores, reported_errors) as stds,
        tested_counts(repeat_counts, reported_errors) as counts
    from chosen_curves(chosen_source, all_curves)
    where is_summary;
