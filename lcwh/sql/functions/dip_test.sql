-- Whether the expected score ever falls. The lists hold one entry per observation; equal repeats are paired.
-- Gives verdict, p_value, start_size, end_size, depth with its interval, detectable_depth and status.
create or replace temp macro dip_test(sizes, scores, repeats := null, higher_is_better := true, alpha := 0.05) as
struct_extract(
    lcwh_repeat_verdicts(
        sizes::double[], scores::double[], repeat_numbers(repeats), higher_is_better, alpha, ['test']
    ),
    'test'
);
