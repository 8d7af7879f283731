select curve_id, source, dataset, dataset_name, learner, metric, split, is_primary, n_points
from stored_curves
order by source_key asc, try_cast(dataset as double) asc, dataset asc, is_primary desc, series asc, slot asc
