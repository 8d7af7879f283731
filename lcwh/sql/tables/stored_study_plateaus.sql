-- One row per accuracy curve of an imbalance study: its plateau by the poster's rule.
create table stored_study_plateaus (
    source varchar not null,
    curve_id varchar not null,
    plateau_size double,
    remaining_gain double
);

comment on table stored_study_plateaus is 'Storage behind the plateaus of imbalance_summary.';
