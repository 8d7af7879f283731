insert into stored_fits by name
with fitted as materialized (
    select source, curve_id, lcwh_all_fits(sizes, scores) as fits
    from chosen_curves($source, $all_curves)
)

select source, curve_id, unnest(fits, recursive := true) from fitted;

insert into stored_fit_resamples by name
with fitted as materialized (
    select source, curve_id, fit_curve(sizes, scores, 'logistic') as fit
    from imbalance_resamples
)

select source, curve_id, fit.a, fit.b, fit.c, fit.sse from fitted;
