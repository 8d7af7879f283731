-- One row per curve and family.
create table stored_fits (
    source varchar not null,
    curve_id varchar not null,
    family varchar not null,
    a double,
    b double,
    c double,
    d double,
    sse double,
    status varchar not null,
    extrapolation_error double,
    fit_rank float,
    extrapolation_rank float
);

comment on table stored_fits is 'Storage behind fitted_parameters.';
