"""What a warehouse holds: the queries behind `status` and `schema`."""

import re

from lcwh import sql
from lcwh.errors import unknown_name
from lcwh.quoting import literal
from lcwh.warehouse import schema
from lcwh.warehouse.engine import Engine

STATUS = sql.read("queries", "status")
# Table functions that need no argument, and so can stand in for a relation.
TESTS = ("family_tests", "prevalence_tests")


def relation_names(engine: Engine) -> list[str]:
    return schema.public_relations() + list(schema.own_relations(engine))


def schema_query(engine: Engine, name: str | None) -> str:
    known = relation_names(engine)
    if name is None:
        listed = f"relation in ({', '.join(map(literal, known))})"
        return f"select relation, description from ({schema.RELATIONS}) where {listed} order by relation"
    if name in TESTS:
        return f'select column_name as "column", lower(column_type) as type from (describe from {name}())'
    if name not in known:
        raise unknown_name("relation", name, known)
    return f"select * exclude (relation) from ({schema.COLUMNS}) where relation = {literal(name)}"


def functions() -> list[tuple[str, str]]:
    """Each SQL function's signature and description."""
    described = []
    for name in sql.names("functions"):
        text = sql.read("functions", name)
        parameters = re.findall(rf"macro {name}\((.*?)\) as", text, re.DOTALL)[0]
        described.append((f"{name}({' '.join(parameters.split())})", " ".join(re.findall(r"(?m)^-- (.*)", text))))
    return described
