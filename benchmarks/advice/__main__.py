"""The advice against the truth. Run: python -m benchmarks.advice [--explorer DIR] [--scaling CSV...] [--populations]

DIR holds LCDB 1.1's meta.json and er/<OpenML id>.json. --populations needs the extra `train`, and about ten minutes
the first time. --develop takes the datasets that designs may be chosen on, in place of those that are reported.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.advice import pilots, studies, verdicts
from benchmarks.advice.scaling import scaling
from benchmarks.harness import show
from benchmarks.lcdb_data import is_for_development, is_held_out, is_held_out_of_lcdb11
from lcwh import Warehouse


def report(title, groups):
    for name, measure in (("errors", verdicts.errors), ("verdicts", verdicts.verdicts), ("ranges", verdicts.ranges)):
        rows = [{"pilots": group, "n": len(answers), **measure(answers)} for group, answers in groups.items()]
        show(f"{title}: {name}", rows)


def cut_from(chosen, cut):
    return [pilot for study in chosen for pilot in cut(study)]


def from_lcdb(warehouse, is_chosen):
    chosen = {
        metric: [study for study in studies.lcdb_studies([metric]) if is_chosen(study.dataset)]
        for metric in ("accuracy", "auc", "f1", "logloss")
    }
    groups = {
        metric: pilots.answered(warehouse, metric, cut_from(its, pilots.single_pilots))
        for metric, its in chosen.items()
    }
    answers = groups["accuracy"]
    bare = [
        (rows[rows["split"] == "valid"].assign(learner="model"), truth.assign(learner="model"))
        for rows, truth in cut_from(chosen["accuracy"], pilots.single_pilots)
    ]
    groups["accuracy, no name or training curve"] = pilots.answered(warehouse, "bare", bare)
    report(
        "LCDB 1.0",
        groups | {f"accuracy, {n} repeats": rows for n, rows in answers.groupby("n_repeats") if n in pilots.REPEATS},
    )
    every = pd.concat(list(groups.values())[:4], ignore_index=True)
    gains, least = verdicts.true_gains(every), every["negligible_gain"]
    show("chance_of_gain, all four metrics", verdicts.calibration(every["chance_of_gain"], gains >= least))
    show("chance_of_loss, all four metrics", verdicts.calibration(every["chance_of_loss"], gains <= -least))

    rivals = pilots.answered(warehouse, "rivals", cut_from(chosen["accuracy"], pilots.rival_pilots))
    ours, leaders, pairs = pilots.picks(warehouse, "rivals", rivals)
    regrets = {"lcwh": f"{ours:.4f}", "today's leader": f"{leaders:.4f}", "ratio": f"{ours / leaders:.2f}"}
    show(
        "Regret of the pick among five learners",
        [{"contests": rivals["dataset"].nunique(), **regrets, **verdicts.errors(rivals)}],
    )
    show("chance_ahead_at_10x", verdicts.calibration(pairs["chance_ahead_at_10x"], pairs["is_ahead"]))


def from_populations(warehouse, group):
    from benchmarks.advice import populations

    routes = {
        "measure": populations.through_measure(group),
        "learning_curve": populations.through_learning_curve(group, warehouse),
    }
    groups = {
        f"{route}, {metric}": rows for route, answers in routes.items() for metric, rows in answers.groupby("metric")
    }
    report("Populations", routes | groups)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--explorer", type=Path)
    parser.add_argument("--scaling", type=Path, nargs="*", default=[])
    parser.add_argument("--populations", action="store_true")
    parser.add_argument("--develop", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder, Warehouse(Path(folder, "pilots.duckdb")) as warehouse:
        from_lcdb(warehouse, is_for_development if options.develop else is_held_out)
        if options.explorer:
            is_chosen = is_for_development if options.develop else is_held_out_of_lcdb11
            cut = cut_from(studies.lcdb11_studies(options.explorer, is_chosen), pilots.new_learner_pilots)
            report("LCDB 1.1", {"seven new learners": pilots.answered(warehouse, "lcdb11", cut)})
        if options.populations:
            from_populations(warehouse, "develop" if options.develop else "report")
        if options.scaling:
            show("Scaling curves", [scaling(warehouse, path) for path in options.scaling])


if __name__ == "__main__":
    main()
