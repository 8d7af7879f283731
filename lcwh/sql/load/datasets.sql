-- The datasets of the source that is being loaded.
insert into datasets by name
select
    $source as source, described.* exclude (dataset, dataset_name), dataset,
    coalesce(described.dataset_name, dataset) as dataset_name
from (select distinct dataset from staged_curves) as used
left join staged_datasets as described using (dataset)
order by try_cast(dataset as bigint), dataset;
