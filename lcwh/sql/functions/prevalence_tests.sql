-- A table: whether each learner gets worse more often than each rival, on the datasets where both have a verdict.
-- p_value is McNemar's exact test, and adjusted_p_value is Holm's over all pairs. detector: dip, lcdb11 or heuristic.
create or replace temp macro prevalence_tests(detector := 'dip') as table
    with flags as (
        select
            *,
            case detector
                when 'dip' then has_dip
                when 'lcdb11' then is_non_monotone_lcdb11
                when 'heuristic' then is_non_monotone
                else error('LcwhError: detector must be dip, lcdb11 or heuristic.')
            end as flag
        from curve_verdicts
    ),

    -- A dataset counts once, however many labels give a learner curves on it.
    shares as (
        select source, metric, split, is_primary, dataset, learner, share_true(flag) as flagged
        from flags
        where flag is not null
        group by all
    ),

    pairs as materialized (
        select
            source, metric, split, is_primary, one.learner, other.learner as rival,
            count(*) as n_datasets,
            favg(one.flagged) as prevalence,
            favg(other.flagged) as rival_prevalence,
            count_true(one.flagged > other.flagged) as n_worse,
            count_true(one.flagged < other.flagged) as n_better
        from shares as one
        inner join shares as other using (source, metric, split, is_primary, dataset)
        where one.learner != other.learner
        group by all
    ),

    tested as (
        select *, lcwh_sign_test(n_worse, n_better) as p_value from pairs
    ),

    -- Each pair is here both ways round.
    scaled as (
        select *, p_value * count(*) over (partition by source, metric, split order by p_value desc) / 2 as scaled_p
        from tested
    )

    select
        * exclude (scaled_p),
        least(max(scaled_p) over (partition by source, metric, split order by p_value), 1) as adjusted_p_value,
        adjusted_p_value < 0.05 as is_significant
    from scaled
    order by source, metric, split, learner, rival;
