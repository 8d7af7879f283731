"""Plain tables."""

import re
from collections.abc import Iterator, Sequence

from lcwh.feedback import printable


def aligned(header: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> Iterator[str]:
    """The lines of a plain table, complete however wide."""
    columns = list(zip(header, *rows, strict=True))
    padded = []
    for cells, is_right in zip(columns, right, strict=True):
        pad = str.rjust if is_right else str.ljust
        # Every character below the combining marks is one column wide.
        if not re.search(r"[^\x00-\u02ff]", "".join(cells)):
            width = max(map(len, cells))
            column = [pad(cell, width) for cell in cells]
        else:
            from wcwidth import wcswidth

            width = max(map(wcswidth, cells))
            column = [pad(cell, width + len(cell) - wcswidth(cell)) for cell in cells]
        column.insert(1, "-" * width)
        padded.append(column)
    return ("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def text_table(rows: Sequence[dict[str, object]]) -> str:
    """A small table. Columns that start with a digit throughout are set to the right."""
    cells = [["" if value is None else printable(str(value)) for value in row.values()] for row in rows]
    right = [all(re.match(r"$|[-+]?\d", cell) for cell in column) for column in zip(*cells, strict=True)]
    return "\n".join(aligned(list(rows[0]), cells, right))
