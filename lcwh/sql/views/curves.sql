-- One row per curve, those without any score included.
create or replace view curves as
select * exclude (source_key, series, slot, is_one_subsample, is_summary, reported_errors) from stored_curves;

comment on view curves is 'Each curve, with its sizes and mean scores as lists in size order.';
