-- What a user's condition on the curves to draw can mention.
select curve_id from curves
natural left join curve_verdicts
natural left join (select * exclude (status) from plateau_points) as plateaus
left join (select curve_id, verdict from stored_tests) as tests using (curve_id)
left join (select curve_id, trend, chance_of_gain, chance_of_loss from stored_outlooks) as outlooks using (curve_id)
