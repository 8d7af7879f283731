-- One row per curve and rival, so each pair is here both ways round.
create or replace view learner_comparisons as
with both_ways as (
    select * from stored_comparisons
    union all
    select
        * replace (
            rival_curve_id as curve_id, curve_id as rival_curve_id,
            0 - lead as lead, 0 - lead_high as lead_low, 0 - lead_low as lead_high,
            1 - chance_ahead_at_2x as chance_ahead_at_2x, 1 - chance_ahead_at_10x as chance_ahead_at_10x
        )
    from stored_comparisons
)

select
    curve_identities.*,
    rival.contender as rival,
    compared.* exclude (source, curve_id, contest_id, rival_curve_id),
    compared.p_value < 0.05 as exceeds_noise,
    rival.differs_in,
    compared.rival_curve_id,
    compared.contest_id
from both_ways as compared
inner join curve_identities using (source, curve_id)
inner join stored_contenders as rival
    on compared.contest_id = rival.contest_id and compared.rival_curve_id = rival.curve_id;

comment on view learner_comparisons is 'Whether each curve leads each of its rivals, now and with more data.';
