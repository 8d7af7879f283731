"""What a warehouse holds: the queries behind `status` and `schema`."""

import re

from lcwh import sql
from lcwh.errors import unknown_name
from lcwh.warehouse import schema

STATUS = sql.read("queries", "status")


def schema_query(name: str | None) -> str:
    known = schema.public_relations()
    if name is None:
        return f"select relation, description from ({schema.RELATIONS}) where relation in {known} order by relation"
    if name not in known:
        raise unknown_name("relation", name, known)
    return f"select * exclude (relation) from ({schema.COLUMNS}) where relation = '{name}'"


def functions() -> list[tuple[str, str]]:
    """Each SQL function's signature and description."""
    described = []
    for name in sql.names("functions"):
        text = sql.read("functions", name)
        parameters = re.findall(rf"macro {name}\((.*?)\) as", text, re.DOTALL)[0]
        described.append((f"{name}({' '.join(parameters.split())})", " ".join(re.findall(r"(?m)^-- (.*)", text))))
    return described
