-- The stored held-out curves' forecasts at a factor of their largest size or, where that is NULL, at a size.
create or replace temp macro forecasts_of(factor, at_size) as table
    select
        curve_id, source, dataset, dataset_name, learner, metric, split, labels, is_primary,
        coalesce(factor, at_size / last_size)::double as size_factor,
        unnest(lcwh_forecasts(evidence, [coalesce(factor * last_size, at_size)]::double[])[1])
    from curve_evidence()
    where split != 'train';
