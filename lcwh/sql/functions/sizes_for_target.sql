-- A table: for each stored held-out curve, in its own direction, the size that reaches a score, as in size_for_target.
create or replace temp macro sizes_for_target(target) as table
    select
        curve_id, source, dataset, dataset_name, learner, metric, split, labels, is_primary,
        unnest(lcwh_size_for_target(evidence, target::double))
    from curve_evidence()
    where split != 'train';
