import json
import re
import subprocess
import sys

import numpy as np
import pytest

import lcwh
from tests.support import long_table

SIZES = 16 * 2 ** np.arange(8)
RISING = 0.95 - 1.5 * SIZES**-0.35


def noisy(means, seed=0):
    return np.array(means)[:, None] + np.random.default_rng(seed).normal(0, 0.002, (len(means), 5))


def words(curve):
    return " ".join(curve["sentences"])


def test_rising_flat_and_dipping_curves_are_told_apart():
    curves = {"rising": RISING, "flat": [0.8] * 8, "dipping": RISING - 0.2 * (SIZES == 128)}
    diagnosis = lcwh.diagnose(long_table({name: noisy(means) for name, means in curves.items()}))
    found = {curve["learner"]: curve for curve in diagnosis}
    assert found["rising"]["trend"] == "improving"
    assert found["flat"]["has_plateaued"]
    assert found["dipping"]["verdict"] == "dip"
    assert "real dip" in words(found["dipping"])


def test_the_range_for_a_target_holds_the_true_size():
    (curve,) = lcwh.diagnose(long_table({"a": noisy(RISING)}), target=0.95 - 1.5 * 4096**-0.35)
    assert curve["target"]["low"] < 4096 < (curve["target"]["high"] or np.inf)


@pytest.mark.parametrize(("target", "said"), [(0.5, "already reached"), (90, "outside the range")])
def test_targets_that_need_no_forecast(target, said):
    assert said in str(lcwh.diagnose(long_table({"a": RISING}), target=target))


def test_a_falling_loss_is_an_improvement():
    (curve,) = lcwh.diagnose(long_table({"a": noisy(1 - RISING)}), higher_is_better=False)
    assert curve["trend"] == "improving"
    assert "never gets worse" in words(curve)


def test_a_short_single_run_claims_nothing():
    (curve,) = lcwh.diagnose(long_table({"a": [0.5, 0.7, 0.6]}))
    assert (curve["verdict"], curve["has_plateaued"]) == ("untestable", None)
    assert "needs 4 sizes" in words(curve)


def test_training_scores_give_the_gap_and_get_no_advice():
    held_out, train = lcwh.diagnose((SIZES, noisy(RISING + 0.1), noisy(RISING)))
    assert held_out["gap"]["gap"] == pytest.approx(0.1)
    assert train["forecasts"] == []


def test_the_leader_is_named_at_each_size():
    first, _ = lcwh.diagnose(long_table({"late": noisy(RISING), "early": noisy([0.7] * 8)}))
    assert "early leads from size 16 to 128; late leads from size 256 to 2,048 (a real" in words(first)


def test_names_stay_text():
    diagnosis = lcwh.diagnose(long_table({"<b>{x}": RISING, "other": RISING - 0.1}))
    assert "<b>" not in diagnosis._repr_html_()
    assert "<b>{x}" in str(diagnosis)


def test_hundreds_of_curves_stay_readable():
    diagnosis = lcwh.diagnose(long_table({f"m{i}": RISING - i / 2000 for i in range(200)}))
    assert len(diagnosis) == 200
    assert len(str(diagnosis).splitlines()) < 250


def test_an_existing_warehouse_gives_the_same_words(small, small_file):
    assert str(small.diagnose("runs")) == str(lcwh.diagnose(small_file))


def test_the_command_prints_json_and_leaves_nothing(cli, small_file):
    curves = json.loads(cli("diagnose", small_file, "--format", "json", cwd=small_file.parent).stdout)
    assert {curve["learner"] for curve in curves} == {"rising", "dipping"}
    assert curves[0]["sizes"] == [16, 32, 64, 128, 256]
    assert list(small_file.parent.iterdir()) == [small_file]


def test_a_file_is_diagnosed_without_the_slow_imports(small_file):
    code = "import sys, lcwh; lcwh.diagnose(sys.argv[1]); assert not {'pandas', 'scipy.stats'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code, small_file], check=True)


def test_a_single_run_that_worsens_throughout_has_not_plateaued():
    (curve,) = lcwh.diagnose({"n": [100, 200, 400, 800], "loss": [0.61, 0.71, 0.76, 0.79]})
    assert (curve["trend"], curve["has_plateaued"]) == ("getting worse", False)


def test_a_recovery_that_stays_below_the_earlier_best_says_so():
    (curve,) = lcwh.diagnose(
        long_table({"a": noisy([0.8, 0.95, 0.1, 0.2, 0.3, 0.38, 0.45, 0.5, 0.54, 0.57, 0.6, 0.62])})
    )
    assert curve["trend"] == "improving"
    assert re.search(r"not forecast to regain the 0\.95\d? that it had at size 32", curve["sentences"][0])
