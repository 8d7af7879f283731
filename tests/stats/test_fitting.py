import tracemalloc
import warnings
from contextlib import suppress

import numpy as np
import pytest
from scipy.optimize import curve_fit

from lcwh import Warehouse
from lcwh.stats import fitting
from lcwh.stats.batch import CurveBatch
from lcwh.stats.families import FAMILIES
from tests.support import long_table, reference

SIZES = 16 * 2 ** (np.arange(16) / 2)
TRUTHS = [
    ("lin2", (1e-4, 0.5)),
    ("log2", (-0.05, 0.3)),
    ("ilog2", (0.8, 0.95)),
    ("pow2", (-2, 0.4)),
    ("exp2", (0.7, 1e-3)),
    ("pow3", (0.9, 1.5, 0.5)),
    ("pow3", (0.1, -1.5, 0.5)),
    ("exp3", (-0.4, 0.005, 0.9)),
    ("expd3", (0.5, 0.005, 0.9)),
    ("expp3", (-0.5, 5, 1.9)),
    ("vap3", (-0.3, -5, 0.02)),
    ("logpower3", (0.9, 3, -0.8)),
    ("logistic", (0.9, 0.01, 50)),
    ("pow4", (0.9, 3, 0.6, 30)),
    ("pow4", (0.9, 0.5, 0.3, -14)),
    ("exp4", (0.1, -0.5, 0.9, 0.5)),
    ("wbl4", (0.1, 0.6, 0.9, 0.5)),
    ("wbl4", (20, -0.4, 0.5, -0.7)),
    ("mmf4", (0.3, 100, 0.9, 1.1)),
    ("mmf4", (1.2, -2, 0.9, 0.5)),
]
# The formulas as the literature gives them, and starts for the last score `y` and a size `n`.
RIVALS = {
    "pow2": (lambda x, a, b: -a / x**b, lambda y, n: (-y, -1 / n)),
    "exp2": (lambda x, a, b: a / np.exp(b * x), lambda y, n: (y, -0.01 / n)),
    "pow3": (lambda x, a, b, c: a - b / x**c, lambda y, n: (y, n**0.5 / 10, 0.5)),
    "exp3": (lambda x, a, b, c: c + a / np.exp(b * x), lambda y, n: (-0.2, 1 / n, y)),
    "vap3": (lambda x, a, b, c: np.exp(a + b / x) * x**c, lambda y, n: (np.log(y), -n / 100, 0)),
    "logpower3": (lambda x, a, b, c: a / (1 + np.exp(c * (np.log(x) - b))), lambda y, n: (y, np.log(n / 10), -1)),
    "logistic": (lambda x, a, b, c: a / (1 + np.exp(b * (c - x))), lambda y, n: (y, 1 / n, 0)),
    "pow4": (lambda x, a, b, c, d: a - b / (d + x) ** c, lambda y, n: (y, 1, 0.5, n)),
    "exp4": (lambda x, a, b, c, d: c - np.exp(b - a * x**d), lambda y, n: (n**-0.5, -1, y, 0.5)),
    "wbl4": (lambda x, a, b, c, d: c - b / np.exp(a * x**d), lambda y, n: (n**-0.5, 0.3, y, 0.5)),
    "mmf4": (lambda x, a, b, c, d: c + (a - c) * b / (b + x**d), lambda y, n: (y / 2, n, y, 1)),
}


def parameters_of(name, fitted):
    return [fitted[letter][:, None] for letter in "abcd"[: FAMILIES[name].n_parameters]]


def noisy_curves(n_points, n_curves=12):
    """Rising and falling power laws, from nearly exact to mostly noise."""
    random = np.random.default_rng(0)
    trends = random.uniform(-0.5, 0.5, (n_curves, 1)) * np.geomspace(1, 0.05, n_points)
    return 1 + trends + random.normal(size=trends.shape) * np.geomspace(1e-3, 0.1, n_curves)[:, None]


@pytest.mark.parametrize(("name", "truth"), TRUTHS)
def test_exact_curves_give_back_their_parameters(name, truth):
    fitted = fitting.fit(FAMILIES[name], CurveBatch.of(SIZES, FAMILIES[name].formula(SIZES, *truth)))
    assert np.ravel(parameters_of(name, fitted)) == pytest.approx(truth, rel=1e-4)
    assert fitted["status"][0] == "converged"


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize(("first", "last", "scale"), [(1e-4, 0.05, 1), (16, 5e3, 1e-9), (1e7, 1e11, 1e9)])
def test_parameters_reproduce_the_error_at_any_scale_without_a_pole(name, first, last, scale):
    family, sizes, scores = FAMILIES[name], np.geomspace(first, last, 12), scale * noisy_curves(12)
    fitted = fitting.fit(family, CurveBatch.of(sizes, scores))
    parameters = parameters_of(name, fitted)
    with np.errstate(over="ignore"):
        assert fitted["sse"] == pytest.approx(
            ((family.formula(sizes, *parameters) - scores) ** 2).sum(axis=1), rel=1e-6, abs=0
        )
        assert not np.isnan(family.formula(np.geomspace(first, 10 * last, 200), *parameters)).any()
    if name == "mmf4":
        assert ((fitted["b"] + first ** fitted["d"]) * np.sign(fitted["b"] + (10 * last) ** fitted["d"]) > 0).all()
    if name not in ("last1", "expp3"):
        assert (fitted["sse"] <= 1.001 * 12 * scores.var(axis=1)).all()


