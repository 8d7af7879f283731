-- A table: each family's mean_rank over datasets, ranked_by fit or by extrapolation, with Friedman's test and
-- Nemenyi's critical_difference at 5%. is_tied_with_best says whether it lies within that of the best mean rank.
create or replace temp macro family_tests() as table
    -- Curves of one dataset are not independent, so each dataset ranks the families once, by their mean place there.
    with places as (
        select
            source, metric, split, is_primary, dataset, family,
            unnest(['fit', 'extrapolation']) as ranked_by,
            unnest([sum(fit_rank), sum(extrapolation_rank)]) as total
        from fitted_parameters
        where fit_rank is not null
        group by source, metric, split, is_primary, dataset, family
    ),

    ranked as (
        select *, (rank() over on_dataset + count(*) over on_dataset) / 2 as place
        from places
        window on_dataset as (partition by source, metric, split, ranked_by, dataset order by total)
    ),

    tests as materialized (
        select
            source, metric, split, ranked_by,
            lcwh_friedman(list(place order by dataset, family), count(distinct dataset)) as test
        from ranked
        group by source, metric, split, ranked_by
    ),

    means as (
        select source, metric, split, is_primary, ranked_by, family, count(*) as n_datasets, avg(place) as mean_rank
        from ranked
        group by all
    )

    select
        means.*, test.*,
        mean_rank - min(mean_rank) over (partition by source, metric, split, ranked_by) < test.critical_difference
        or test.friedman_p_value >= 0.05 as is_tied_with_best
    from means
    inner join tests using (source, metric, split, ranked_by)
    order by source, metric, split, ranked_by, mean_rank, family;
