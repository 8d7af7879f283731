-- One curve of a contest, as lcwh_crossings takes it.
create or replace temp macro rival_of(
    sizes, scores, stds, counts, run_sizes := null, run_scores := null, repeats := null
) as {
    'sizes': sizes::double[],
    'scores': scores::double[],
    'stds': stds::double[],
    'counts': counts::double[],
    'run_sizes': run_sizes::double[],
    'run_scores': run_scores::double[],
    'repeats': repeats::double[]
};
