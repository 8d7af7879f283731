-- One row per curve, with each finding that it has at most one of as a struct.
with diverged as (
    select curve_id, list(run order by train_size) as diverged_runs
    from diverged_runs as run
    group by curve_id
),

fits as (
    select curve_id, { 'family': family, 'parameters': [a, b, c] } as fit
    from best_fits
    semi join asked using (curve_id)
)

select
    curve.*,
    if(test.curve_id is null, null, test) as test,
    if(outlook.curve_id is null, null, outlook) as outlook,
    if(backtest.curve_id is null, null, backtest) as backtest,
    if(outlook.gap is null, null, {
        'train_curve_id': train_curve_id, 'train_size': gap_size, 'train_score': train_score, 'gap': outlook.gap,
        'first_size': first_gap_size, 'first_gap': first_gap, 'is_large': is_gap_large
    }) as gap,
    if(context.curve_id is null, null, context) as context,
    diverged.diverged_runs,
    drops,
    plateau_size,
    fit
from curves as curve
semi join asked using (curve_id)
left join stored_tests as test using (curve_id)
left join stored_outlooks as outlook using (curve_id)
left join stored_backtests as backtest using (curve_id)
left join stored_monotonicity using (curve_id)
left join stored_plateaus using (curve_id)
left join curve_contexts as context using (curve_id)
left join diverged using (curve_id)
left join fits using (curve_id)
