-- A target is a score of its source's primary metric.
with primary_metrics as (
    select distinct source, metric from curves
    semi join asked using (curve_id)
    where is_primary
)

select *, $target::double as score
from sizes_for_target($target)
semi join asked using (curve_id)
semi join primary_metrics using (source, metric)
