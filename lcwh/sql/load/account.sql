-- The scores in the source's runs, the places that its curves have for scores, and the scores in those places.
select
    (select coalesce(sum(n_1 + n_2 + n_3), 0) from staged_means) as n_in_runs,
    coalesce(sum(n_rows), 0) as n_places,
    coalesce(sum(n_repeats), 0) as n_stored
from staged_points
inner join stored_curves using (series, slot)
where source = $source;
