-- One row per contest and pair of its curves, in one direction only.
create table stored_comparisons (
    source varchar not null,
    contest_id varchar not null,
    curve_id varchar not null,
    rival_curve_id varchar not null, -- The curve that this one is compared with.
    train_size double,
    lead double, -- How much better this curve is than its rival, at the largest size that both have.
    lead_low double, -- The lower end of the lead's 95% interval.
    lead_high double, -- The upper end of the lead's 95% interval.
    lead_se double, -- The lead's standard error.
    p_value double,
    n_pairs integer not null, -- The number of shared folds or seeds that were paired; 0 if the test is unpaired.
    chance_ahead_at_2x double, -- The chance that this curve is the better one at twice the contest's largest size.
    chance_ahead_at_10x double -- The same at ten times that size.
);

comment on table stored_comparisons is 'Storage behind learner_comparisons.';
