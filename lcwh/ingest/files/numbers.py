"""Numbers as people write them: decimal commas, thousands separators, percent signs and suffixes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from math import nan

SPREADSHEET_ERRORS = frozenset(["#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#spill!", "#calc!"])
_MISSING = SPREADSHEET_ERRORS | {"", "na", "n/a", "#n/a", "nan", "-nan", "<na>", "null", "none", "-", "--", "?", "—"}
_UNIT = r"(?:samples?|examples?|rows|images|instances|tokens)"
# What comes between a mean and its spread in one cell.
SPREAD = r"(?:±|\+/-|\()"
# MLflow puts an apostrophe before a minus sign, lest a spreadsheet take it for a formula.
_LOOKS_NUMERIC = re.compile(
    rf"(?i)'?[-+−]?(inf(inity)?|∞|[.,]?\d[\d.,'\s]*(e[-+]?\d+)?\s*[%kmb]?(\s*{_UNIT})?(\s*{SPREAD}.*)?)"
)
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(\{0}\d{{3}})+"
_POWERS = {"": 0, "%": -2, "k": 3, "m": 6, "b": 9}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def looks_numeric(cell: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(cell))


def _digits(cell: str) -> str:
    return re.sub(r"[^\d.,]", "", re.split(f"(?i)e|{SPREAD}", cell)[0])


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that are certainly decimal in some cell: "0,5" and "1.25" tell, and "1,250" does not."""
    marks = set()
    for digits in map(_digits, filter(looks_numeric, cells)):
        last = digits.rstrip("0123456789")[-1:]
        if last and ({".", ","} <= set(digits) or not re.fullmatch(_GROUPED.format(last), digits)):
            marks.add(last)
    return marks


def could_be_grouped(cells: Iterable[str], mark: str) -> str | None:
    """A cell such as "1,250", in which the mark could be either."""
    return next((cell for cell in cells if re.fullmatch(_GROUPED.format(mark), _digits(cell))), None)


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    # "10k" is a size, but no score.
    takes_suffix: bool = False

    def value(self, cell: str) -> float:
        """NaN where there is no number."""
        if self.decimal == ".":
            with suppress(ValueError):
                return float(cell)
        return self._number(_mean_and_spread(cell)[0])

    def spread(self, cell: str) -> float:
        """The number after a ±."""
        return self._number(_mean_and_spread(cell)[1])

    def _number(self, text: str) -> float:
        if re.fullmatch(r"[-+]?inf(inity)?", text):
            return float(text)
        group = "[,']" if self.decimal == "." else "[.']"
        digits = rf"[-+]?(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d*)(?:[{self.decimal}]\d*)?"
        suffix = "[%kmb]" if self.takes_suffix else "%"
        found = re.fullmatch(rf"({digits})(?:e([-+]?\d{{1,9}}))?({suffix}?)", text)
        if not found or not re.search(r"\d", found[1]):
            return nan
        # Shifting the exponent, unlike dividing, makes "85.3%" exactly the double that "0.853" is.
        plain = re.sub(group, "", found[1]).replace(",", ".")
        return float(f"{plain}e{int(found[2] or 0) + _POWERS[found[3]]}")


def _mean_and_spread(cell: str) -> list[str]:
    text = re.sub(rf"^'|\s|{_UNIT}", "", cell.lower().replace("−", "-").replace("∞", "inf"))
    parts = re.split(SPREAD, text.rstrip(")"))
    # In "71 ± 2%" and in "71% ± 2", the one sign is for both numbers.
    sign = "%" if len(parts) > 1 and any(part.endswith("%") for part in parts[:2]) else ""
    return [*(part.removesuffix(sign) + sign for part in parts), ""]
