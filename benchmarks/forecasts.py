"""Forecast errors against the baselines. Run: python -m benchmarks.forecasts [--explorer DIR] [--scaling CSV...]

DIR is LCDB 1.1's explorer folder. The CSV files are the scaling curves of Alabdulmohsin et al. (2022).
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import show
from benchmarks.lcdb_data import is_held_out, lcdb
from lcwh.stats.families import FAMILIES

# LCDB 1.1's learners that LCDB 1.0 lacks.
NEW_LEARNERS = {
    "ComplementNB",
    "GaussianNB",
    "NearestCentroid",
    "DummyClassifier",
    "CatBoost",
    "TabNet",
    "RealMLP",
    "TabPFNv2",
}


def evaluate(warehouse, frame, expression):
    with warehouse.reading() as engine:
        engine.connection.register("task", frame.assign(position=range(len(frame))))
        return engine.run(
            f"select unnest(result) from (select position, {expression} as result from task) order by position"
        ).df()


def forecast_task(curves):
    """See the sizes up to a quarter of the largest, six or more, and predict the score at the largest."""
    cases = [
        {"sizes": x[seen].tolist(), "scores": y[seen].tolist(), "goal": x[-1], "truth": y[-1]}
        for x, y in curves
        if (seen := x <= x[-1] / 4).sum() >= 6
    ]
    return pd.DataFrame(cases)


def scored(warehouse, name, curves):
    task = forecast_task(curves)
    ours, last = evaluate(warehouse, task, "forecast(sizes, scores, goal)"), task["scores"].str[-1]
    errors = {}
    for family_name, family in FAMILIES.items():
        fit = evaluate(warehouse, task, f"fit_curve(sizes, scores, '{family_name}')").astype(
            dict.fromkeys("abcd", float)
        )
        with np.errstate(all="ignore"):
            predicted = family.formula(task["goal"].to_numpy(), *fit[list("abcd")].to_numpy().T[: family.n_parameters])
        errors[family_name] = np.abs(np.where(np.isnan(predicted), last, predicted).clip(0, 1) - task["truth"]).mean()
    best = min(errors.keys() - {"last1"}, key=errors.get)
    error, last_error = (ours["score"] - task["truth"]).abs().mean(), (last - task["truth"]).abs().mean()
    return {
        "curves": name,
        "n": len(task),
        "lcwh": f"{error:.4f}",
        "last value": f"{last_error:.4f}",
        "ratio": f"{error / last_error:.2f}",
        "best family": f"{errors[best]:.4f} {best}",
        "ratio to it": f"{error / errors[best]:.2f}",
        "coverage": f"{task['truth'].between(ours['low'], ours['high']).mean():.1%}",
    }


def explorer_curves(folder, wanted):
    meta = json.loads((folder / "meta.json").read_text())
    for path in sorted(folder.glob("er/*.json")):
        errors = np.array(json.loads(path.read_text()), dtype=float)[:, 0, :, 1]
        for learner, curve in zip(meta["learners"], errors, strict=True):
            if is_held_out(path.stem) and wanted(learner) and (known := np.isfinite(curve)).any():
                yield np.array(meta["anchors"], dtype=float)[known], 1 - curve[known]


def scaling(warehouse, path):
    ours, last = [], []
    for _, rows in pd.read_csv(path).sort_values("Seen Examples").groupby(["Domain", "Task", "Model"]):
        seen, unseen = rows[rows["Training"] == 1], rows[rows["Training"] != 1]
        (found,) = warehouse.records(
            "select forecast_many($x, $y, $at, higher_is_better := false) as all",
            x=seen["Seen Examples"].tolist(), y=seen["Loss"].tolist(), at=unseen["Seen Examples"].tolist(),
        )  # fmt: skip
        for errors, predicted in ((ours, [one["score"] for one in found["all"]]), (last, seen["Loss"].iloc[-1])):
            errors.append(np.sqrt(np.mean(np.log(predicted / unseen["Loss"].to_numpy()) ** 2)))
    ratio = np.mean(ours) / np.mean(last)
    return {
        "curves": path.stem,
        "n": len(ours),
        "lcwh": f"{np.mean(ours):.4f}",
        "last value": f"{np.mean(last):.4f}",
        "ratio": f"{ratio:.2f}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--explorer", type=Path)
    parser.add_argument("--scaling", type=Path, nargs="*", default=[])
    options, warehouse = parser.parse_args(), lcdb()
    curves = warehouse.query("select dataset, sizes, scores from curves where is_primary order by curve_id")
    unseen = curves[curves["dataset"].map(is_held_out)]
    sets = {"LCDB, held-out datasets": zip(unseen["sizes"], unseen["scores"], strict=True)}
    if options.explorer:
        sets["LCDB 1.1"] = explorer_curves(options.explorer, lambda _: True)
        sets["LCDB 1.1, new learners"] = explorer_curves(options.explorer, NEW_LEARNERS.__contains__)
    show("Mean absolute error", [scored(warehouse, name, chosen) for name, chosen in sets.items()])
    if options.scaling:
        show("Root mean squared log error", [scaling(warehouse, path) for path in options.scaling])


if __name__ == "__main__":
    main()
