-- Every family's fit to each curve, as a list.
select curve_id, lcwh_all_fits(sizes, scores) as fits from mean_curves
