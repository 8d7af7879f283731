-- Describes a source's datasets, whose identifiers are OpenML's. The lcdb package has the most on those that it knows.
update datasets
set
    dataset_name = known.dataset_name, n_instances = known.n_instances, n_features = known.n_features,
    n_classes = known.n_classes, minority_share = known.minority_share, meta_features = known.meta_features
from (
    select
        openmlid::varchar as dataset, name as dataset_name,
        numberofinstances as n_instances, numberoffeatures as n_features, numberofclasses as n_classes,
        minorityclasspercentage / 100 as minority_share,
        json_merge_patch('{}', to_json(described), '{"openmlid": null, "Name": null}') as meta_features
    from
        read_csv($in_package, delim = ',', quote = '"', escape = '"', auto_type_candidates = ['bigint', 'double'])
            as described
    union all
    select
        dataset::varchar, dataset_name, n_instances, n_features, n_classes,
        if(n_classes = 2 and majority_share < 1, round(1 - majority_share, 2), null),
        json_merge_patch('{}', json_object(
            'NumberOfInstances', n_instances, 'NumberOfFeatures', n_features, 'NumberOfClasses', n_classes,
            'MaxClassRatio', majority_share
        ))
    from read_csv($others, comment = '#')
) as known
where source = $source and datasets.dataset = known.dataset;

update datasets
set dataset_name = dataset_name || ' (' || dataset || ')'
where source = $source and dataset_name in (
    select dataset_name from datasets
    where source = $source
    group by dataset_name
    having count(*) > 1
);

update stored_curves
set dataset_name = datasets.dataset_name
from datasets
where
    stored_curves.source = $source and datasets.source = $source and stored_curves.dataset = datasets.dataset
    and stored_curves.dataset_name != datasets.dataset_name;
