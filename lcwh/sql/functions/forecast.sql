-- The score at a size, with a 90% interval: score, low, high and status.
create or replace temp macro forecast(
    sizes, scores, at_size, higher_is_better := null, lower_bound := null, upper_bound := null,
    train_scores := null, learner := null
) as list_transform(
    forecast_many(sizes, scores, [at_size], higher_is_better, lower_bound, upper_bound, train_scores, learner),
    lambda f: { 'score': f.score, 'low': f.low, 'high': f.high, 'status': f.status }
)[1];
