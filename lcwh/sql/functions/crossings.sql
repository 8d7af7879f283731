-- Where one of two curves overtakes the other: a list of winner (1 or 2), start_size, end_size, crossing_size,
-- p_value, exceeds_noise and is_final. The test needs each curve's std_scores and repeat_counts.
create or replace temp macro crossings(
    sizes_1, scores_1, sizes_2, scores_2, higher_is_better := true,
    stds_1 := null, counts_1 := null, stds_2 := null, counts_2 := null
) as list_transform(
    lcwh_crossings(
        [rival_of(sizes_1, scores_1, stds_1, counts_1), rival_of(sizes_2, scores_2, stds_2, counts_2)],
        higher_is_better, null
    ),
    lambda c: {
        'winner': c.winner, 'start_size': c.start_size, 'end_size': c.end_size, 'crossing_size': c.crossing_size,
        'p_value': c.p_value, 'exceeds_noise': c.exceeds_noise, 'is_final': c.is_final
    }
);
