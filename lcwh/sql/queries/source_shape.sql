-- What decides how a source is summed up. The datasets are those with a primary curve that has scores.
select
    any_value(kind) as kind,
    coalesce(any_value(settings ->> 'methods'), '') as methods,
    count(*) as n_curves,
    count(*) filter (is_primary and n_points > 0) as n_primary,
    count(distinct dataset) filter (is_primary and n_points > 0) as n_datasets,
    count(distinct learner) as n_learners,
    min(metric) filter (is_primary) as metric,
    min(split) filter (is_primary) as split,
    bool_and(higher_is_better) filter (is_primary) as higher_is_better,
    min(axis) as axis
from curves
inner join sources using (source)
where source = $source
