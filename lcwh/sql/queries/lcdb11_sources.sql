-- The sources that hold the variant of LCDB 1.1 that its authors report on.
select source, n_datasets, bool_or(is_summary) as is_summary, max(list_count(std_scores)) > 0 as has_spreads
from sources
inner join stored_curves using (source)
where
    kind = 'lcdb11' and is_primary and metric = 'error_rate'
    and (settings ->> 'scaling') = 'none' and not (settings ->> 'leakage')::boolean
group by source, n_datasets
order by source
