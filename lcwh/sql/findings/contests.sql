-- One row per contest that an asked curve is in.
with entered as (
    select contest_id from learner_standings
    semi join asked using (curve_id)
),

fields as (
    select
        contest_id, differs_in, largest_size,
        list(curve_id) as curve_ids,
        min({ 'contender': contender, 'curve_id': curve_id }) filter (place_at_2x = 1) as at_2x,
        min({ 'contender': contender, 'curve_id': curve_id }) filter (place_at_10x = 1) as at_10x
    from learner_standings
    semi join entered using (contest_id)
    group by all
),

spells as (
    select
        contest_id,
        list(
            { 'learner': contender, 'from_size': from_size, 'to_size': to_size, 'exceeds_noise': exceeds_noise }
            order by from_size
        ) as leaders,
        bool_and(is_complete) as is_complete,
        max(to_size) as last_size,
        arg_max({ 'curve_id': curve_id, 'rival_curve_id': rival_curve_id, 'rival': rival }, to_size) as last_spell
    from learner_leads
    semi join entered using (contest_id)
    group by contest_id
),

compared as (
    select
        contest_id,
        min(chance_ahead_at_2x) filter (curve_id = at_2x.curve_id) as chance_at_2x,
        min(chance_ahead_at_10x) filter (curve_id = at_10x.curve_id) as chance_at_10x,
        any_value(pair) filter (curve_id = last_spell.curve_id and rival_curve_id = last_spell.rival_curve_id) as front
    from learner_comparisons as pair
    inner join fields using (contest_id)
    left join spells using (contest_id)
    group by contest_id
),

scored as (
    select
        contest_id,
        any_value(scores[list_position(sizes, last_size)]) filter (curve_id = last_spell.curve_id) as leader_score,
        any_value(scores[list_position(sizes, last_size)]) filter (curve_id != last_spell.curve_id) as runner_up_score
    from (select *, unnest([last_spell.curve_id, last_spell.rival_curve_id]) as curve_id from spells) as fronts
    inner join lcwh_steady_curves using (curve_id)
    group by contest_id
)

select
    contest_id, differs_in, largest_size, curve_ids, leaders, chance_at_2x, chance_at_10x,
    coalesce(is_complete, false) as is_complete,
    last_spell.rival as runner_up,
    leader_score, runner_up_score,
    front.lead, front.lead_low, front.lead_high, front.lead_se, front.p_value, front.exceeds_noise, front.n_pairs,
    at_2x.contender as best_at_2x,
    at_10x.contender as best_at_10x
from fields
left join spells using (contest_id)
left join compared using (contest_id)
left join scored using (contest_id)
order by differs_in != 'learner', differs_in
