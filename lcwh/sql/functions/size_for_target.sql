-- The size that reaches a score, with a range: train_size, low, high and status, then the chances of reaching it at
-- twice and ten times the size. high is NULL if it may never.
create or replace temp macro size_for_target(
    sizes, scores, target, higher_is_better := null, lower_bound := null, upper_bound := null,
    train_scores := null, learner := null
) as lcwh_size_for_target(
    evidence_of(
        sizes, scores, higher_is_better, lower_bound, upper_bound,
        train_sizes := sizes, train_scores := train_scores, learner := learner
    ),
    target
);
