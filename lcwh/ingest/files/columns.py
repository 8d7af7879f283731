"""A column of cells, and what can be seen of it. Each view of it is computed when it is first needed."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from typing import Any, Self

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_floats
from lcwh.ingest.files import headers, numbers
from lcwh.ingest.files.groups import Flags, Floats, Groups, Indices

# Steps of the golden ratio spread evenly, and fall in with no period that the rows may have.
_SAMPLED_SHARES = np.arange(1000) * (5**0.5 - 1) / 2 % 1


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    # Text, or the numbers of a format that has them.
    values: pa.Array | pa.ChunkedArray
    # What a tracker or a framework says of it.
    is_parameter: bool = False
    names_runs: bool = False

    @classmethod
    def of(cls, name: str, values: Sequence[Any], **declared: bool) -> Self:
        return cls(name, to_arrow(np.array([cell_text(value) or None for value in values], dtype=object)), **declared)

    def __str__(self) -> str:
        return f'"{self.name}"'

    def take(self, rows: Indices) -> Self:
        return replace(self, values=self.values.take(to_arrow(rows)))

    @property
    def is_text(self) -> bool:
        return pa.types.is_string(self.values.type) or pa.types.is_dictionary(self.values.type)

    @property
    def is_setting(self) -> bool:
        return self.is_parameter or headers.is_setting(self.name)

    @property
    def is_unnamed(self) -> bool:
        prefix, _, position = self.name.rpartition(" ")
        return self.name == "index" or (prefix in ("column", "Unnamed:") and position.isdecimal())

    @cached_property
    def cells(self) -> list[str]:
        """A sample of the cells, in order and without the missing ones."""
        values = self.values.drop_null() if self.values.null_count else self.values
        if len(values) > len(_SAMPLED_SHARES):
            values = values.take(to_arrow(np.unique((_SAMPLED_SHARES * len(values)).astype(np.intp))))
        return [cell for value in values.to_pylist() if not numbers.is_missing(cell := str(value).strip())]

    @cached_property
    def is_numeric(self) -> bool:
        """Most cells are enough, so that a typo is reported rather than making the column a label."""
        return 2 * sum(map(numbers.looks_numeric, self.cells)) >= max(len(self.cells), 1)

    @cached_property
    def varies(self) -> bool:
        return len(set(map(folded, self.cells[:50]))) > 1 or sum(map(bool, self.texts)) > 1

    @property
    def texts(self) -> list[str]:
        """The distinct cells in the order of `groups`, each in its first spelling. A blank is the empty text."""
        return self._encoded[0]

    @property
    def groups(self) -> Groups:
        return self._encoded[1]

    @cached_property
    def _encoded(self) -> tuple[list[str], Groups]:
        whole = self.values.combine_chunks() if isinstance(self.values, pa.ChunkedArray) else self.values
        encoded = whole.dictionary_encode()
        # After a `take`, a dictionary may hold cells that no row has.
        indices = encoded.indices.dictionary_encode(null_encoding="encode")
        values = encoded.dictionary.take(indices.dictionary).to_pylist()
        written = ["" if value is None else str(value).strip() for value in values]
        first: dict[str, tuple[int, str]] = {}
        codes = np.array([first.setdefault(folded(text), (len(first), text))[0] for text in written], dtype=np.int32)
        texts = [text for _, text in first.values()]
        return texts, Groups(codes[np.from_dlpack(indices.indices).view(np.int32)], len(texts))

    def text_at(self, row: int) -> str:
        return self.texts[self.groups.codes[row]]

    def texts_at(self, rows: Indices) -> list[str]:
        texts = self.texts
        return [texts[code] for code in self.groups.codes[rows].tolist()]

    def rewritten(self, texts: Sequence[str], name: str | None = None) -> "Column":
        """With these in the place of its `texts`."""
        return replace(self, name=name or self.name, values=Column.of("", texts).take(self.groups.codes).values)

    def matching(self, is_wanted: Callable[[str], object]) -> Flags:
        return np.array([bool(is_wanted(text)) for text in self.texts], dtype=bool)[self.groups.codes]

    @cached_property
    def is_filled(self) -> Flags:
        plain = self.plain_numbers()
        return ~self.matching(numbers.is_missing) if plain is None else ~np.isnan(plain)

    def plain_numbers(self) -> Floats | None:
        """At once, if every cell is blank or written as programs write numbers."""
        try:
            return to_floats(self.values.cast(pa.float64(), safe=False))
        except pa.ArrowInvalid:
            return None

    def parsed(self, number_in: Callable[[str], float]) -> Floats:
        return np.array([number_in(text) if text else nan for text in self.texts], dtype=float)[self.groups.codes]


def folded(name: str) -> str:
    """Names that differ only in letter case, or in how their accents are encoded, are one name. So are 1 and 1.0."""
    name = unicodedata.normalize("NFC", name).lower()
    return name[:-2] if name.endswith(".0") and name[:-2].isdecimal() else name


def cell_text(value: Any) -> str:
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return "" if value is None else str(int(value) if is_whole else value)


def listing(things: Sequence[object], most: int = 8) -> str:
    return ", ".join(map(str, things[:most])) + (f" and {len(things) - most:,} more" if len(things) > most else "")
