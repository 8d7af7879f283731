from dataclasses import replace
from xml.etree import ElementTree

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

import lcwh
from lcwh.errors import LcwhError
from lcwh.plotting.chart import Kind, marks_of
from lcwh.stats.verdicts import Trend
from tests.support import long_table


def legend(ax):
    return [text.get_text() for text in ax.figure.legends[0].get_texts()]


def test_a_curve_shows_its_mean_and_its_drop_on_a_log_axis(small):
    ax = small.plot(learner="dipping")
    assert list(ax.lines[0].get_ydata()) == pytest.approx([0.51, 0.805, 0.61, 0.865, 0.905])
    assert ax.get_xscale() == "log"
    assert {(span.get_x(), span.get_x() + span.get_width()) for span in ax.patches} == {(32, 64)}
    assert {"drop (heuristic)", "forecast, 90% interval"} <= set(legend(ax))


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_the_suffix_sets_the_format_and_matplotlib_is_left_as_it_was(small, tmp_path, suffix, start):
    before = mpl.rcParams.copy()
    small.plot(tmp_path / f"plot.{suffix}")
    assert (tmp_path / f"plot.{suffix}").read_bytes().startswith(start)
    assert dict.__eq__(mpl.rcParams, before)


def test_names_stay_text(warehouse, tmp_path):
    names = [r"$\frac$", "_hidden", "</script><img src=x onerror=alert(1)>", "随机森林"]
    warehouse.ingest(long_table({name: [0.5, 0.6, 0.7] for name in names}), source=r"$\bad$")
    warehouse.plot(tmp_path / "names.png")
    warehouse.plot(tmp_path / "names.svg")
    assert set(names) <= set(ElementTree.parse(tmp_path / "names.svg").getroot().itertext())


def test_a_single_point_without_analyses_plots(warehouse, tmp_path):
    warehouse.ingest(long_table({"one": [0.5]}), source="one", analyses=[])
    assert legend(warehouse.plot(tmp_path / "one.png")) == ["one"]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"learner": "risin"}, 'Did you mean "rising"'),
        ({"where": "n_points > 99"}, "No curve matches"),
        ({"where": "true); delete from stored_curves where (true"}, "read-only"),
        ({"out": "plot.txt"}, ".png, .svg or .pdf"),
    ],
)
def test_a_bad_choice_is_explained(small, filters, message):
    with pytest.raises(LcwhError, match=message):
        small.plot(**filters)


def test_the_users_axes_are_drawn_on(small):
    ax = Figure().subplots()
    assert small.plot(ax=ax, where="is_non_monotone") is ax
    assert ax.get_legend().get_texts()[0].get_text() == "dipping"


def test_diagnose_plots_but_never_over_its_input(cli, small_file, tmp_path):
    assert cli("diagnose", small_file, "--plot", tmp_path / "d.svg").stdout == cli("diagnose", small_file).stdout
    assert "drop (heuristic)" in (tmp_path / "d.svg").read_text()
    disguised = small_file.rename(tmp_path / "runs.svg")
    assert "not overwritten" in cli.error("diagnose", disguised, "--plot", disguised)
    assert not cli.database.exists()


def test_twenty_learners_all_look_different(full):
    lines = [line for line in full.plot(dataset=44).lines if not line.get_label().startswith("_")]
    assert len({(line.get_color(), line.get_marker()) for line in lines}) == len(lines) == 20


def test_each_metric_gets_a_panel(full):
    ax = full.plot(dataset="spambase", learner="SVC_rbf", metric=["accuracy", "logloss"])
    assert [panel.get_ylabel() for panel in ax.figure.axes] == ["accuracy (valid)", "logloss (valid, lower is better)"]


def test_too_many_curves_are_refused(full_cli, tmp_path):
    assert "Too many to draw" in full_cli.error("plot", "--out", tmp_path / "all.png")


@pytest.mark.parametrize(("study", "n_figures"), [("gafton2024", 5), ("feng2024", 10)])
def test_a_study_has_its_figures(full, tmp_path, study, n_figures):
    full.reproduce(study, tmp_path)
    assert len(list(tmp_path.glob(f"{study}_*.png"))) == n_figures


def test_a_plateau_is_marked_only_where_the_text_does_not_expect_a_gain():
    found = lcwh.diagnose(long_table({"level": [0.6, 0.79, 0.8, 0.8, 0.8, 0.8]})).findings[0]
    assert [mark.sizes for mark in marks_of(found) if mark.kind is Kind.PLATEAU] == [[64]]
    improving = replace(found, outlook=replace(found.outlook, trend=Trend.IMPROVING))
    assert Kind.PLATEAU not in [mark.kind for mark in marks_of(improving)]
