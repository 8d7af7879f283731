select coalesce(string_agg(settings ->> 'methods', ' ' order by source_key), '') as methods
from sources
where list_contains($sources, source)
