-- One row per contest and curve in it. A contest is the curves that differ only in their learner, or in one label.
create or replace view learner_standings as
select curve_identities.*, stored_contenders.* exclude (source, curve_id)
from curve_identities
inner join stored_contenders using (source, curve_id);

comment on view learner_standings is 'Each curve''s place among its rivals with twice and ten times the data.';
