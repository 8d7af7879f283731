select * from stored_crossings
semi join asked using (curve_id)
order by crossing_size, overtaken_curve_id
