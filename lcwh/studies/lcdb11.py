"""Yan, Mohr and Viering, "LCDB 1.1: A Database Illustrating Learning Curves Are More Ill-Behaved...", NeurIPS, 2025."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

from lcwh import sql
from lcwh.errors import LcwhError
from lcwh.feedback import counted, printable
from lcwh.spelling import command
from lcwh.studies.comparison import Comparison, Reproduction, published_table
from lcwh.warehouse.store import Store

# In percent, over all learners but the dummy.
TOTALS = {"flat": 9.9, "non_monotone": 9.6, "non_convex": 12.3, "ill_behaved": 15.4, "peaking": 5.7, "dipping": 6.9}
_DUMMY, _N_DATASETS = "DummyClassifier", 265
# A total agrees within this many points, and a ranking from this correlation.
_TOLERANCE, _LEAST_CORRELATION = 2, 0.9


@dataclass(frozen=True)
class Shares:
    """Percentages, by learner and shape."""

    source: dict[str, Any]
    published: dict[str, dict[str, float]]
    ours: dict[str, dict[str, Any]]

    @property
    def listed(self) -> list[str]:
        """The learners that have both."""
        return [learner for learner in self.published if learner in self.ours]


def shares(store: Store) -> Shares:
    published = {
        row["learner"]: {shape: float(row[shape]) for shape in TOTALS} for row in published_table("lcdb11_shapes.csv")
    }
    candidates = [
        Shares(
            source,
            published,
            {row["learner"]: row for row in store.records(sql.read("queries", "lcdb11_shares"), **source)},
        )
        for source in store.records(sql.read("queries", "lcdb11_sources"))
    ]
    best = max(candidates, key=lambda found: (len(found.listed), found.source["n_datasets"]), default=None)
    if best is None or not set(best.listed) - {_DUMMY}:
        raise LcwhError(
            "This needs LCDB 1.1's error rates for its 24 classic learners, without scaling or leakage, and their"
            f" shapes. Load its HDF5 file or its explorer's folder with {command('ingest', 'lcdb11')}."
        )
    if not best.source["has_spreads"]:
        raise LcwhError(
            f"{printable(best.source['source'])} has no spreads. Load it again with {command('ingest', 'lcdb11')}."
        )
    return best


def label(shape: str) -> str:
    return shape.replace("_", "-")


def _total(figure: str, published: float, ours: float, origin: str) -> Comparison:
    return Comparison(figure, f"{published:.1f}%", f"{ours:.1f}%", origin, abs(published - ours) <= _TOLERANCE)


def _totals(found: Shares, listed: list[str]) -> list[Comparison]:
    everyone = [learner for learner in found.ours if learner != _DUMMY]
    rows = []
    if len(listed) == len(found.published) - 1:
        rows += [
            _total(
                f"All learners: {label(shape)}",
                share,
                fmean(found.ours[one][shape] for one in everyone),
                "the paper's shares of each shape",
            )
            for shape, share in TOTALS.items()
        ]
    return rows + [
        _total(
            f"The {counted(len(listed), 'listed learner')}: {label(shape)}",
            fmean(found.published[learner][shape] for learner in listed),
            fmean(found.ours[learner][shape] for learner in listed),
            "mean of its table per learner",
        )
        for shape in TOTALS
    ]


def _correlations(found: Shares, listed: list[str]) -> list[Comparison]:
    from scipy.stats import spearmanr

    rows = []
    for shape in TOTALS:
        sides = [[side[learner][shape] for learner in listed] for side in (found.published, found.ours)]
        if all(len(set(side)) > 2 for side in sides):
            correlation = spearmanr(*sides).statistic
            figure = f"Rank correlation over learners: {label(shape)}"
            rows.append(
                Comparison(figure, "", f"{correlation:.2f}", "its table per learner", correlation >= _LEAST_CORRELATION)
            )
    return rows


def _per_learner(found: Shares) -> list[Comparison]:
    return [
        Comparison(
            f"{learner}: {label(shape)}",
            f"{published:.1f}%",
            f"{found.ours[learner][shape]:.1f}%",
            "its table per learner",
            is_close=found.ours[learner][f"{shape}_low"] <= published <= found.ours[learner][f"{shape}_high"],
            cell=(learner, label(shape)),
        )
        for learner in found.listed
        for shape, published in found.published[learner].items()
    ]


def reproduce(store: Store) -> Reproduction:
    found = shares(store)
    source, listed = found.source, [learner for learner in found.listed if learner != _DUMMY]
    notes = [
        f"Ours are from the source {printable(source['source'])}, on {source['n_datasets']:,} of the {_N_DATASETS}"
        f" datasets and {counted(len(found.ours), 'learner')}. As in the paper, the scores are validation errors"
        " without feature scaling, the totals leave out the dummy, and a missing curve stays in the denominator;"
        " learner_shapes leaves it out. The published totals are not the mean of the published rows, which lack the"
        " newer learners.",
        f"A total agrees within {_TOLERANCE} points, a ranking from a correlation of {_LEAST_CORRELATION}, and a"
        " learner's share if the published one lies in its 95% interval. A * marks those that do not.",
    ]
    if source["is_summary"]:
        notes.append(
            "The explorer gives means and standard errors, so these tests are unpaired where the authors' are paired."
            " They miss small bulges, which lowers the shares of non-convex, peaking and ill-behaved curves."
        )
    comparisons = [*_totals(found, listed), *_correlations(found, listed), *_per_learner(found)]
    return Reproduction("Yan, Mohr and Viering (2025), LCDB 1.1", comparisons, notes)
