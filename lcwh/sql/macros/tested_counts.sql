-- The repeat_counts that tests use. Standard errors without a count may rest on as few as two repeats.
create or replace macro tested_counts(counts, errors) as if(errors is null, counts, [2 for error in errors]);
