-- Tables that format 1 lacks are created from their own files.
alter table sources add column left_out json;
