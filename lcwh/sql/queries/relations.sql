-- The warehouse's tables and views, the user's own included.
with listed as (
    select database_name, schema_name, table_name as relation, 'table' as kind, comment from duckdb_tables()
    union all
    select database_name, schema_name, view_name, 'view', comment from duckdb_views()
    where not internal
)

select relation, kind, comment as description from listed
where database_name = 'warehouse' and schema_name = 'main'
