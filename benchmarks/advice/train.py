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

N_NETWORKS, WIDTHS, N_STEPS, BATCH = 4, (192, 160), 12_000, 512
# Pilots drawn from each study.
N_PILOTS = {"accuracy": 130, "auc": 30, "f1": 30, "logloss": 36, "lcdb11": 110, "regression": 70}
N_SIMULATED = {examples.power_laws: 300, examples.guesses: 50}
NO_FOLD = -1


def training_set(explorer, rng):
    """The examples, and each one's fold, which follows from its dataset."""
    counted = chain(
        ((study, N_PILOTS[study.metric], 0.1) for study in studies.lcdb_studies()),
        ((study, N_PILOTS["lcdb11"], 0.5) for study in studies.lcdb11_studies(explorer, bool)),
        ((study, N_PILOTS["regression"], 0.1) for study in studies.regression_studies()),
    )
    drawn = [
        (pilot, training_fold(study.dataset))
        for study, n_pilots, means_only in counted
        if not (study.dataset.isdigit() and is_held_out_of_lcdb11(study.dataset))
        for _ in range(n_pilots)
        if (pilot := examples.pilot(study, rng, means_only))
    ]
    drawn += [(simulate(rng), NO_FOLD) for simulate, count in N_SIMULATED.items() for _ in range(count)]
    pilots, folds = zip(*drawn, strict=True)
    joined = examples.Examples(*map(np.concatenate, zip(*pilots, strict=True)))
    return joined, np.repeat(folds, [len(pilot.weights) for pilot in pilots])


def train(data, rows, seed, widths=WIDTHS, n_steps=N_STEPS, decay=0.1):
    """One network, by AdamW on the pinball loss. Gives its layers as arrays."""
    torch.manual_seed(seed)
    shape = [data.features.shape[1], *widths, np.prod(prior.OUTPUT_SHAPE)]
    layers = [torch.nn.Linear(m, n) for m, n in pairwise(shape)]
    network = torch.nn.Sequential(*chain.from_iterable((layer, torch.nn.ReLU()) for layer in layers[:-1]), layers[-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, n_steps, pct_start=0.03, anneal_strategy="linear")
    levels, rng = torch.tensor(prior.QUANTILES, dtype=torch.float32), np.random.default_rng(seed)
    for _ in range(n_steps):
        batch = rng.choice(rows, BATCH)
        targets = data.targets[batch][..., None]
        weights = torch.from_numpy(np.isfinite(targets) * data.weights[batch, None, None, None])
        outputs = network(torch.from_numpy(data.features[batch])).view(BATCH, *prior.OUTPUT_SHAPE)
        misses = torch.from_numpy(np.nan_to_num(targets)) - outputs
        slopes = weights * (levels - (misses < 0).float())
        optimiser.zero_grad()
        ((slopes * misses).sum() / BATCH).backward()
        optimiser.step()
        schedule.step()
    return [(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in layers]


def needed_widening(layers, rows, data):
    """[example, score or gain, horizon]: by how much each 90% range would have to grow to hold the truth."""
    found = prior.quantiles([layers], data.features[rows], np.ones(2))
    low, middle, high = (found[..., level] for level in (prior.LOW, prior.MIDDLE, prior.HIGH))
    miss = np.sinh(data.targets[rows]) - middle
    return np.abs(miss) / np.maximum(np.where(miss > 0, high - middle, middle - low), 1e-9)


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
    # Each network's ranges are judged on the datasets that it has not seen, from twice to ten times the size.
    needed = np.concatenate([needed_widening(*pair, data) for pair in zip(networks, left_out, strict=True)])
    widening = np.nanquantile(needed[:, :, 2:7], 0.9, axis=(0, 2))
    save(networks, widening)
    print(f"Trained on {len(folds):,} examples. The ranges of scores and gains are widened by {widening.round(3)}.")


if __name__ == "__main__":
    main()
