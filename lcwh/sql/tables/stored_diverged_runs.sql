-- One row per run that forecasts and comparisons leave out.
create table stored_diverged_runs (
    source varchar not null,
    curve_id varchar not null,
    train_size double not null,
    repeat bigint,
    repeat_name varchar,
    score double not null,
    others_mean double not null, -- The mean of the other runs at this size.
    others_std double not null -- The standard deviation of the other runs at this size.
);

comment on table stored_diverged_runs is 'Storage behind diverged_runs.';
