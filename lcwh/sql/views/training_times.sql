-- One row per primary curve and size that has a training time.
create or replace view training_times as
select
    curve_id, source, dataset, dataset_name, learner, metric, split, labels, is_primary,
    train_size,
    count(*) as n_repeats,
    median(train_seconds) as median_seconds,
    min(train_seconds) as min_seconds,
    max(train_seconds) as max_seconds
from observations
where is_primary and train_seconds is not null
group by all;

comment on view training_times is 'How long each learner takes to train at each size.';
