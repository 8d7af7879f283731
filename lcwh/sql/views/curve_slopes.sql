-- One row per curve and size that Socol's method was run on.
create or replace view curve_slopes as
select
    curve_id, source, dataset, dataset_name, learner, metric, split, labels, is_primary,
    train_size, slope, is_non_monotone_socol
from stored_slopes
inner join stored_curves using (source, series, slot);

comment on view curve_slopes is 'The slopes and the verdict of Socol''s method, where it was measured.';
