select *, $size is not null as is_at_size from forecasts_of($factor::double, $size::double)
semi join asked using (curve_id)
