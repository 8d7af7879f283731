-- One row per held-out curve that `measure` made.
create table stored_contexts (
    source varchar not null,
    series integer not null,
    slot utinyint not null,
    guess varchar not null, -- What guessing predicts for every row: the commonest class, or the mean.
    guess_score double, -- The score of guessing, on the same splits at the largest size.
    n_held_out integer not null, -- The number of rows that a split holds out.
    n_rarest_held_out integer, -- How many of those are of the rarest class.
    n_groups_held_out integer, -- How many groups they are from.
    rows_per_group double, -- The mean number of rows in a group.
    is_in_time boolean not null, -- Whether a larger size reaches further into the past.
    has_drift boolean not null, -- Whether older rows cause a real dip that lasts to the largest size.
    group_noun varchar not null -- What the groups are called, such as patients.
);

comment on table stored_contexts is 'Storage behind curve_contexts.';
