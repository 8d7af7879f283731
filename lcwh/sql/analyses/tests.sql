insert into stored_tests by name
with tested as materialized (
    select
        source,
        curve_id,
        case
            when is_summary then 'a summary without its repeats'
            -- Their spread leaves out the luck of that subsample, so chance would pass for dips.
            when is_one_subsample then 'each size''s repeats share one subsample'
        end as obstacle,
        unnest(dip_test(sizes, if(is_one_subsample, null, scores), repeats, higher_is_better))
    from chosen_observations($source, $all_curves)
)

select * exclude (obstacle) replace (coalesce(obstacle, status) as status)
from tested;
