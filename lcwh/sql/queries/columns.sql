select table_name as relation, column_name as "column", lower(data_type) as type, comment as description
from duckdb_columns()
where database_name = 'warehouse' and schema_name = 'main' and not internal
order by table_name, column_index
