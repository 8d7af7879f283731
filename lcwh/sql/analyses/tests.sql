insert into stored_tests by name
with tested as materialized (
    select
        source,
        curve_id,
        -- Their spread leaves out the luck of that subsample, so chance would pass for dips.
        if(is_one_subsample, 'each size''s repeats share one subsample', null) as obstacle,
        unnest(dip_test(sizes, if(is_one_subsample, null, scores), repeats, higher_is_better))
    from chosen_observations($source, $all_curves)
)

select * exclude (obstacle) replace (coalesce(obstacle, status) as status)
from tested;

insert into stored_tests by name
select source, curve_id, unnest(summary_dip_test(sizes, scores, stds, counts, higher_is_better))
from chosen_summaries($source, $all_curves);
