-- Each stored curve that has a score, with its evidence. Its rivals are the other learners that end at its size.
create or replace temp macro curve_evidence() as table
    with oriented as (
        select
            *,
            sizes[-1] as last_size,
            if(higher_is_better, 1, -1) as sign,
            sign * scores[-1] as last_score,
            sign * lcwh_recent_gain(sizes, scores) as recent_gain
        from lcwh_steady_curves
        where n_points > 0
    ),

    train as (
        select * from stored_curves
        where split = 'train'
    ),

    with_rivals as (
        select
            *,
            [
                max(last_score) over others, median(last_score) over others,
                max(recent_gain) over others, median(recent_gain) over others
            ] as rivals
        from oriented
        window others as (
            partition by source, dataset, metric, split, labels, is_primary, last_size
            rows between unbounded preceding and unbounded following exclude current row
        )
    )

    select
        curve.* exclude (sizes, scores, std_scores, repeat_counts, rivals),
        evidence_of(
            curve.sizes, curve.scores, curve.higher_is_better, curve.min_possible_score, curve.max_possible_score,
            curve.std_scores, curve.repeat_counts, train.sizes, train.scores, curve.learner, curve.metric,
            curve.rivals, curve.held_out_ratio,
            -- measure draws its splits at random.
            kind != 'measured',
            has_drift
        ) as evidence
    from with_rivals as curve
    inner join sources using (source)
    left join stored_contexts using (source, series, slot)
    left join train using (source, dataset, learner, metric, labels);
