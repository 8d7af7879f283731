-- Those of chosen_curves that are no summaries, each with all its observations as lists in no particular order.
create or replace temp macro chosen_observations(chosen_source, all_curves) as table
    with chosen as (
        select * from chosen_curves(chosen_source, all_curves)
        where not is_summary
    ),

    listed as (
        select curve_id, list(train_size) as sizes, list(score) as scores, list(repeat) as repeats
        from observations
        where source = chosen_source and (is_primary or all_curves)
        group by curve_id
    )

    select source, curve_id, higher_is_better, listed.sizes, listed.scores, repeats, is_one_subsample
    from chosen
    left join listed using (curve_id);
