"""What curves are called, in words and in charts."""

from collections.abc import Iterable, Sequence

from lcwh.diagnosis.findings import Curve


def parts_of(curve: Curve) -> dict[str, str]:
    is_named = curve.dataset_name != curve.dataset
    return {
        "source": curve.source,
        "dataset": f"{curve.dataset_name} ({curve.dataset})" if is_named else curve.dataset,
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


def title(curve: Curve, varying: Iterable[str]) -> str:
    direction = "higher" if curve.higher_is_better else "lower"
    own = joined(curve, (name for name in varying if name not in ("metric", "split")))
    return " / ".join(filter(None, [own, f"{curve.metric} ({curve.split}, {direction} is better)"]))
