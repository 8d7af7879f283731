-- One row per analysed held-out curve that has a score.
create or replace view curve_outlooks as
select curve_identities.*, stored_outlooks.* exclude (source, curve_id)
from curve_identities
inner join stored_outlooks using (source, curve_id);

comment on view curve_outlooks is 'Whether more data would help each curve, how surely, and what that rests on.';
