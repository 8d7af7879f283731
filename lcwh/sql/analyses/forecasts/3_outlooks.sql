insert into stored_outlooks by name
with common_points as (
    select
        curve_id,
        sign,
        unnest(evidence.sizes) as train_size,
        unnest(evidence.scores) as score
    from chosen_evidence
    where split != 'train'
),

train_points as (
    select
        curve.curve_id,
        train.curve_id as train_curve_id,
        unnest(train.sizes) as train_size,
        unnest(train.scores) as train_score
    from chosen_evidence as curve
    inner join stored_curves as train using (source, dataset, learner, metric, labels)
    where train.split = 'train' and curve.split != 'train'
),

gaps as (
    select
        curve_id,
        train_curve_id,
        max(train_size) as gap_size,
        arg_max(train_score, train_size) as train_score,
        arg_max(sign * (train_points.train_score - score), train_size) as gap,
        min(train_size) as first_gap_size,
        arg_min(sign * (train_points.train_score - score), train_size) as first_gap
    from common_points
    inner join train_points using (curve_id, train_size)
    group by curve_id, train_curve_id
),

judged as materialized (
    select
        source,
        curve_id,
        evidence.scores[-1] as last_score,
        unnest(lcwh_outlook(evidence, axis, ahead[1], ahead[2], backtest))
    from chosen_evidence
    inner join foreseen using (curve_id)
    where split != 'train'
)

select *, gap > 2 * negligible_gain as is_gap_large
from judged
left join gaps using (curve_id);
