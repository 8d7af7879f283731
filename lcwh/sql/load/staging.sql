-- What a source fills in beside its runs.
create or replace temp table staged_curves (
    series integer,
    slot utinyint default 1,
    dataset varchar,
    learner varchar,
    metric varchar,
    split varchar,
    labels varchar default '{}',
    is_primary boolean,
    higher_is_better boolean,
    min_possible_score double,
    max_possible_score double,
    axis varchar default 'training size',
    held_out_ratio double,
    is_one_subsample boolean default false
);

create or replace temp table staged_summaries (
    series integer,
    slot utinyint default 1,
    train_size double,
    std_score double,
    reported_error double,
    n_repeats integer
);

create or replace temp table staged_datasets as
select * exclude (source) from datasets limit 0;

create or replace temp table staged_repeats as
select * exclude (source) from stored_repeats limit 0;
