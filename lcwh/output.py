"""Writing files so that a failure leaves nothing half done."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from lcwh.errors import LcwhError

# How each kind of file begins. Other text passes for CSV, which is written only under a name that ends in .csv.
_OPENINGS = {
    "PNG": rb"\x89PNG",
    "PDF": rb"%PDF",
    "Parquet": rb"PAR1",
    "HTML": rb"(?i)\W*<(!doctype html|html)",
    "SVG": rb"(?s)\W*(<\?xml.*)?<svg",
    "binary": rb"(?s).*\x00",
}


@contextmanager
def replacing(targets: Sequence[Path], protected: Sequence[Path] = ()) -> Iterator[list[Path]]:
    """Yield a draft path for each target of one folder. The drafts take their places once all are written."""
    for target in targets:
        if target.is_dir():
            raise LcwhError(f"{target} is a folder. Give the path of a file.")
        if any(_is_same(target, path) for path in protected):
            raise LcwhError(f"{target} is the warehouse or one of its inputs, and was not overwritten. Choose another.")
    folder = targets[0].parent
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".lcwh-", dir=folder) as scratch:
        drafts = [Path(scratch, target.name) for target in targets]
        yield drafts
        for draft, target in zip(drafts, targets, strict=True):
            _refuse_another_kind(draft, target)
        for draft, target in zip(drafts, targets, strict=True):
            draft.replace(target)


def _refuse_another_kind(draft: Path, target: Path) -> None:
    if not target.exists() or (target.is_file() and target.stat().st_size == 0):
        return
    kind = _kind_of(draft)
    if not target.is_file() or _kind_of(target) != kind:
        raise LcwhError(
            f"{target} exists and is no {kind} file, so it was not overwritten. Delete it or choose another."
        )


def _kind_of(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(1024)
    return next((kind for kind, opening in _OPENINGS.items() if re.match(opening, head)), "CSV")


def _is_same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
