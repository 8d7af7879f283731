-- One row per curve and size.
create or replace view curve_points as
select
    curve_id, source, dataset, dataset_name, learner, metric, split, labels, is_primary,
    unnest(sizes) as train_size,
    unnest(scores) as mean_score,
    unnest(std_scores) as std_score,
    unnest(repeat_counts) as n_repeats,
    coalesce(std_score / sqrt(n_repeats), unnest(reported_errors)) as standard_error
from stored_curves;

comment on view curve_points is 'The mean and the spread of the repeats at each size.';
