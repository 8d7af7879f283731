-- The std_scores that go with tested_counts.
create or replace macro tested_stds(stds, errors) as if(errors is null, stds, [error * sqrt(2) for error in errors]);
