select
    source, n_datasets, n_curves, n_scores,
    (
        select string_agg(analysis, ',' order by analysis) from analyses
        where source = sources.source
    ) as analyses,
    date_trunc('second', loaded_at) as loaded_at,
    origin
from sources
order by source_key
