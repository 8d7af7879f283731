"""From a learner's name to a scikit-learn estimator."""

import ast
import re
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from lcwh.errors import LcwhError, unknown_name
from lcwh.ingest.lcdb import LEARNERS
from lcwh.ingest.measuring.seeding import seeded as seeded

NEAREST_MEAN = "NearestMean"
_SHORT_NAMES = {
    **{path.rpartition(".")[2]: path for path in LEARNERS},
    **{f"SVC_{kernel}": f"sklearn.svm.SVC(kernel='{kernel}')" for kernel in ("poly", "rbf", "sigmoid")},
    "SVC_linear": "sklearn.svm.LinearSVC",
    NEAREST_MEAN: "sklearn.neighbors.NearestCentroid",
}


def named_estimators(learners: Any) -> dict[str, Any]:
    """From a name, an estimator, a list of either, or a mapping from names to either."""
    if isinstance(learners, Mapping):
        return {str(name): _build(one)[1] if isinstance(one, str) else one for name, one in learners.items()}
    listed = learners if isinstance(learners, list | tuple) else [learners]
    pairs = [_build(one) if isinstance(one, str) else (_name_of(one), one) for one in listed]
    if not pairs or len(dict(pairs)) < len(pairs):
        raise LcwhError("Give at least one learner, and none twice. In Python, a dict can name each.")
    return dict(pairs)


def _name_of(estimator: Any) -> str:
    if not hasattr(estimator, "fit") or isinstance(estimator, type):
        raise LcwhError(f"{estimator!r} is not a scikit-learn estimator. Give an instance, or a learner's name.")
    if steps := getattr(estimator, "steps", None):
        return " + ".join(_name_of(step) for _, step in steps if hasattr(step, "fit"))
    return " ".join(repr(estimator).split()).removesuffix("()")


def _build(text: str) -> tuple[str, Any]:
    path, _, arguments = text.strip().partition("(")
    by_letters = {re.sub(r"[\W_]", "", name).lower(): name for name in _SHORT_NAMES}
    short = by_letters.get(re.sub(r"[\W_]", "", path).lower())
    if short is None and "." not in path:
        raise LcwhError(f"{unknown_name('learner', path, _SHORT_NAMES)} An import path works too.")
    full, _, preset = _SHORT_NAMES.get(short or "", path).partition("(")
    module, _, class_name = full.rpartition(".")
    try:
        estimator = getattr(import_module(module), class_name)(**_parameters(preset) | _parameters(arguments))
        estimator.get_params()
        getattr(estimator, "_validate_params", dict)()
    except (ImportError, AttributeError, TypeError, ValueError, SyntaxError) as error:
        raise LcwhError(
            f'Cannot make the learner "{text}": {str(error).rstrip(".")}. Write it like sklearn.svm.SVC(C=10).'
        ) from error
    return (short or class_name) + (f"({arguments}" if arguments.strip(") ") else ""), estimator


def _parameters(arguments: str) -> dict[str, Any]:
    """Only literals: a learner's name never runs code."""
    call = ast.parse(f"f({arguments or ')'}", mode="eval").body
    if not isinstance(call, ast.Call) or call.args:
        raise ValueError("its parameters need names")
    return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