@pytest.mark.parametrize("name", FAMILIES)
def test_a_constant_curve_is_fitted_by_its_constant(name):
    fitted = fitting.fit(FAMILIES[name], CurveBatch.of(SIZES, np.full((3, len(SIZES)), [[0.7], [0.5], [0]])))
    assert fitted["sse"] == pytest.approx(0, abs=1e-10)


def test_an_optimum_at_infinity_is_at_bound():
    assert fitting.fit(FAMILIES["pow3"], CurveBatch.of(SIZES, 0.1 * np.log(SIZES)))["status"][0] == "at bound"


def test_ilog2_has_no_fit_across_its_pole():
    fitted = fitting.fit(FAMILIES["ilog2"], CurveBatch.of([0.1, 0.2, 0.4], [1, 2, 3]))
    assert fitted["status"][0] == "no fit at these sizes"


def test_a_long_curve_is_fitted_in_little_memory():
    sizes = np.arange(2.0, 100_002)
    tracemalloc.start()
    fitted = fitting.fit(FAMILIES["pow4"], CurveBatch.of(sizes, 0.9 - 3 * (sizes + 30) ** -0.6))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert fitted["d"][0] == pytest.approx(30)


@pytest.mark.parametrize(("sizes", "error"), [([1, 2, 4, 8, 16, 32], 24), ([1, 2, 4, 8, 16], 8)])
def test_extrapolation_sees_a_quarter_of_the_largest_size_or_all_but_the_last(sizes, error):
    fitted = fitting.fit_and_extrapolate(FAMILIES["last1"], CurveBatch.of(sizes, sizes))
    assert fitted["extrapolation_error"].tolist() == [error]


def test_the_true_family_ranks_first_and_short_curves_say_so(tmp_path):
    warehouse = Warehouse(tmp_path / "fits.duckdb")
    curves = {"long": 0.9 - 0.5 * np.exp(-0.005 * 16 * 2 ** np.arange(8)), "short": [0.5, 0.6, 0.65]}
    long_table(curves).to_csv(tmp_path / "mine.csv", index=False)
    warehouse.ingest(tmp_path / "mine.csv", analyses="fits")
    short = warehouse.query("from fitted_parameters where learner = 'short'")
    assert set(short["family"]) == set(FAMILIES)
    assert set(short["family"][short["status"] == "too few points"]) == {"pow4", "exp4", "wbl4", "mmf4"}
    for view in ("family_ranking", "learner_family_ranking"):
        for rank in ("fit_rank", "extrapolation_rank"):
            best = warehouse.query(f"from {view} where {rank} = 1")["family"]
            assert {"exp3", "expd3", "exp4", "wbl4"} >= set(best) != set()


def least_error_of_curve_fit(formula, start_at, sizes, scores):
    errors = []
    for size in np.geomspace(sizes[0], sizes[-1], 3):
        with warnings.catch_warnings(action="ignore"), suppress(RuntimeError):
            parameters, _ = curve_fit(formula, sizes, scores, start_at(scores[-1], size), ftol=1e-4, maxfev=1000)
            errors.append(((formula(sizes, *parameters) - scores) ** 2).sum())
    return np.nanmin([np.inf, *errors])


@pytest.mark.parametrize("name", RIVALS)
def test_lcdb_fits_are_as_good_as_curve_fit_from_several_starts(full, name):
    fits = full.query(
        f"""select sizes, scores, sse from fitted_parameters inner join curves using (curve_id)
        where curves.source = 'lcdb' and curves.is_primary and curves.n_points >= 8 and family = '{name}'
        order by md5(curves.dataset || curves.learner) limit 40"""
    )
    formula, start_at = RIVALS[name]
    theirs = np.array([least_error_of_curve_fit(formula, start_at, fit.sizes, fit.scores) for fit in fits.itertuples()])
    # Were curve_fit to fail everywhere, any fit would beat it.
    assert (theirs <= 2 * fits["sse"]).mean() >= 0.5
    assert (fits["sse"] <= 1.01 * theirs + 1e-18).mean() >= 0.95


def test_fits_come_within_a_percent_of_the_best_known(full):
    ours = full.query("from fitted_parameters where source = 'lcdb' and is_primary")
    both = reference("lcdb_best_known_fits.csv").merge(ours, on=["dataset", "learner", "family"])
    # On a constant curve, both errors are round-off.
    shares = (both["sse_y"] <= 1.01 * both["sse_x"] + 1e-18).groupby(both["family"]).mean()
    assert len(shares) == 11
    for name, share in shares.items():
        assert share >= (0.98 if FAMILIES[name].n_parameters < 4 else 0.95), name
