"""Numbers as they are printed."""

import re
from decimal import Decimal

import numpy as np
import pytest

import lcwh
from lcwh.diagnosis import figures, names
from lcwh.diagnosis.figures import Precision
from tests.support import long_table

NUMBER = r"(-?\d[\d,]*(?:\.\d+)?)"


@pytest.mark.parametrize(
    ("numbers", "printed"),
    [
        ((41_030.2, 40_800.4, 41_292.1), "41,000 (40,800 to 41,300)"),
        ((0.8651, 0.8449, 0.8823), "0.865 (0.845 to 0.882)"),
        ((0.7641, 0.5412, 0.9231), "0.76 (0.54 to 0.92)"),
        ((-0.00004, -0.0021, 0.0032), "0.000 (-0.002 to 0.003)"),
        ((3.21e-6, 2.1e-6, 4.4e-6), "0.0000032 (0.0000021 to 0.0000044)"),
        ((0.5, 0.5, 0.5), "0.500 (0.500 to 0.500)"),
    ],
)
def test_a_range_sets_the_last_digit(numbers, printed):
    assert Precision.of_range(*numbers[1:]).with_range(*numbers) == printed


def test_no_exponents_and_no_false_zeros():
    assert [figures.amount(value) for value in (1132.4, 0.0000456, 99.7)] == ["1,100", "0.000046", "100"]
    assert [figures.trimmed(value) for value in (1200.0, 0.88, 0.00001, 0)] == ["1,200", "0.88", "0.00001", "0"]
    assert [figures.share(value) for value in (0, 0.001, 0.999, 1)] == ["0%", "<1%", ">99%", "100%"]


@pytest.mark.parametrize("scale", [1e-5, 1, 41_000])
def test_printed_gains_and_leads_add_up(scale):
    rng, sizes = np.random.default_rng(0), 16 * 2 ** np.arange(6)
    losses = {f"m{i}": rng.uniform(0.5, 1) + 4 * sizes[:, None] ** -0.5 + rng.normal(0, 0.01, (6, 5)) for i in range(8)}
    table = long_table({name: scale * loss for name, loss in losses.items()}).rename(columns={"score": "mse"})
    for curve in lcwh.diagnose(table):
        said = " ".join(curve["sentences"])

        def read(pattern, said=said):
            return [Decimal(text.replace(",", "")) for text in re.search(pattern.replace("#", NUMBER), said).groups()]

        (today,) = read("to # at size 512")
        expected, gain = read(r"At 10× \(5,120\), expect #, (?:which is )?# better")
        leader, second, lead = read(r"scores # against # for m\d, a lead of #")
        assert (today - gain, second - lead) == (expected, leader)
        assert not re.search(r"\de[+-]\d", said)


@pytest.mark.parametrize(
    ("name", "shown"), [("mfeat", "mfeat (12)"), ("mfeat (12)", "mfeat (12)"), ("12", "12"), ("c_12", "c_12 (12)")]
)
def test_a_datasets_id_is_given_once(name, shown):
    assert names.dataset("12", name) == shown
