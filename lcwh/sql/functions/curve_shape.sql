-- LCDB 1.1's verdicts but for flatness, which needs the other learners. The lists are those of dip_test.
create or replace temp macro curve_shape(sizes, scores, repeats, higher_is_better := true) as
struct_extract(
    lcwh_repeat_verdicts(
        sizes::double[], scores::double[], repeat_numbers(repeats), higher_is_better, 0.05, ['shape']
    ),
    'shape'
);
