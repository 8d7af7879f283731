"""Tables as plain text and as LaTeX."""

import re
from collections.abc import Callable, Iterator, Sequence

from lcwh.feedback import printable

_SIGNS = "alpha beta gamma delta varepsilon lambda mu sigma rho tau geq leq approx"
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After the end of a row, these would be read as its options.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    # pdfLaTeX knows these only as mathematics.
    | {sign: f"$\\{name}$" for sign, name in zip("αβγδελμσρτ≥≤≈", _SIGNS.split(), strict=True)}
)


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


def latex_lines(header: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> Iterator[str]:
    """A tabular for the booktabs package."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_latex_cell, cells, right)) + r" \\"

    yield r"\begin{tabular}{" + "".join("r" if is_right else "l" for is_right in right) + "}"
    yield from (r"\toprule", line(header), r"\midrule", *map(line, rows), r"\bottomrule", r"\end{tabular}")


def _latex_cell(cell: str, is_number: bool) -> str:
    if is_number and (scientific := re.fullmatch(r"(-?[\d.]+)e([-+]\d+)", cell)):
        return rf"${scientific[1]} \times 10^{{{int(scientific[2])}}}$"
    return re.sub("-(?=-)", "-{}", cell.translate(_LATEX))


def text_table(rows: Sequence[dict[str, object]], lines: Callable[..., Iterator[str]] = aligned) -> str:
    """A small table. Columns that start with a digit throughout are set to the right."""
    cells = [["" if value is None else printable(str(value)) for value in row.values()] for row in rows]
    right = [all(re.match(r"$|[-+]?\d", cell) for cell in column) for column in zip(*cells, strict=True)]
    return "\n".join(lines(list(rows[0]), cells, right))
