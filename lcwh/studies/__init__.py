"""The studies that lcwh reproduces."""

from pathlib import Path

from lcwh.errors import LcwhError, unknown_name
from lcwh.spelling import argument
from lcwh.studies import feng2024, gafton2024, lcdb11
from lcwh.studies.comparison import Reproduction
from lcwh.warehouse.store import Store

_STUDIES = {"gafton2024": gafton2024.reproduce, "feng2024": feng2024.reproduce, "lcdb11": lcdb11.reproduce}


def reproduce(store: Store, study: str, out: Path | None) -> Reproduction:
    if study not in _STUDIES:
        raise unknown_name("study", study, _STUDIES)
    if out is not None and out.is_file():
        raise LcwhError(f"{out} is a file. Give {argument('out')} a folder.")
    with store.reading():
        result = _STUDIES[study](store)
        if out is not None:
            from lcwh.studies.figures import study_figures

            with store.drafting(out / f"{study}.csv", out / f"{study}.tex") as drafts:
                for draft, text in zip(drafts, (result.to_csv(), result.to_latex()), strict=True):
                    draft.write_text(text, encoding="utf-8")
                study_figures(store, study, out)
    return result
