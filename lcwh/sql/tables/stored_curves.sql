-- One row per curve. The lists run in size order.
create table stored_curves (
    curve_id varchar not null,
    source varchar not null,
    dataset varchar not null,
    dataset_name varchar not null,
    learner varchar not null,
    metric varchar not null,
    split varchar not null,
    labels json not null,
    is_primary boolean not null,
    higher_is_better boolean not null,
    min_possible_score double,
    max_possible_score double,
    n_points integer not null,
    sizes double[] not null,
    scores double[] not null,
    std_scores double[] not null,
    repeat_counts integer[] not null,
    source_key integer not null,
    series integer not null,
    slot utinyint not null,
    axis varchar, -- What the sizes count: training size, tokens, epochs or steps.
    held_out_ratio double, -- Held-out rows per training row, where the repeats are splits of one sample; else NULL.
    is_one_subsample boolean, -- Whether all the repeats of a size come from one subsample, as caret's do.
    is_summary boolean, -- Whether the input gave means with their spreads or counts, in place of repeats.
    reported_errors double[] -- The standard error at each size, where the input gave that without a count; else NULL.
);

comment on table stored_curves is 'Storage behind curves and curve_points.';
