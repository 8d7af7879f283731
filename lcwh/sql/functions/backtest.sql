-- How well the last doubling of the curve is forecast from the sizes before it: seen_size, n_predicted,
-- mean_error, last_value_error, coverage and status.
create or replace temp macro backtest(
    sizes, scores, higher_is_better := null, lower_bound := null, upper_bound := null,
    train_scores := null, learner := null
) as lcwh_backtest(
    evidence_of(
        sizes, scores, higher_is_better, lower_bound, upper_bound,
        train_sizes := sizes, train_scores := train_scores, learner := learner
    )
);
