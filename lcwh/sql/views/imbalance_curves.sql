-- One row per source, dataset, learner, minority ratio and size.
create or replace view imbalance_curves as
with points as (
    select *, minority_ratio_of(labels) as minority_ratio, standard_error as se
    from curve_points
    where minority_ratio_of(labels) is not null and split != 'train'
)

select
    source, dataset, learner, minority_ratio, train_size,
    max(mean_score) filter (metric = 'accuracy') as accuracy,
    max(mean_score) filter (metric = 'false_positive_rate') as false_positive_rate,
    max(mean_score) filter (metric = 'false_negative_rate') as false_negative_rate,
    max(se) filter (metric = 'accuracy') as accuracy_se,
    max(se) filter (metric = 'false_positive_rate') as false_positive_rate_se,
    max(se) filter (metric = 'false_negative_rate') as false_negative_rate_se,
    max(n_repeats) as n_repeats
from points
group by source, dataset, learner, minority_ratio, train_size, split, labels;

comment on view imbalance_curves is 'Accuracy and both error rates on balanced test data, by class ratio.';
