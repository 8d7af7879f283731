-- One row per learner, in percent of all the source's datasets, with 95% intervals.
with counts as (
    select learner, count_true(columns('^is_(flat|non_monotone|non_convex|ill_behaved|peaking|dipping)$')) as "\1"
    from curve_shapes
    where source = $source and is_primary
    group by learner
)

select
    learner,
    100 * columns(* exclude (learner)) / $n_datasets as "\0",
    100 * wilson_bound(columns(* exclude (learner)), $n_datasets, -1) as "\0_low",
    100 * wilson_bound(columns(* exclude (learner)), $n_datasets, 1) as "\0_high"
from counts
