-- curve_shape, unpaired. The lists are those of summary_dip_test.
create or replace temp macro summary_shape(sizes, scores, std_scores, repeat_counts, higher_is_better := true) as
struct_extract(
    lcwh_summary_verdicts(
        sizes::double[], scores::double[], std_scores::double[], repeat_counts::double[], higher_is_better,
        0.05, ['shape']
    ),
    'shape'
);
