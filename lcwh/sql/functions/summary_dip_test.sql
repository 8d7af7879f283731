-- dip_test, unpaired, for a curve given as a mean, a standard deviation and a count at each size.
create or replace temp macro summary_dip_test(
    sizes, scores, std_scores, repeat_counts, higher_is_better := true, alpha := 0.05
) as struct_extract(
    lcwh_summary_verdicts(
        sizes::double[], scores::double[], std_scores::double[], repeat_counts::double[], higher_is_better,
        alpha, ['test']
    ),
    'test'
);
