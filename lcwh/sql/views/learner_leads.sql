-- One row per contest and spell in the lead, over the sizes that two or more of its curves have.
create or replace view learner_leads as
with points as (
    select
        source, contest_id, curve_id, contender,
        count(*) over (partition by source, contest_id) as n_contenders,
        unnest(sizes) as train_size,
        unnest(scores) * if(higher_is_better, 1, -1) as score
    from stored_contenders
    inner join lcwh_steady_curves using (source, curve_id)
),

ranked as (
    select
        source, contest_id, train_size,
        count(*) = any_value(n_contenders) as has_all,
        max({ 'score': score, 'contender': contender, 'curve_id': curve_id }, 2) as front,
        front[1].score - front[2].score > 1e-9 * abs(front[1].score) as is_clear,
        if(is_clear, front[1].curve_id, null) as curve_id
    from points
    group by source, contest_id, train_size
    having count(*) > 1
),

changes as (
    select
        *,
        lag(curve_id) over along as overtaken_curve_id,
        coalesce(curve_id, '') != coalesce(overtaken_curve_id, '') as is_new
    from ranked
    window along as (partition by source, contest_id order by train_size)
),

counted as (
    select *, count_true(is_new) over (partition by source, contest_id order by train_size) as spell from changes
),

spells as (
    select
        source, contest_id, curve_id,
        any_value(if(is_clear, front[1].contender, null)) as contender,
        min(train_size) as from_size,
        max(train_size) as to_size,
        arg_max(front[2].curve_id, train_size) as rival_curve_id,
        arg_max(front[2].contender, train_size) as rival,
        first(overtaken_curve_id order by train_size) as overtaken_curve_id,
        bool_and(has_all) as is_complete
    from counted
    group by source, contest_id, spell, curve_id
)

select spells.*, crossing.exceeds_noise
from spells
left join stored_crossings as crossing
    on
        spells.curve_id = crossing.curve_id
        and spells.overtaken_curve_id = crossing.overtaken_curve_id
        and spells.from_size = crossing.end_size;

comment on view learner_leads is 'Which of the rival curves has the best mean over each stretch of sizes.';
