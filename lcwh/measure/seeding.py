"""Making a fit repeatable."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def seeded(estimator: Any, seed: int) -> Any:
    """A fresh copy, with every estimator and splitter in it seeded. A random state that the user has fixed stays."""
    from sklearn.base import clone
    from sklearn.frozen import FrozenEstimator

    copy = clone(estimator)
    pending, seen = [copy], {}
    while pending:
        part = pending.pop()
        # Neither a class nor a frozen estimator was copied: they are still the user's own.
        if id(part) in seen or isinstance(part, type | FrozenEstimator):
            continue
        seen[id(part)] = part
        if hasattr(part, "get_params"):
            parameters = part.get_params(deep=False)
            if unset := _unset_states(parameters):
                part.set_params(**dict.fromkeys(unset, seed))
            pending += parameters.values()
        elif hasattr(part, "split") and hasattr(part, "__dict__"):
            vars(part).update(dict.fromkeys(_unset_states(vars(part)), seed))
            pending += vars(part).values()
        elif isinstance(part, Mapping):
            pending += part.values()
        elif isinstance(part, list | tuple) or (isinstance(part, np.ndarray) and part.dtype == object):
            pending += list(part)
    return copy


def _unset_states(parameters: Mapping[str, Any]) -> list[str]:
    return [name for name, value in parameters.items() if name.endswith("random_state") and value is None]
