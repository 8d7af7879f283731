"""What curves are called, in words and in charts."""

import re
from collections.abc import Iterable, Sequence

from lcwh.diagnosis.findings import Curve


def dataset(identifier: str, name: str) -> str:
    """The name with its identifier, unless it ends in that already."""
    has_identifier = identifier in name and re.search(rf"(?<!\w){re.escape(identifier)}\W*$", name)
    return name if has_identifier else f"{name} ({identifier})"


def parts_of(curve: Curve) -> dict[str, str]:
    return {
        "source": curve.source,
        "dataset": dataset(curve.dataset, curve.dataset_name),
        "learner": curve.learner,
        "labels": ", ".join(f"{name}={value}" for name, value in curve.labels.items()),
        "metric": curve.metric,
        "split": curve.split,
    }


def varying_parts(curves: Sequence[Curve]) -> list[str]:
    """The parts of their identity that tell these curves apart."""
    parts = [parts_of(curve) for curve in curves]
    return [name for name in parts[0] if len({part[name] for part in parts}) > 1]


def joined(curve: Curve, wanted: Iterable[str]) -> str:
    parts = parts_of(curve)
    return " / ".join(dict.fromkeys(parts[name] for name in wanted if parts[name]))


def model(curve: Curve) -> str:
    """What stays the same from one dataset to the next."""
    return joined(curve, ["learner", "labels"])


def apart(curves: Sequence[Curve]) -> list[str]:
    """For each curve, just enough to tell it from the others."""
    varying = varying_parts(curves)
    ordered = [name for name in ("learner", "labels", "dataset", "metric", "split", "source") if name in varying]
    return [joined(curve, ordered) or curve.learner for curve in curves]


def listed(items: Sequence[str], most: int = 5) -> str:
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def title(curve: Curve, varying: Iterable[str]) -> str:
    direction = "higher" if curve.higher_is_better else "lower"
    own = joined(curve, (name for name in varying if name not in ("metric", "split")))
    return " / ".join(filter(None, [own, f"{curve.metric} ({curve.split}, {direction} is better)"]))
