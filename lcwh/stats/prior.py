"""How real curves continue: small networks that `benchmarks/advice/train.py` trains.

For each horizon they give quantiles of two things: the score, measured from the last mean, and the gain, measured
from the curve's true level at its last size. The noise in that mean is in the first and not in the second.
"""

from functools import cache
from pathlib import Path

import numpy as np

from lcwh.stats.batch import FloatArray
from lcwh.stats.verdicts import FORECAST_DOUBLINGS

WEIGHTS = Path(__file__).with_name("prior.npz")
# In doublings of the largest size.
HORIZONS = np.array([0, 0.5, 1, 1.5, 2, 2.5, np.log2(10), 4, 5, 7, FORECAST_DOUBLINGS])
QUANTILES = np.array([0.01, 0.05, 0.12, 0.22, 0.35, 0.5, 0.65, 0.78, 0.88, 0.95, 0.99])
LOW, MIDDLE, HIGH = 1, 5, 9
OUTPUT_SHAPE = (2, len(HORIZONS), len(QUANTILES))

Layers = list[tuple[FloatArray, FloatArray]]


def _output(layers: Layers, values: FloatArray) -> FloatArray:
    for weights, biases in layers[:-1]:
        # x · sigmoid(x), by way of tanh, which is several times faster and cannot overflow.
        halves = values @ weights
        halves += biases
        halves /= 2
        values = np.tanh(halves)
        values += 1
        values *= halves
    return values @ layers[-1][0] + layers[-1][1]


def quantiles(networks: list[Layers], features: FloatArray, widening: FloatArray) -> FloatArray:
    """[curve, score or gain, horizon, quantile], in the unit that `describe` gives."""
    outputs = np.mean([_output(layers, features) for layers in networks], axis=0)
    ordered = np.sinh(np.sort(outputs.reshape(len(features), *OUTPUT_SHAPE), axis=-1).clip(-8, 8))
    middle = ordered[..., MIDDLE, None]
    return middle + widening[:, :, None] * (ordered - middle)


@cache
def _trained() -> tuple[list[Layers], FloatArray]:
    with np.load(WEIGHTS) as file:
        stacks = [[file[f"{kind}{depth}"].astype(float) for kind in "wb"] for depth in range(int(file["depth"]))]
        networks = [[(w[member], b[member]) for w, b in stacks] for member in range(len(stacks[0][0]))]
        return networks, file["widening"]


def predict(features: FloatArray) -> FloatArray:
    networks, widening = _trained()
    return quantiles(networks, features, widening)
