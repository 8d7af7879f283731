-- One row per source.
create table sources (
    source varchar not null,
    kind varchar not null,
    origin varchar not null,
    n_datasets bigint not null,
    n_curves bigint not null,
    n_rows bigint not null,
    n_scores bigint not null,
    inputs varchar[] not null,
    fingerprint varchar not null,
    settings json not null,
    seed bigint,
    loaded_at timestamp not null,
    lcwh_version varchar not null,
    source_key integer not null,
    left_out json
);

comment on table sources is 'Each loaded source, with its provenance and counts.';
