-- One row per contest and curve in it.
create table stored_contenders (
    source varchar not null,
    curve_id varchar not null,
    contest_id varchar not null, -- A hash of what the curves of a contest have in common.
    differs_in varchar not null, -- What tells the curves of this contest apart: learner, or a label's name.
    contender varchar not null, -- The curve's name in its contest: its learner, or label=value.
    largest_size double not null, -- The largest size of any curve in the contest, which 2× and 10× are of.
    score_at_2x double, -- The score to expect at twice largest_size.
    score_at_10x double, -- The score to expect at ten times largest_size.
    place_at_2x integer, -- The place by score_at_2x; 1 is best. NULL for all if the best curve has no forecast.
    place_at_10x integer -- The place by score_at_10x; 1 is best.
);

comment on table stored_contenders is 'Storage behind learner_standings and learner_leads.';
