"""Numbers in the names of runs, and score columns whose names or cells could mislead."""

import pytest

from lcwh import LcwhError
from tests.ingest.support import brief

LOG = "epoch,val_acc\n0,0.25\n1,0.5\n2,0.125\n"


def runs(path, sizes, others=(1, 2)):
    return {f"{path.format(size, other)}/log.csv": LOG for size in sizes for other in others}


@pytest.mark.parametrize(
    ("path", "written", "sizes", "options"),
    [
        ("n_{}_seed{}", ["500", "2_500", "1_000_000"], [500, 2500, 1e6], {}),
        ("n_{}_{}", ["1_024", "2_048"], [1024, 2048], {}),
        ("{}_samples_seed{}", ["1_000", "20_000"], [1000, 20000], {}),
        ("n={},seed={}", ["500", "1,000", "10,000"], [500, 1000, 10000], {}),
        ("frac_{}_seed{}", ["0_05", "0_5", "1_0"], [0.05, 0.5, 1], {}),
        ("frac_{}_{}", ["0_125", "0_5"], [0.125, 0.5], {}),
        ("frac-{}-seed{}", ["0-1", "0-25", "1"], [0.1, 0.25, 1], {}),
        ("frac{}_seed{}", ["0p05", "0p5", "1p0"], [0.05, 0.5, 1], {}),
        ("n{}_seed{}", ["500", "2p5k"], [500, 2500], {}),
        ("trainSize{}Seed{}", [25, 50], [25, 50], {}),
        ("n{}seed{}", [25, 50], [25, 50], {}),
        ("budget_{}/seed{}", ["1_000", "2_000"], [1000, 2000], {"size": "budget"}),
        ("part_{}/seed{}", ["0_25", "0_5", "1_0"], [0.25, 0.5, 1], {"size": "file"}),
        ("vgg16_budget{}/seed{}", [25, 50], [25, 50], {"size": "file"}),
    ],
)
def test_a_size_is_read_whole(load, folder, path, written, sizes, options):
    curves = load(folder(runs(path, written)), **options)
    assert brief(curves, "sizes", "repeat_counts") == [(sizes, [2] * len(sizes))]


@pytest.mark.parametrize(
    ("path", "sizes", "repeats"),
    [
        ("n{}_{}", [25, 50], ["000", "001"]),
        ("n{}_{}", [25, 50], ["042", "123"]),
        ("n{}_{}", [0, 8], [1, 2]),
        ("shots{}_{}", [0, 1], [1, 2]),
        ("seed_{1}_{0}_pct", [25, 50], [0, 1]),
        ("n{}_samples_{}", [25, 50], [1, 2]),
    ],
)
def test_a_repeat_is_no_part_of_the_size(load, folder, path, sizes, repeats):
    assert {tuple(curve["sizes"]) for curve in load(folder(runs(path, sizes, repeats)))} == {tuple(sizes)}


def test_a_second_setting_is_not_the_sizes_decimals(load, folder):
    assert all(size == int(size) for curve in load(folder(runs("n{}p{}", [25, 50]))) for size in curve["sizes"])


@pytest.mark.parametrize(
    ("path", "others"),
    [
        ("mask_ratio_{1}_n_{0}", [0.25, 0.75]),
        ("keep_ratio{1}_{0}samples", [0.25, 0.75]),
        ("keep_ratio={1}/subset_{0}", [0.25, 0.75]),
        ("lora_n{1}_train_size_{0}", [4, 8]),
        ("n{1}/n_train_{0}", [4, 8]),
        ("filter_size={1}/train_size={0}", [3, 5]),
    ],
)
def test_the_surer_of_two_words_gives_the_size(load, folder, path, others):
    assert brief(load(folder(runs(path, [25, 50, 100], others))), "sizes") == [([25, 50, 100],)] * 2


def test_two_equally_likely_sizes_are_asked_about_and_either_answer_works(load, folder):
    given = folder(runs("n{1}_{0}samples", [25, 50], [4, 8]))
    with pytest.raises(LcwhError, match=r'`size="n"` or `size="samples"`'):
        load(given)
    assert brief(load(given, size="n"), "sizes") == [([4, 8],)] * 2
    assert brief(load(given, size="samples"), "sizes") == [([25, 50],)] * 2


@pytest.mark.parametrize("name", ["accuracy_drop", "drop in AUC (%)", "val_loss_decrease", "error_reduction"])
@pytest.mark.parametrize("higher", [True, False])
def test_a_change_in_a_metric_has_no_known_direction(load, name, higher):
    text = f"n,{name}\n10,0.5\n20,0.25\n"
    with pytest.raises(LcwhError, match=r"direction of .* is unknown"):
        load(text, score=name)
    assert brief(load(text, score=name, higher_is_better=higher), "higher_is_better") == [(higher,)]


@pytest.mark.parametrize("name", ["drop_f1", "accuracy_with_drop", "acc_no_drop"])
def test_a_drop_that_is_no_change_keeps_the_direction(load, name):
    assert brief(load(f"n,{name}\n10,0.25\n20,0.5\n"), "higher_is_better") == [(True,)]


def test_percentages_with_and_without_their_sign_are_refused(load):
    with pytest.raises(LcwhError, match=r'line 3: "75" .* lacks the percent sign'):
        load("n,acc\n10,50%\n20,75\n")
    assert brief(load("n,acc\n10,50%\n20,0.75\n40,inf\n"), "scores") == [([0.5, 0.75],)]
    long = "n,metric,value\n10,acc,50%\n10,loss,3\n20,loss,2\n20,acc,75"
    with pytest.raises(LcwhError, match=r'line 5: "75" .* lacks the percent sign'):
        load(long)
    assert sorted(brief(load(long + "%"), "scores")) == [([0.5, 0.75],), ([3, 2],)]
