-- One row per curve of four or more sizes that has a converged fit. Four parameters would chase the noise.
create or replace view best_fits as
select fitted_parameters.*
from fitted_parameters
inner join stored_curves using (source, curve_id)
where status = 'converged' and isfinite(sse) and n_points > 3 and b is not null and d is null
qualify row_number() over (partition by source, curve_id order by sse, family) = 1;

comment on view best_fits is 'Each curve''s closest fit among the families of two or three parameters.';
