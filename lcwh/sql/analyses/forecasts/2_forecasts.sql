create or replace temp table chosen_evidence as
select * from curve_evidence()
where source = $source and (is_primary or $all_curves)
order by n_points, series, slot;

create or replace temp table foreseen as
select
    curve_id,
    lcwh_forecasts(evidence, [2 * last_size, 10 * last_size]) as ahead,
    lcwh_backtest(evidence) as backtest
from chosen_evidence;

insert into stored_forecasts by name
select $source as source, curve_id, unnest([2, 10]) as size_factor, unnest(ahead, recursive := true)
from foreseen;

insert into stored_backtests by name
select source, curve_id, backtest.* replace (coalesce(backtest.status, 'no scores') as status)
from chosen_curves($source, $all_curves)
left join foreseen using (curve_id);
