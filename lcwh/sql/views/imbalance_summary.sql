-- One row per source, dataset, learner and minority ratio.
-- Uncertainties come from resampling the repeats, so a closed form has none.
create or replace view imbalance_summary as
with plateau_spread as (
    select
        curve_id,
        spread_of(resample.area_under_curve) as area_under_curve_se,
        spread_of(resample.plateau_size) as plateau_size_se,
        -- A resample without a plateau ranks above every size.
        quantile_disc(coalesce(resample.plateau_size, 'inf'), [0.025, 0.975]) as plateau_range,
        share_true(resample.plateau_size is not distinct from whole.plateau_size) as plateau_agreement
    from stored_plateau_resamples as resample
    inner join stored_study_plateaus as whole using (curve_id)
    group by curve_id
),

fit_spread as (
    select curve_id, spread_of(a) as a_se, spread_of(b) as b_se, spread_of(c) as c_se, spread_of(sse) as sse_se
    from stored_fit_resamples
    group by curve_id
),

logistic as (
    select * from stored_fits
    where family = 'logistic'
)

select
    curve.source, dataset, learner,
    minority_ratio_of(labels) as minority_ratio,
    area_under_curve,
    plateau_size,
    a, b, c, sse,
    remaining_gain,
    saturation_size,
    area_under_curve_se,
    plateau_size_se,
    nullif(plateau_range[1], 'inf') as plateau_size_low,
    nullif(plateau_range[2], 'inf') as plateau_size_high,
    plateau_agreement,
    a_se, b_se, c_se, sse_se,
    curve_id
from curve_identities as curve
left join (select curve_id, area_under_curve, saturation_size from stored_plateaus) as areas using (curve_id)
left join stored_study_plateaus using (curve_id)
left join logistic using (curve_id)
left join plateau_spread using (curve_id)
left join fit_spread using (curve_id)
where minority_ratio_of(labels) is not null and metric = 'accuracy' and split != 'train';

comment on view imbalance_summary is 'Area, plateau and logistic fit of accuracy, by class ratio.';
