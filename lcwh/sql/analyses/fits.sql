insert into stored_fits by name
select $source as source, curve_id, unnest(fits, recursive := true) from family_fits;

insert into stored_fit_resamples by name
with fitted as materialized (
    select source, curve_id, fit_curve(sizes, scores, 'logistic') as fit
    from imbalance_resamples
)

select source, curve_id, fit.a, fit.b, fit.c, fit.sse from fitted;
