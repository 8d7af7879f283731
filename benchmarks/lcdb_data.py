"""LCDB as arrays, and its split into datasets to develop on and datasets to report on."""

import hashlib

import numpy as np

from benchmarks.advice.cache import warehouse_path
from lcwh import Warehouse
from lcwh.stats.batch import RaggedCurves

DEVELOPMENT_FOLDS = (0, 1)


def lcdb():
    """A warehouse with LCDB, kept between runs."""
    warehouse = Warehouse(warehouse_path("lcdb"))
    warehouse.ingest("lcdb", analyses="monotonicity")
    return warehouse


def fold_of(dataset, n_folds):
    return hashlib.sha256(str(dataset).encode()).digest()[0] % n_folds


def is_held_out(dataset):
    """The datasets that the forecaster never trains on: a quarter, and those of the LCDB 1.1 sample."""
    return fold_of(dataset, 4) == 0 or str(dataset) in ("3", "61", "1590")


def is_held_out_of_lcdb11(dataset):
    """A further eighth, since the files of LCDB 1.1 that are at hand may hold none of the quarter."""
    return is_held_out(dataset) or fold_of(f"lcdb11 {dataset}", 8) == 0


def training_fold(dataset):
    return fold_of(f"member {dataset}", 8)


def is_for_development(dataset):
    """Designs are chosen on these, with networks that were trained without them."""
    return training_fold(dataset) in DEVELOPMENT_FOLDS and not is_held_out_of_lcdb11(dataset)


def ragged(curves, column="scores"):
    """From a data frame with lists of sizes and scores."""
    owners = np.repeat(np.arange(len(curves)), [len(sizes) for sizes in curves["sizes"]])
    return RaggedCurves(
        np.concatenate(list(curves["sizes"])), np.concatenate(list(curves[column])), owners, len(curves)
    )
