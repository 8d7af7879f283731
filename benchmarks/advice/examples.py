"""The forecaster's training examples: pilots as anyone might have measured them, with what followed."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from benchmarks.advice.studies import LAYOUTS, layout, mean_of
from lcwh.metrics import METRICS
from lcwh.stats import kinds, prior
from lcwh.stats.batch import CurveBatch, interpolate
from lcwh.stats.evidence import Evidence, recent_gains
from lcwh.stats.features import LARGEST_KNOWN_SIZE, describe
from lcwh.stats.scales import Bounds, Scale

# The databases run these on any data as it comes. Few people who measure a curve of their own would.
ERRATIC = re.compile(
    "(?i)sigmoid|poly|perceptron|passive|sgd|bernoulli|multinomial|complement|q(uadratic|da)|tabnet|dummy"
)


class Examples(NamedTuple):
    features: np.ndarray
    # [example, score or gain, horizon], with NaN beyond the end of the curve
    targets: np.ndarray
    # How many negligible gains one unit of the gain's target is
    units: np.ndarray


def examples_of(evidence, truths):
    """`truths` is [curve, horizon], oriented."""
    scale = Scale.of(evidence.curves, evidence.bounds)
    features, unit = describe(evidence, scale)
    changes = scale.apply(evidence.curves.scores[:, -1:]) - scale.apply(truths)
    gains = (truths - truths[:, :1]) / scale.step
    targets = np.arcsinh(np.stack([changes, gains], axis=1) / unit[:, :, None]).clip(-8, 8)
    parts = features, targets, (unit * scale.step)[:, 0] / scale.negligible_gains
    return Examples(*(part.astype(np.float32) for part in parts))


def _any_layout(sizes, last, is_summary, rng):
    if is_summary and rng.random() < 0.5:
        return np.arange(last + 1)
    if rng.random() < 0.6:
        return layout(sizes, last, rng.choice(LAYOUTS, p=[0.24, 0.2, 0.24, 0.32]))
    if rng.random() < 0.4:
        # People also pick a few round sizes, far apart.
        wanted = sizes[last] / np.cumprod([1, *rng.choice([2, 2.5, 3, 4, 5], rng.integers(3, 6))])
        return np.unique(np.abs(np.log(sizes[:, None] / wanted)).argmin(axis=0))
    kept = np.arange(last, rng.integers(max(last - 3, 1)) - 1, -rng.choice([1, 1, 2, 3, 4]))[::-1]
    return kept[(rng.random(len(kept)) < rng.choice([1, 1, 0.6])) | (kept == last)]


def _with_small_held_out_set(valid, study, size, rng):
    """As where a fifth of a small sample is held out: noisier repeats, and noise that more repeats leave in."""
    level = np.nan_to_num(mean_of(valid))[:, :, None]
    is_share = METRICS[study.metric].highest == 1 and METRICS[study.metric].lowest == 0
    per_row = np.sqrt(np.abs(level * (1 - level))) if is_share else np.abs(level - (study.metric == "r2")).clip(0, 3)
    noise = 0.7 * rng.normal(size=valid.shape) + 0.7 * rng.normal(size=valid.shape[2])
    return valid + per_row / np.sqrt(size / 4) * (noise + 0.2 * rng.normal(size=level.shape))


def sibling(study, rng):
    """The study as it might be on a somewhat easier or harder dataset, since the real ones are few."""
    perfect, factor = METRICS[study.metric].highest or 0, 2 ** rng.normal(0, 0.25)
    if METRICS[study.metric].lowest == 0 and perfect:
        # Shares must stay shares, and the errors of a learner that guesses cannot grow.
        factor = min(factor, 0.95 / max(1 - np.nanmin(study.truth), 0.5), 1.25)
    moved = {name: perfect + factor * (getattr(study, name) - perfect) for name in ("train", "valid", "truth")}
    return replace(study, sizes=study.sizes * 2 ** rng.normal(0, 0.2), **moved)


def _rivals_of(curves, rng):
    """Each learner meets no rival, a few or all."""
    n_curves = len(curves)
    share = rng.choice([0, 0.12, 0.3, 1], (n_curves, 1), p=[0.4, 0.15, 0.2, 0.25])
    is_rival = (rng.random((n_curves, n_curves)) < share) & ~np.eye(n_curves, dtype=bool)
    n_rivals, rows, summary = is_rival.sum(axis=1), np.arange(n_curves), []
    for values in (curves.scores[:, -1], recent_gains(curves)):
        ordered = np.sort(np.where(is_rival, values, np.nan), axis=1)
        summary += [
            ordered[rows, n_rivals - 1],
            (ordered[rows, (n_rivals - 1) // 2] + ordered[rows, n_rivals // 2]) / 2,
        ]
    return np.transpose(summary)


def pilot(study, rng, means_only, shares):
    """One random cut through all the learners of a study, with a random part of the evidence withheld.

    `means_only` is how often the repeats are withheld, and `shares` how often each learner takes part.
    """
    if len(study.sizes) < 6:
        return None
    # Most pilots have over a hundred rows, and most is learned from those that were followed to ten times their size.
    is_followed, ends = 10 * study.sizes <= study.sizes[-1], np.arange(3, len(study.sizes) - 1)
    odds = ((1 + is_followed) * (1 + 2 * (study.sizes > 100)))[ends]
    last = rng.choice(ends, p=odds / odds.sum())
    is_summary, n_held = rng.random() < means_only, study.valid.shape[2]
    kept = _any_layout(study.sizes, last, is_summary, rng)
    repeats = rng.permutation(n_held)[: n_held if is_summary else rng.choice([1, 1, 2, 3, 3, 5, 5, 10, 25, 25])]
    train, valid = (scores[:, kept][:, :, repeats].astype(float) for scores in (study.train, study.valid))
    is_of_one_sample = not is_summary and len(repeats) > 1 and study.sizes[last] > 60 and rng.random() < 0.25
    if is_of_one_sample:
        valid = _with_small_held_out_set(valid, study, study.sizes[last], rng)
    truths = study.truth_at(study.sizes[last] * 2**prior.HORIZONS)
    rows = np.isfinite(mean_of(valid)).all(axis=1) & np.isfinite(truths[:, 1]) & (rng.random(len(valid)) < shares)
    if is_of_one_sample:
        rows &= np.array([not ERRATIC.search(name) for name in study.learners]) | (rng.random(len(rows)) < 0.2)
    if len(kept) < 4 or not rows.any():
        return None
    metric, n_rows = METRICS[study.metric], rows.sum()
    sign, low, high = (1 if metric.higher_is_better else -1), metric.lowest, metric.highest
    valid = valid[rows].clip(low, high)
    means, counts = mean_of(valid), np.isfinite(valid).sum(axis=2).astype(float)
    with np.errstate(invalid="ignore"):
        spreads = np.sqrt(np.nansum((valid - means[..., None]) ** 2, axis=2) / (counts - 1))

    def sometimes(share):
        return rng.random((n_rows, 1)) < share

    is_bare = sometimes(0.1)
    is_nameless = is_bare | sometimes(0.25)
    # Sizes may be fractions. A learner without a name may need many times the data that these need.
    stretch = np.where(is_nameless & sometimes(0.3), 2 ** rng.uniform(0, 5, (n_rows, 1)), 1)
    sizes = study.sizes[kept] * np.where(sometimes(0.07), 1e-9, stretch)
    curves = CurveBatch(sizes, sign * means, np.full(n_rows, len(kept)))
    ends = np.sort(sign * np.array([-np.inf if low is None else low, np.inf if high is None else high]))
    # Users often know less of the metric's range than its name would tell.
    is_open = rng.choice(3, n_rows, p=[0.88, 0.06, 0.06])
    bounds = Bounds(np.where(is_open > 0, -np.inf, ends[0]), np.where(is_open > 1, np.inf, ends[1]))
    # A share whose lower end is open would pass for R², so those become losses.
    shift = np.where((is_open == 1) & (ends[1] > 0), ends[1], 0)[:, None]
    no_spread = is_bare | sometimes(0.8 if is_summary else 0.03)
    rivals = _rivals_of(curves, rng) - shift * [1, 1, 0, 0]
    evidence = Evidence(
        replace(curves, scores=curves.scores - shift),
        replace(bounds, best=bounds.best - shift[:, 0]),
        np.where(no_spread, np.nan, spreads),
        # A file of means cannot be told from a single run.
        np.where(no_spread, np.where(is_bare | sometimes(0.5), np.nan, 1), counts),
        np.where(is_bare | sometimes(0.22), np.nan, sign * mean_of(train[rows]) - shift),
        np.where(is_nameless, kinds.UNKNOWN, [[kinds.learner_kind(n)] for n in study.learners[rows]])[:, 0],
        np.where(is_bare | sometimes(0.15), kinds.UNKNOWN, kinds.metric_kind(study.metric))[:, 0],
        np.where(is_bare, np.nan, rivals),
        np.where(is_of_one_sample & ~sometimes(0.15)[:, 0], 0.25, np.nan),
        np.zeros(n_rows, dtype=bool),
    )
    return examples_of(evidence, sign * truths[rows] - shift)


def _simulated(sizes, scores, truth, bounds, rng, rivals=None):
    """Curves of means, each cut at random. Some come with the spread of their repeats."""
    seen = rng.integers(4, sizes.shape[1], len(sizes))
    evidence = Evidence.of_means(CurveBatch.of(sizes, scores), bounds).first_points(seen)
    count, noise = rng.choice([np.nan, 1, 1, 3, 5, 10]), (scores - truth).std(axis=1, keepdims=True)
    # Otherwise a missing name would be the sign of a simulated curve.
    names = [kinds.UNKNOWN, kinds.metric_kind("logloss")], [kinds.UNKNOWN, kinds.metric_kind("accuracy")]
    evidence = replace(
        evidence,
        counts=np.full_like(evidence.counts, count),
        spreads=np.broadcast_to(noise * np.sqrt(count) if count > 1 else np.nan, evidence.counts.shape),
        rivals=evidence.rivals if rivals is None else rivals,
        metric_kinds=np.where(np.isfinite(bounds.worst), *(rng.choice(pair, len(sizes)) for pair in names[::-1])),
    )
    ahead = np.log2(sizes / evidence.curves.sizes[:, -1:])
    truths = np.where(ahead[:, -1:] >= prior.HORIZONS, interpolate(prior.HORIZONS, ahead, truth), np.nan)
    return examples_of(evidence, truths)


def power_laws(rng, count=300):
    """The databases have no long, smooth curves, which is what scaling studies measure."""
    n_points, span = rng.choice([8, 10, 16, 30, 60, 120]), rng.uniform(4, 16)
    growth = np.geomspace(1, 2**span, n_points) if rng.random() < 0.6 else np.linspace(1, 2**span, n_points)
    power, floor, shift = (rng.uniform(*ends, (count, 1)) for ends in ((0.1, 1), (-5, 0.5), (-3, 3)))
    losses = np.exp(floor) * (rng.random((count, 1)) < 0.85) + (growth + 2**shift) ** -power
    # Real scaling laws break: many level off sooner than their past suggests.
    limit = np.take_along_axis(losses, rng.integers(n_points // 3, n_points, (count, 1)), axis=1)
    sharpness = 2 ** rng.uniform(2, 6, (count, 1))
    broken = np.exp(np.logaddexp(sharpness * np.log(losses), sharpness * np.log(limit)) / sharpness)
    losses = np.where(rng.random((count, 1)) < 0.5, broken, losses)
    noise = lfilter([1], [1, -rng.uniform(0, 0.8)], rng.normal(size=losses.shape))
    noisy = losses * np.exp(noise * np.exp(rng.uniform(-7.5, -3.8, (count, 1))))
    sizes = growth * 2 ** rng.uniform(5, 28, (count, 1))
    is_share = (rng.random(count) < 0.25) & (sizes[:, -1] > LARGEST_KNOWN_SIZE)
    bounds = Bounds(np.where(is_share, -noisy.max(axis=1) * rng.uniform(1, 3, count), -np.inf), np.zeros(count))
    return _simulated(sizes, -noisy, -np.sqrt(losses * noisy), bounds, rng)


def guesses(rng, count=200):
    """Nor have they many learners that never learn, as a baseline or a broken pipeline does."""
    sizes = np.tile(16 * 2 ** (np.arange(rng.integers(8, 40)) / rng.choice([1, 2, 4, 8])), (count, 1))
    noise = rng.normal(size=sizes.shape) * np.exp(rng.uniform(-7, -3.7, (count, 1))) * (rng.random((count, 1)) < 0.8)
    level = np.broadcast_to(rng.uniform(0.05, 0.9, (count, 1)), sizes.shape)
    # Their rivals learn all the same.
    best, gain = rng.uniform(level[:, 0] - 0.05, 1), rng.uniform(0, 0.06, count)
    rivals = np.c_[best, best * rng.uniform(0.85, 1, count), gain, gain * rng.uniform(0.3, 1, count)]
    bounds = Bounds(np.zeros(count), np.ones(count))
    return _simulated(sizes, level + noise, level, bounds, rng, rivals if rng.random() < 0.5 else None)


def declines(rng, count=200):
    """Nor many that get worse from start to end, as when the added data is of another kind."""
    sizes = np.tile(2 ** (rng.uniform(4, 9) + np.arange(rng.integers(9, 18)) / rng.choice([1, 1, 2])), (count, 1))
    fallen = 1 - (sizes / sizes[:, :1]) ** -rng.uniform(0.1, 0.7, (count, 1))
    errors = rng.uniform(0.05, 0.5, (count, 1)) * (1 + rng.uniform(0.2, 0.9, (count, 1)) * fallen)
    noisy = errors * np.exp(rng.normal(size=sizes.shape) * np.exp(rng.uniform(-7, -4.3, (count, 1))))
    bounds = Bounds(np.where(rng.random(count) < 0.5, -1, -np.inf), np.zeros(count))
    return _simulated(sizes, -noisy, -errors, bounds, rng)
