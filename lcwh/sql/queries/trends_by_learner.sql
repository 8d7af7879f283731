-- The row without a learner is the total.
select
    learner,
    count(*) as n_forecast,
    count(*) filter (trend = 'improving') as n_improving,
    count(*) filter (trend = 'may improve') as n_unclear,
    count(*) filter (trend = 'plateaued') as n_plateaued,
    count(*) filter (trend = 'getting worse') as n_worsening,
    n_improving / nullif(n_forecast, 0) as improving_share,
    n_plateaued / nullif(n_forecast, 0) as plateaued_share
from curve_outlooks
where source = $source and is_primary and trend != 'unknown'
group by rollup (learner)
order by learner is not null, improving_share desc, learner asc
