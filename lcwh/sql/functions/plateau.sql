-- The first size from which the curve stays within the negligible gain, for a doubling or more. With a threshold,
-- the size after which it changes by less than that per sample.
create or replace temp macro plateau(sizes, scores, threshold := null, higher_is_better := true) as
struct_extract(plateau_details(sizes, scores, threshold, higher_is_better), 'plateau_size');
