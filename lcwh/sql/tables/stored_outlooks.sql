-- One row per analysed held-out curve that has a score.
create table stored_outlooks (
    source varchar not null,
    curve_id varchar not null,
    trend varchar not null, -- What ten times the data does: improving, may improve, plateaued, getting worse, unknown.
    chance_of_gain double, -- The chance that the data forecast for, by default tenfold, gains negligible_gain or more.
    chance_of_loss double, -- The chance that it loses negligible_gain or more.
    negligible_gain double, -- The least gain that counts, in the score's unit.
    gap double, -- How much better the training score is than this curve's, at gap_size.
    status varchar not null,
    last_score double, -- The mean at the largest size, without a run that diverged.
    backing varchar, -- What the backtest says: supported, only the range held, one short step, failed or unchecked.
    next_step varchar, -- What would sharpen the answer most: more sizes, repeats, more repeats or a larger size.
    no_gain_since_size double, -- The first size about as good as the largest, if it is a quarter of that or less.
    best_size double, -- The size with the best mean, if that is better than the last by negligible_gain or more.
    best_score double, -- The mean at best_size.
    worst_step double, -- The deepest fall from one size to the next; NULL if there is none.
    worst_step_start_size double, -- Where that fall starts.
    worst_step_end_size double, -- Where that fall ends.
    standard_error double, -- Of the last mean, with the spread steadied by that at the sizes just before.
    is_noise_borrowed boolean, -- Whether the repeats show no spread at the largest size, so that others stand in.
    sampling_error double, -- The error that all repeats share as splits of one sample; NULL where it is unknown.
    exponent double, -- The c of a − b·size^−c, for a curve that follows that law.
    exponent_low double, -- The lower end of the exponent's 90% range.
    exponent_high double, -- The upper end of the exponent's 90% range.
    train_curve_id varchar, -- The curve of training scores that goes with this one.
    gap_size double, -- The largest size that has both a training and a held-out score.
    train_score double, -- The mean training score at gap_size.
    is_gap_large boolean, -- Whether the gap is over twice the negligible gain.
    first_gap_size double, -- The smallest size that has both scores.
    first_gap double -- The gap at first_gap_size.
);

comment on table stored_outlooks is 'Storage behind curve_outlooks.';
