"""What the user can say outright about a file. The command line's options follow from this class."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from lcwh.errors import LcwhError
from lcwh.spelling import argument


def _option(default: Any, text: str, **presentation: str) -> Any:
    """A default of () makes an option that can be repeated, and an `opposite` makes a pair of flags."""
    return field(default=default, metadata={"help": text, "metavar": "COLUMN", **presentation})


@dataclass(frozen=True)
class Options:
    """Columns go by name or by position."""

    size: str | None = _option(None, "the training size, by name or position.")
    score: str | Sequence[str] = _option((), "a column of scores. Can be repeated.")
    repeat: str | Sequence[str] = _option((), "the seed or fold, or `row` for every row.")
    learner: str | Sequence[str] = _option((), "the learner's column. imbalance: a learner.", metavar="NAME")
    dataset: str | None = _option(None, "the column that names the dataset.")
    higher_is_better: bool | None = _option(None, "the scores' direction.", opposite="lower_is_better")
    epoch: str | None = _option(None, "which epoch of a run gives its score. Default: best.", metavar="best|last")

    def __post_init__(self) -> None:
        if self.epoch not in (None, "best", "last"):
            raise LcwhError(f"Give {argument('epoch', 'best')} or {argument('epoch', 'last')}, not {self.epoch!r}.")
        for option in fields(self):
            if option.default == ():
                names = getattr(self, option.name)
                object.__setattr__(self, option.name, (names,) if isinstance(names, str) else tuple(names))

    @property
    def rows_are_repeats(self) -> bool:
        return self.repeat == ("row",)

    def stated(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, ())}


def either_direction() -> str:
    return f"{argument('higher_is_better', True)} or {argument('higher_is_better', False)}"
