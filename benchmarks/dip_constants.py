"""Checks the dip test's calibrated constants, or retunes them. Run: python -m benchmarks.dip_constants

A coordinate search from the shipped values maximises the mean power. Each candidate gets the mildest correction that
holds the level on every monotone truth. Only the development half of LCDB's datasets is used.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import bisect

from benchmarks import dip_truth
from benchmarks.dips import REPEATS, TREADS
from benchmarks.harness import show
from benchmarks.lcdb_data import lcdb
from lcwh.stats.dip_constants import SHIPPED, DipConstants, Weighting
from lcwh.stats.dip_contrasts import Contrasts, MeanPath, contrast_weights
from lcwh.stats.dips import Evidence, prepared
from lcwh.stats.repeats import tabulate_grid

ALPHA = 0.05
N_DRAWS = 2
# One sweep for each: a constant is multiplied or divided by the step for as long as that helps.
STEPS = (2, 2**0.5)
# Smaller gains in power only fit the noise of the draws.
LEAST_GAIN = 0.001
SHRINKAGE = ("prior_weight", "prior_freedom", "neighbourhood", "least_own_share")
CORRECTION = ("least_share", "caution", "sharpness", "order")
LAYOUTS = (*SHIPPED.weighting.short_layouts, SHIPPED.weighting.wide_layout)
WEIGHTS = ("weight", "end_weight")


def constants_of(values):
    *short, wide = (one._replace(**{name: values[f"{name} of {one[:3]}"] for name in WEIGHTS}) for one in LAYOUTS)
    return DipConstants(
        replace(SHIPPED.shrinkage, **{name: values[name] for name in SHRINKAGE}),
        Weighting(tuple(short), wide),
        replace(SHIPPED.correction, **{name: values[name] for name in CORRECTION}),
    )


def values_of(constants):
    layouts = (*constants.weighting.short_layouts, constants.weighting.wide_layout)
    return (
        {name: getattr(constants.correction, name) for name in ("scale", *CORRECTION)}
        | {name: getattr(constants.shrinkage, name) for name in SHRINKAGE}
        | {f"{name} of {layout[:3]}": getattr(layout, name) for layout in layouts for name in WEIGHTS}
    )


def with_scale(constants, scale):
    return replace(constants, correction=replace(constants.correction, scale=scale))


@dataclass(frozen=True)
class Outcome:
    constants: DipConstants
    # {truth: its highest false-alarm rate at any number of repeats}
    false_alarms: dict[str, float]
    # Whether each curve with a dip was flagged.
    found: np.ndarray

    @property
    def level(self):
        return max(self.false_alarms.values())

    @property
    def power(self):
        return self.found.mean()


class Trial:
    """Fixed draws, so that all candidates meet the same curves. `cases` yields (truth's name, scores)."""

    def __init__(self, cases):
        members, batches, self.n_curves = {}, [], 0
        for truth, scores in cases:
            members.setdefault((truth, scores.shape[2]), []).extend(self.n_curves + np.arange(len(scores)))
            ready = prepared(tabulate_grid(np.arange(1.0, scores.shape[1] + 1), scores))
            batches += [(self.n_curves + numbers, batch) for numbers, batch in ready]
            self.n_curves += len(scores)
        self.members = {cell: np.array(numbers) for cell, numbers in members.items()}
        self.tested = np.concatenate([numbers for numbers, _ in batches])
        self.scores = [batch.scores for _, batch in batches]
        self.shrinkage, self.paths, self.contrasts = None, [], []

    def judge(self, constants):
        return self._outcome(self._evidence(constants), constants)

    def judge_at_level(self, constants):
        """With the scale at which the worst false-alarm rate is ALPHA."""
        evidence = self._evidence(constants)

        def outcome(log_scale):
            return self._outcome(evidence, with_scale(constants, np.exp(log_scale)))

        tolerance = 0.005
        crossing = bisect(lambda log_scale: outcome(log_scale).level - ALPHA, -10, 15, xtol=tolerance)
        return outcome(crossing + tolerance)

    def _evidence(self, constants):
        # The contrasts take most of the time, and of the searched constants only the shrinkage changes them.
        if constants.shrinkage != self.shrinkage:
            self.shrinkage = constants.shrinkage
            self.paths = [MeanPath.of_repeats(scores, self.shrinkage) for scores in self.scores]
            self.contrasts = [Contrasts.of(path, constants) for path in self.paths]
        weights = {n: contrast_weights(n, constants.weighting) for n in {scores.shape[1] for scores in self.scores}}
        return [
            Evidence.of(contrasts, weights[path.levels.shape[1]], path.most_freedom, constants.correction)
            for contrasts, path in zip(self.contrasts, self.paths, strict=True)
        ]

    def _outcome(self, evidence, constants):
        flagged = np.zeros(self.n_curves, dtype=bool)
        flagged[self.tested] = np.concatenate([part.p_values(constants.correction) for part in evidence]) < ALPHA
        false_alarms, found = {}, []
        for (truth, _), numbers in self.members.items():
            if truth == "dip":
                found.append(flagged[numbers])
            else:
                false_alarms[truth] = max(false_alarms.get(truth, 0), flagged[numbers].mean())
        return Outcome(constants, false_alarms, np.concatenate(found or [[]]))


def lcdb_cases(populations, n_draws, rng):
    """Each curve once a draw under every monotone truth, and once with one of the dips."""
    for n_repeats in REPEATS * n_draws:
        for truth, residuals in populations:
            dipped = np.array([dip_truth.with_dip(truth, residuals, n_repeats, *dip, rng) for dip in dip_truth.DIPS])
            truths = {
                "monotone": truth,
                "flat": dip_truth.flattened(truth),
                **{f"treads of {tread}": dip_truth.staircase(residuals, tread) for tread in TREADS},
                "dip": dipped[rng.integers(len(dipped), size=len(truth)), np.arange(len(truth))],
            }
            for name, means in truths.items():
                yield name, dip_truth.observe(means, residuals, n_repeats, "lcdb", rng)


def simulated_flat_cases(rng):
    """Noise and lengths that LCDB lacks, and that the search therefore does not see."""
    for noise in ("heavy-tailed", "uneven", "drifting"):
        for n_sizes in (5, 40):
            truth, residuals = dip_truth.synthetic_noise(noise, 1000, n_sizes, rng)
            for n_repeats in REPEATS:
                scores = dip_truth.observe(dip_truth.flattened(truth), residuals, n_repeats, noise, rng)
                yield f"{noise}, {n_sizes} sizes", scores


def search(trial):
    values = values_of(SHIPPED)
    best = trial.judge_at_level(constants_of(values))
    for step in STEPS:
        for name in list(values)[1:]:
            start = values
            for factor in (step, 1 / step):
                while True:
                    moved = values | {name: values[name] * factor}
                    outcome = trial.judge_at_level(constants_of(moved))
                    if outcome.power < best.power + LEAST_GAIN:
                        break
                    values, best = moved, outcome
                if values != start:
                    break
        print(f"Steps of {step:.2f}: power {best.power:.3f} on the search's own draws", flush=True)
    return best.constants


def compare(candidates, fresh, simulated):
    rows, baseline = [], fresh.judge_at_level(SHIPPED)
    for name, constants in candidates.items():
        outcome, levelled = fresh.judge(constants), fresh.judge_at_level(constants)
        gains = levelled.found.astype(float) - baseline.found
        staircases = [outcome.false_alarms[f"treads of {tread}"] for tread in TREADS]
        rows.append(
            {
                "constants": name,
                "monotone": f"{outcome.false_alarms['monotone']:.1%}",
                "flat": f"{outcome.false_alarms['flat']:.1%}",
                "staircase": f"{max(staircases):.1%}",
                "simulated flat": f"{simulated.judge(constants).level:.1%}",
                "power": f"{outcome.power:.3f}",
                "power at equal level": f"{levelled.power:.3f}",
                "gain": f"{gains.mean():+.3f} ± {gains.std() / np.sqrt(len(gains)):.3f}",
            }
        )
    show("On fresh draws: the worst false-alarm rates at any number of repeats, and the mean power", rows)


def main():
    rng = np.random.default_rng(0)
    development = list(dip_truth.lcdb_noise(lcdb(), held_out=False))
    derived = search(Trial(lcdb_cases(development, N_DRAWS, rng)))
    shipped = values_of(SHIPPED)
    show(
        f"Constants from {sum(len(truth) for truth, _ in development):,} development curves",
        [
            {"constant": name, "shipped": f"{shipped[name]:.3g}", "derived": f"{value:.3g}"}
            for name, value in values_of(derived).items()
        ],
    )
    fresh, simulated = Trial(lcdb_cases(development, N_DRAWS, rng)), Trial(simulated_flat_cases(rng))
    compare({"shipped": SHIPPED, "derived": derived}, fresh, simulated)


if __name__ == "__main__":
    main()
