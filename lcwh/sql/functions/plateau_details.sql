-- plateau_size, remaining_gain, saturation_size and status. With the spreads and counts, it allows for noise.
create or replace temp macro plateau_details(
    sizes, scores, threshold := null, higher_is_better := true, lower_bound := null, upper_bound := null,
    std_scores := null, repeat_counts := null
) as lcwh_plateau(
    sizes::double[], scores::double[], threshold, higher_is_better, lower_bound, upper_bound,
    std_scores::double[], repeat_counts::double[]
);
