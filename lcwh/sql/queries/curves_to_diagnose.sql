-- Of a source whose costly analyses cover only its primary curves, just those.
with partly_analysed as (
    select source from analyses
    where analysis = 'forecasts' and not covers_all_curves
)

select curve_id from stored_curves
where list_contains($sources, source) and (is_primary or source not in (from partly_analysed))
order by source_key asc, is_primary desc, split = 'train', metric asc, split desc, series asc, slot asc
