-- The record of the source that has just been loaded.
insert into sources by name
select
    $source as source,
    $source_key as source_key,
    $kind as kind,
    $origin as origin,
    $inputs::json::varchar[] as inputs,
    $fingerprint as fingerprint,
    $settings as settings,
    $left_out as left_out,
    $seed as seed,
    $n_rows as n_rows,
    $version as lcwh_version,
    make_timestamp(epoch_us(current_timestamp)) as loaded_at,
    count(distinct dataset) as n_datasets,
    count(*) as n_curves,
    (select coalesce(sum(n_1 + n_2 + n_3), 0) from staged_means) as n_scores
from staged_curves;

drop table staged_means;
drop table staged_points;
