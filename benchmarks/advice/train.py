"""Rebuilds lcwh/stats/prior.npz. Run: python -m benchmarks.advice.train EXPLORER_FOLDER

It needs the extra `train`. EXPLORER_FOLDER holds LCDB 1.1's meta.json and er/<OpenML id>.json.
"""

import argparse
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import torch

from benchmarks.advice import examples, studies
from benchmarks.lcdb_data import DEVELOPMENT_FOLDS, is_held_out_of_lcdb11, training_fold
from lcwh.stats import prior

N_NETWORKS, WIDTHS, N_STEPS, BATCH = 4, (160, 128, 128), 14_000, 512
# Pilots drawn from each study.
N_PILOTS = {"accuracy": 160, "auc": 30, "f1": 30, "logloss": 36, "lcdb11": 280, "regression": 70}
N_SIMULATED = {examples.power_laws: 300, examples.guesses: 70, examples.declines: 40}
NO_FOLD, SIBLING_SHARE, BLUR = -1, 0.5, 0.4
TENFOLD = np.searchsorted(prior.HORIZONS, np.log2(10))


def _pilots(study, count, means_only, shares, rng):
    if study.dataset.isdigit() and is_held_out_of_lcdb11(study.dataset):
        return []
    variants = (examples.sibling(study, rng) if rng.random() < SIBLING_SHARE else study for _ in range(count))
    pilots = (examples.pilot(variant, rng, means_only, shares) for variant in variants)
    return [(pilot, training_fold(study.dataset)) for pilot in pilots if pilot]


def training_set(explorer, rng):
    """The examples, and each one's fold, which follows from its dataset."""
    drawn = []
    for study in chain(studies.lcdb_studies(), studies.regression_studies()):
        drawn += _pilots(study, N_PILOTS.get(study.metric, N_PILOTS["regression"]), 0.1, 1, rng)
    for study in studies.lcdb11_studies(explorer, bool):
        # LCDB 1.0 has the other learners too, and with their real repeats.
        shares = np.where(np.isin(study.learners, studies.NEW_LEARNERS), 1, 0.4)
        drawn += _pilots(study, N_PILOTS["lcdb11"], 0.5, shares, rng)
    drawn += [(simulate(rng), NO_FOLD) for simulate, count in N_SIMULATED.items() for _ in range(count)]
    pilots, folds = zip(*drawn, strict=True)
    joined = examples.Examples(*map(np.concatenate, zip(*pilots, strict=True)))
    return joined, np.repeat(folds, [len(pilot.units) for pilot in pilots])


def train(data, rows, seed):
    """One network, by AdamW on the pinball loss. Gives its layers as arrays."""
    torch.manual_seed(seed)
    shape = [data.features.shape[1], *WIDTHS, np.prod(prior.OUTPUT_SHAPE)]
    layers = [torch.nn.Linear(m, n) for m, n in pairwise(shape)]
    network = torch.nn.Sequential(*chain.from_iterable((layer, torch.nn.SiLU()) for layer in layers[:-1]), layers[-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, N_STEPS, pct_start=0.03, anneal_strategy="linear")
    levels, rng = torch.tensor(prior.QUANTILES, dtype=torch.float32), np.random.default_rng(seed)
    for _ in range(N_STEPS):
        batch = rng.choice(rows, BATCH)
        features, targets, units = (torch.from_numpy(part[batch]) for part in data)
        # Blurring all but the flags keeps the network from recognising single datasets.
        blurred = features + BLUR * torch.randn_like(features) * ((features != 0) & (features != 1))
        outputs = network(blurred).view(BATCH, *prior.OUTPUT_SHAPE)
        misses = targets.nan_to_num()[..., None] - outputs
        weights = targets.isfinite()[..., None] * stakes(outputs.detach(), units)[:, None, None, None]
        optimiser.zero_grad()
        ((weights * (levels - (misses < 0).float()) * misses).sum() / BATCH).backward()
        optimiser.step()
        schedule.step()
    return [(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in layers]


def stakes(outputs, units):
    """Errors count in the score's own unit, so a curve weighs more the wider its own range of gains at ten times.

    That range follows from the features alone, so the weights bias no quantile.
    """
    gains = outputs[:, 1, TENFOLD].clamp(-8, 8).sinh() * units[:, None]
    return ((gains[:, prior.HIGH - 1] - gains[:, prior.LOW + 1]).abs() / 5).clamp(0.1, 4) ** 0.85


def needed_widening(layers, rows, data):
    """[example, score or gain, horizon]: by how much each 90% range would have to grow to hold the truth."""
    found = prior.quantiles([layers], data.features[rows], np.ones(prior.OUTPUT_SHAPE[:2]))
    low, middle, high = (found[..., level] for level in (prior.LOW, prior.MIDDLE, prior.HIGH))
    miss = np.sinh(data.targets[rows]) - middle
    return np.abs(miss) / np.maximum(np.where(miss > 0, high - middle, middle - low), 1e-9)


def widening_for(networks, left_out, data):
    """[score or gain, horizon]. Each network's ranges are judged on the datasets that it has not seen."""
    needed = np.concatenate([needed_widening(*pair, data) for pair in zip(networks, left_out, strict=True)])
    widening = np.nanquantile(needed, 0.9, axis=0)
    # The gain at horizon 0 is none, and few curves reach the far horizons.
    widening[1, 0] = 1
    return np.maximum.accumulate(widening, axis=1)


def save(networks, widening):
    stacks = {
        f"{kind}{depth}": np.array([layers[depth][index] for layers in networks], dtype=np.float16)
        for depth in range(len(networks[0]))
        for index, kind in enumerate("wb")
    }
    np.savez(prior.WEIGHTS, depth=len(networks[0]), widening=widening, **stacks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("explorer", type=Path)
    parser.add_argument("--develop", action="store_true", help="also leave out the datasets to choose designs on")
    options = parser.parse_args()
    data, folds = training_set(options.explorer, np.random.default_rng(0))
    torch.set_flush_denormal(True)
    left_out = [np.isin(folds, DEVELOPMENT_FOLDS if options.develop else member) for member in range(N_NETWORKS)]
    networks = [train(data, np.flatnonzero(~unseen), member) for member, unseen in enumerate(left_out)]
    widening = widening_for(networks, left_out, data)
    save(networks, widening)
    print(
        f"Trained on {len(folds):,} examples. The ranges of scores and gains at ten times are widened by"
        f" {widening[:, TENFOLD].round(3)}."
    )


if __name__ == "__main__":
    main()
