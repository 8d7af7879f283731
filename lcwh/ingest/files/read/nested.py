"""Nested data (JSON, arrays, list columns) as flat rows."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from lcwh.ingest.files.headers import is_data_size, size_rank, split_of
from lcwh.metrics import mentions_metric, words_of

Row = dict[str, Any]


def flatten(value: Any, depth: int = 0) -> Iterator[Row]:
    if isinstance(value, list):
        for item in value:
            yield from flatten(item, depth)
    elif isinstance(value, Mapping):
        yield from _flatten_object(dict(value), depth)


def unplaced(value: Any, rows: list[Row]) -> Counter[str]:
    """How many decimal numbers under each key are in none of the rows that `flatten` gave."""
    # Both hold the very same objects, which stay alive throughout.
    placed = {id(cell) for row in rows for cell in row.values()}
    missed: Counter[str] = Counter()

    def visit(key: str, part: Any) -> None:
        if id(part) in placed:
            return
        if isinstance(part, Mapping):
            for name, item in part.items():
                visit(key if _is_number(str(name)) else str(name), item)
        elif isinstance(part, list) and not _is_interval(key, part):
            for item in part:
                visit(key, item)
        elif isinstance(part, float):
            missed[key] += 1

    visit("value", value)
    return missed


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], Mapping)


def _holds_curves(value: Any) -> bool:
    return _is_records(value) or (
        isinstance(value, dict)
        and any(isinstance(part, list) or _holds_curves(part) or _is_keyed_by_size(part) for part in value.values())
    )


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)((n|size|train_size)[_= ]?)?\d+(\.\d+)?", text))


def _flatten_object(fields: Row, depth: int, is_numbered: bool = False) -> Iterator[Row]:
    if isinstance(fields.get("columns"), list) and isinstance(fields.get("data"), list):
        yield from flatten([dict(zip(fields["columns"], row, strict=False)) for row in fields["data"]], depth)
        return
    if fields and all(map(_is_number, fields)):
        # Of two levels of numbers, either could be the sizes and the other the seeds, so neither is named.
        is_doubtful = is_numbered or any(map(_is_keyed_by_size, fields.values()))
        name = f"key {depth + 1}" if is_doubtful else "size"
        for key, value in fields.items():
            own = {name: re.sub(r"^\D+", "", key)}
            if _is_keyed_by_size(value):
                yield from (own | row for row in _flatten_object(value, depth + 1, is_numbered=True))
            else:
                yield from flatten(own | (value if isinstance(value, dict) else {"value": value}), depth + 1)
        return
    by_index = [list(part) for part in fields.values() if isinstance(part, dict) and all(map(_is_number, part))]
    if len(by_index) == len(fields) and any(map(size_rank, fields)):
        fields = {name: list(part.values()) for name, part in fields.items()}

    children = {name: part for name, part in fields.items() if _holds_curves(part) or _is_keyed_by_size(part)}
    children = children or _named_records(fields)
    own = dotted({name: part for name, part in fields.items() if name not in children})
    if not children:
        yield from _unnest(own)
        return
    # A score that lies deep in the notes beside the curves has no size.
    own = {name: value for name, value in own.items() if not (name.count(".") > 1 and mentions_metric(name))}
    scalars = {name: value for name, value in own.items() if not isinstance(value, list)}
    for name, child in children.items():
        named = {"curve" if depth == 0 else f"curve {depth + 1}": name} if len(children) > 1 else {}
        for part in child if isinstance(child, list) else [child]:
            # What stands beside the children, such as a list of sizes, holds for each of them.
            is_keyed = _is_keyed_by_size(part)
            if isinstance(part, dict) and not is_keyed:
                part = (scalars if _states_size(part) else own) | part
            for row in flatten(part, depth + 1):
                yield named | (scalars if is_keyed else {}) | row


def _states_size(fields: Row) -> bool:
    return any(is_data_size(name) and _is_number(str(value)) for name, value in fields.items())


def _named_records(fields: Row) -> Row:
    """Like records under their runs' names, as in {"lean_500": {"n": 500, ...}, "lean_1000": {"n": 1000, ...}}."""
    records = {name: part for name, part in fields.items() if isinstance(part, dict)}
    are_alike = len(records) > 1 and bool(set.intersection(*map(set, records.values())))
    if not are_alike or any(map(size_rank, fields.keys() - records.keys())) or any(map(split_of, records)):
        return {}
    return records if all(_states_size(part) or re.search(r"\d", name) for name, part in records.items()) else {}


def _is_keyed_by_size(value: Any) -> bool:
    return isinstance(value, dict) and len(value) > 1 and all(map(_is_number, value))


def dotted(fields: Row, prefix: str = "") -> Row:
    """Objects within an object, such as a tracker's config, become dotted names."""
    flat = {}
    for name, value in fields.items():
        flat.update(dotted(value, f"{prefix}{name}.") if isinstance(value, dict) else {f"{prefix}{name}": value})
    return flat


def _unnest(fields: Row, is_inner: bool = False) -> Iterator[Row]:
    """Lists of one length run side by side: along the sizes where one holds sizes, else along the repeats."""
    lists = {name: value for name, value in fields.items() if isinstance(value, list)}
    scalars = {name: value for name, value in fields.items() if name not in lists}
    lists = {name: value for name, value in lists.items() if not _is_interval(name, value)}
    lengths = dict.fromkeys(len(value) for value in lists.values() if value and not _holds_only_words(value))
    if not lengths:
        yield scalars
        return
    axes = dict.fromkeys(len(value) for name, value in lists.items() if value and size_rank(name) and not is_inner)
    if not axes and not is_inner and not any(map(size_rank, scalars)):
        axes = lengths
    for length in axes:
        parallel = {name: value for name, value in lists.items() if len(value) == length}
        parallel |= {name: rows for name, value in lists.items() if (rows := _transposed(value, length))}
        for index in range(length):
            yield from _unnest(scalars | {name: value[index] for name, value in parallel.items()}, is_inner=True)
    if not axes:
        for index in range(max(lengths)):
            entries = {name: value[index] for name, value in lists.items() if index < len(value)}
            yield {"repeat": index} | scalars | entries


def _is_interval(name: str, value: list[Any]) -> bool:
    return len(value) == 2 and bool(re.search(r"\b(ci ?\d*|interval|range|bounds)\b", " ".join(words_of(name))))


def _holds_only_words(value: list[Any]) -> bool:
    return all(isinstance(entry, str) and entry[:1].isalpha() for entry in value)


def _transposed(value: list[Any], n_sizes: int) -> list[Any] | None:
    """A list per repeat, as a list per size."""
    if len(value) != n_sizes and value and all(isinstance(row, list) and len(row) == n_sizes for row in value):
        return [list(column) for column in zip(*value, strict=True)]
    return None
