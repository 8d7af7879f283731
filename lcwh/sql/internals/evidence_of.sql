-- All that the forecaster can use of one curve. NULL is unknown; an unknown direction is taken to be rising.
create or replace temp macro evidence_of(
    sizes, scores, higher_is_better, lower_bound, upper_bound, std_scores := null, repeat_counts := null,
    train_sizes := null, train_scores := null, learner := null, metric := null, rivals := null,
    held_out_ratio := null, are_folds := null, has_drift := null
) as {
    'sizes': sizes::double[],
    'scores': scores::double[],
    'higher_is_better': higher_is_better::boolean,
    'lower_bound': lower_bound::double,
    'upper_bound': upper_bound::double,
    'std_scores': std_scores::double[],
    'repeat_counts': repeat_counts::double[],
    'train_sizes': train_sizes::double[],
    'train_scores': train_scores::double[],
    'learner': learner::varchar,
    'metric': metric::varchar,
    'rivals': rivals::double[],
    'held_out_ratio': held_out_ratio::double,
    'are_folds': are_folds::boolean,
    'has_drift': has_drift::boolean
};
