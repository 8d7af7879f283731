-- Pairs grow with the square of the contenders, so among hundreds only those with a front runner are kept.
create or replace temp table pairs as
with rivals as (
    select
        contest_id, curve_id, series, slot, evidence.sizes as sizes,
        n_contenders <= 100 or least(place_now, place_at_2x, place_at_10x) <= 2 as meets_all
    from contenders
)

select
    row_number() over () as pair,
    contest_id, one.curve_id, other.curve_id as rival_curve_id,
    one.series, one.slot, other.series as rival_series, other.slot as rival_slot,
    case
        when one.sizes[-1] = other.sizes[-1] then one.sizes[-1]
        else list_max(list_intersect(one.sizes, other.sizes))
    end as train_size
from rivals as one
inner join rivals as other using (contest_id)
where one.meets_all and (one.curve_id < other.curve_id or not other.meets_all);

-- Each contender at each size where it meets a rival, oriented so that higher is better.
create or replace temp table sides as
with met as (
    select contest_id, curve_id, train_size from pairs
    union
    select contest_id, rival_curve_id, train_size from pairs
),

placed as (
    select *, list_position(evidence.sizes, train_size) as place
    from met
    inner join contenders using (contest_id, curve_id)
)

select
    contest_id, curve_id, series, slot, sign, train_size,
    {
        'score': sign * evidence.scores[place],
        'spread': tested_stds(evidence.std_scores, reported_errors)[place],
        'count': tested_counts(evidence.repeat_counts, reported_errors)[place],
        'held_out_ratio': held_out_ratio,
        'score_2x': sign * ahead[1].score,
        'width_2x': ahead[1].gain_high - ahead[1].gain_low,
        'score_10x': sign * ahead[2].score,
        'width_10x': ahead[2].gain_high - ahead[2].gain_low
    } as side
from placed;

-- Joined by numbers rather than by curve_id, which takes half the time.
insert into stored_comparisons by name
with wanted as (
    select distinct curve_id, series, slot, sign, train_size from sides
    where side.count > 1
),

runs as materialized (
    select series, slot, train_size, repeat, sign * [score_1, score_2, score_3][slot] as score
    from stored_runs
    inner join wanted using (series, train_size)
    anti join stored_diverged_runs using (curve_id, train_size, repeat)
    where source_key = (select any_value(source_key) from chosen_evidence)
),

-- On its own, or DuckDB may first join all runs that share a size and a repeat.
own_runs as materialized (
    select pair, rival_series as series, rival_slot as slot, train_size, repeat, score
    from pairs
    inner join runs using (series, slot, train_size)
),

-- Sorted, so that no sum depends on the order in which threads deliver the rows.
differences as (
    select pair, list_sort(list(own_runs.score - runs.score)) as ordered
    from own_runs
    inner join runs using (series, slot, train_size, repeat)
    group by pair
)

select
    $source as source, pairs.contest_id, pairs.curve_id, rival_curve_id, pairs.train_size,
    unnest(
        lcwh_comparison(
            one.side,
            other.side,
            { 'mean': list_avg(ordered), 'spread': list_stddev_samp(ordered), 'count': list_count(ordered)::double }
        )
    )
from pairs
inner join sides as one
    on
        pairs.contest_id = one.contest_id and pairs.curve_id = one.curve_id
        and pairs.train_size is not distinct from one.train_size
inner join sides as other
    on
        pairs.contest_id = other.contest_id and pairs.rival_curve_id = other.curve_id
        and pairs.train_size is not distinct from other.train_size
left join differences using (pair);
