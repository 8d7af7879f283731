-- Held-out curves compete if they differ only in their learner, or only in one label.
create or replace temp table contenders as
with entries as (
    select
        *,
        unnest(['learner'] || json_keys(labels)) as differs_in,
        unnest([null] || json_extract_string(labels, '$.*')) as value
    from chosen_evidence
    where split != 'train'
),

keyed as (
    select
        *,
        if(differs_in = 'learner', learner, concat(differs_in, '=', value)) as contender,
        'k' || left(md5(to_json([
            source, dataset, metric, split, differs_in, if(differs_in = 'learner', '', learner),
            json_merge_patch(labels, json_object(differs_in, null))::varchar
        ])), 16) as contest_id
    from entries
),

entered as (
    select *, max(last_size) over contest as largest_size, count(*) over contest as n_contenders
    from keyed
    window contest as (partition by contest_id)
    qualify n_contenders > 1
),

-- In a fixed order, because the last digit of a matrix product depends on a row's place in its batch.
ended_early as materialized (
    select * from entered
    where last_size < largest_size
    order by n_points, curve_id, contest_id
),

-- All are forecast at the same sizes, so one that ends early is forecast further.
aligned as (
    select entered.*, ahead from entered
    inner join foreseen using (curve_id)
    where last_size = largest_size
    union all by name
    select *, lcwh_forecasts(evidence, [2 * largest_size, 10 * largest_size]) as ahead from ended_early
),

-- Nobody can be picked to beat a curve that has the best score and no forecast.
judged as (
    select
        *,
        ahead[1].score is not null
        and arg_max(ahead[1].score is not null, (last_score, ahead[1].score is null)) over (partition by contest_id)
            as has_place
    from aligned
)

select
    *,
    if(has_place, rank() over (partition by contest_id order by sign * ahead[1].score desc), null) as place_at_2x,
    if(has_place, rank() over (partition by contest_id order by sign * ahead[2].score desc), null) as place_at_10x,
    rank() over (partition by contest_id order by last_size desc, last_score desc) as place_now
from judged;

insert into stored_contenders by name
select
    source, curve_id, contest_id, differs_in, contender, largest_size, place_at_2x, place_at_10x,
    ahead[1].score as score_at_2x, ahead[2].score as score_at_10x
from contenders;
