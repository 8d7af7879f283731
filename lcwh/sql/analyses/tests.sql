insert into stored_tests by name
select $source as source, curve_id, unnest(found.test)
from noise_verdicts
where not is_one_subsample;

-- Their spread leaves out the luck of that subsample, so chance would pass for dips.
insert into stored_tests by name
select $source as source, curve_id, 'untestable' as verdict, 'each size''s repeats share one subsample' as status
from noise_verdicts
where is_one_subsample;
