-- A list of forecasts, one for each of at_sizes: train_size, score, low, high, gain with its interval, status and the
-- chances of a gain and of a loss. Higher is taken to be better unless the scores plainly fall.
create or replace temp macro forecast_many(
    sizes, scores, at_sizes, higher_is_better := null, lower_bound := null, upper_bound := null,
    train_scores := null, learner := null
) as lcwh_forecasts(
    evidence_of(
        sizes, scores, higher_is_better, lower_bound, upper_bound,
        train_sizes := sizes, train_scores := train_scores, learner := learner
    ),
    at_sizes::double[]
);
