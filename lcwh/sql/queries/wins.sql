-- One row per learner, over the datasets on which it has a rival.
with contested as (
    select dataset, learner, max(scores[-1] * if(higher_is_better, 1, -1)) as merit
    from lcwh_steady_curves
    where source = $source and is_primary and n_points > 0 and split != 'train'
    group by dataset, learner
    qualify count(*) over (partition by dataset) > 1
),

placed as (
    select learner, merit = max(merit) over (partition by dataset) as is_best from contested
)

select learner, count_true(is_best) as n_wins, count(*) as n_datasets
from placed
group by learner
order by n_wins desc, learner asc
