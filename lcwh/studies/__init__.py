"""The studies that lcwh reproduces."""

from pathlib import Path

from lcwh.errors import unknown_name
from lcwh.studies import feng2024, gafton2024
from lcwh.studies.comparison import Reproduction
from lcwh.warehouse.store import Store

_STUDIES = {"gafton2024": gafton2024.reproduce, "feng2024": feng2024.reproduce}


def reproduce(store: Store, study: str, out: Path | None) -> Reproduction:
    if study not in _STUDIES:
        raise unknown_name("study", study, _STUDIES)
    with store.reading():
        result = _STUDIES[study](store)
        if out is not None:
            from lcwh.studies.figures import study_figures

            study_figures(store, study, out)
    return result
