-- A row per ratio of the poster's study, from the most imbalanced on, with the rates averaged over the sizes.
with rates as (
    select
        source, dataset, learner, minority_ratio,
        list(train_size order by train_size) as sizes,
        favg(columns('accuracy$|rate$'))
    from imbalance_curves
    group by all
)

select * from imbalance_summary
inner join rates using (source, dataset, learner, minority_ratio)
where source = $source and learner = 'NearestMean' and dataset = 'gaussians'
order by minority_ratio
