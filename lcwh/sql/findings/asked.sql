-- The curves that the other queries of this folder are about.
create or replace temp table asked as
select unnest(string_split($ids, ' ')) as curve_id
