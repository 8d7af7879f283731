select * from learner_prevalence
where source = $source and is_primary and n_curves + n_tested > 0
order by tested_prevalence desc, prevalence desc, learner asc
