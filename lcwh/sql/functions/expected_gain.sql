-- How much better the score gets with factor times the data, with a 90% interval: gain, low, high and status.
create or replace temp macro expected_gain(
    sizes, scores, factor := 2, higher_is_better := null, lower_bound := null, upper_bound := null,
    train_scores := null, learner := null
) as list_transform(
    forecast_many(
        sizes, scores, [factor * list_max(sizes::double[])], higher_is_better, lower_bound, upper_bound,
        train_scores, learner
    ),
    lambda f: { 'gain': f.gain, 'low': f.gain_low, 'high': f.gain_high, 'status': f.status }
)[1];
