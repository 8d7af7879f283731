insert into stored_plateaus by name
select
    source,
    curve_id,
    unnest(
        plateau_details(
            sizes, scores, $plateau_threshold::double, higher_is_better, min_possible_score, max_possible_score,
            std_scores, repeat_counts
        )
    ),
    area_under_curve(sizes, scores) as area_under_curve
from stored_curves
where source = $source;

-- An imbalance study keeps the poster's rule, whose threshold is 1e-4 per sample.
insert into stored_study_plateaus by name
with found as materialized (
    select source, curve_id, plateau_details(sizes, scores, coalesce($plateau_threshold, 1e-4)) as plateau
    from stored_curves
    where source = $source and metric = 'accuracy' and minority_ratio_of(labels) is not null
)

select source, curve_id, plateau.plateau_size, plateau.remaining_gain from found;

insert into stored_plateau_resamples by name
select
    source,
    curve_id,
    plateau(sizes, scores, coalesce($plateau_threshold, 1e-4)) as plateau_size,
    area_under_curve(sizes, scores) as area_under_curve
from imbalance_resamples;
