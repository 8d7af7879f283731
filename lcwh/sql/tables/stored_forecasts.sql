-- One row per analysed curve and future size.
create table stored_forecasts (
    source varchar not null,
    curve_id varchar not null,
    size_factor integer not null,
    train_size double not null,
    score double,
    low double,
    high double,
    gain double,
    gain_low double,
    gain_high double,
    status varchar not null,
    chance_of_gain double,
    chance_of_loss double
);

comment on table stored_forecasts is 'Storage behind forecasts and expected_gains.';
