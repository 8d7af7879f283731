select unnest(prevalence_of(curve)) from curve_verdicts as curve
where source = $source and is_primary
