-- One row per run that lies far below the others at its size.
create or replace view diverged_runs as
select curve_identities.*, stored_diverged_runs.* exclude (source, curve_id)
from curve_identities
inner join stored_diverged_runs using (source, curve_id);

comment on view diverged_runs is 'The runs that failed so badly that forecasts and comparisons leave them out.';
