"""What users' SQL may do. Only what is known to write no file is allowed."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection, StatementType

from lcwh.errors import LcwhError
from lcwh.spelling import command

# How a statement may begin. The warehouse is attached read-only, so CREATE and DROP reach only temporary objects.
_OPENING = re.compile(
    r"(select|from|values|table|(un)?pivot|pivot_wider|pivot_longer|describe|show|summarize|\() "
    r"|(create (or replace )?(local )?(temp |temporary )?(recursive |unique )?|drop )"
    r"(table|view|macro|function|type|sequence|index|schema) "
)
_SETTINGS = (
    "calendar", "default_collation", "default_null_order", "default_order", "enable_progress_bar", "explain_output",
    "file_search_path", "ieee_floating_point_ops", "integer_division", "max_expression_depth", "max_memory",
    "memory_limit", "null_order", "order_by_non_integer_literal", "pivot_filter_threshold", "pivot_limit",
    "preserve_insertion_order", "scalar_subquery_error_on_multiple_rows", "search_path", "threads", "time", "timezone",
    "variable", "worker_threads",
)  # fmt: skip
_TABLE_FUNCTIONS = (
    "duckdb_*", "generate_series", "glob", "histogram", "histogram_values", "icu_calendar_names", "json_each",
    "json_tree", "parquet_*", "pg_timezone_names", "pragma_*", "query_table", "range", "read_*", "repeat",
    "repeat_row", "sniff_csv", "summary", "test_all_types", "unnest",
)  # fmt: skip
# After these, a name and a bracket are an alias with its columns, and no call.
_BEFORE_ALIAS = ("with", "recursive", "as", ")")
_SETTING = re.compile(r"(?:set|reset|pragma(?= \S+ _ )) (?:(?:global|local|session) )?(\S+)")
_EXPLAIN = re.compile(r"explain (analy[sz]e |verbose |\( (?!select |from |with )[^)]*\) )*")


class _Token(NamedTuple):
    text: str
    # In bytes of UTF-8.
    start: int


def refusal() -> LcwhError:
    return LcwhError(
        f"Queries are read-only. Use {command('export')} to write files, and {command('ingest')} or"
        f" {command('remove')} to change data."
    )


def check(connection: DuckDBPyConnection, query: str) -> None:
    tokens = _tokens(query)
    # DuckDB lets a common table expression hold COPY or INSERT, and still calls the whole a SELECT.
    nested = [statement for body in _bodies(query, tokens) for statement in _statements(connection, body)]
    for statement in [*connection.extract_statements(query), *nested]:
        if statement.type != StatementType.SELECT:
            _check_opening(_tokens(statement.query))
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    _check_calls(
        connection,
        {name.text for before, name, after in triples if after.text == "(" and before.text not in _BEFORE_ALIAS},
    )


def _check_opening(tokens: list[_Token]) -> None:
    """By its words, since DuckDB gives one type to all statements that hold a PIVOT."""
    words = "".join(f"{token.text} " for token in tokens)
    if explain := _EXPLAIN.match(words):
        _check_opening(tokens[explain[0].count(" ") :])
    elif words.startswith("with "):
        _check_opening(_after_with_clause(tokens))
    elif setting := _SETTING.match(words):
        if setting[1] not in _SETTINGS:
            raise LcwhError(f"Queries are read-only, and cannot set {setting[1]}.")
    elif not _OPENING.match(words):
        raise refusal()


def _after_with_clause(tokens: list[_Token]) -> list[_Token]:
    depth = 0
    for index, (token, after) in enumerate(pairwise(tokens), start=1):
        depth += (token.text == "(") - (token.text == ")")
        if token.text == ")" and depth == 0 and after.text not in (",", "as", "using"):
            return tokens[index:]
    return []


def _check_calls(connection: DuckDBPyConnection, called: set[str]) -> None:
    """Table functions are those that can change settings or run further SQL."""
    doubtful = {name for name in called if not any(fnmatchcase(name, safe) for safe in _TABLE_FUNCTIONS)}
    if doubtful:
        built_in = "select function_name from system.main.duckdb_functions() where function_type = 'table'"
        for (name,) in connection.execute(built_in).fetchall():
            if name in doubtful:
                raise LcwhError(f"Queries are read-only, and cannot call {name}().")


def _tokens(query: str) -> list[_Token]:
    encoded, found = query.encode(), duckdb.tokenize(query)
    ends = [start for start, _ in found[1:]] + [len(encoded)]
    return [
        _Token(_word(encoded[start:end].decode().strip()), start)
        for (start, kind), end in zip(found, ends, strict=False)
        if kind != duckdb.token_type.comment
    ]


def _word(token: str) -> str:
    """A quoted name is the bare one, and cannot pose as a bracket or as several words."""
    return token if token in ("(", ")", ",") else re.sub(r"\W", "_", token.strip("\"'").lower())


def _bodies(query: str, tokens: list[_Token]) -> Iterator[str]:
    """The text between the brackets of each `as (...)`."""
    opened: list[tuple[_Token, _Token]] = []
    for before, token in pairwise([_Token("", 0), *tokens]):
        if token.text == "(":
            opened.append((before, token))
        elif token.text == ")" and opened:
            keyword, bracket = opened.pop()
            if keyword.text in ("as", "materialized"):
                yield query.encode()[bracket.start + 1 : token.start].decode()


def _statements(connection: DuckDBPyConnection, text: str) -> list[duckdb.Statement]:
    """None for what is no statement, such as a window's definition."""
    try:
        return connection.extract_statements(text)
    except duckdb.ParserException:
        return []
