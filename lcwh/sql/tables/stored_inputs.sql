-- One row per source, file and piece of that file, compressed with Zstandard.
create table stored_inputs (
    source varchar not null,
    position integer not null,
    piece integer not null,
    origin varchar not null,
    is_file boolean not null,
    name varchar not null,
    n_bytes integer not null,
    content blob not null
);

comment on table stored_inputs is 'Copies of the files behind each source, which appending reads again.';
