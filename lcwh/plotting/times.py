"""Training time against size."""

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullFormatter

from lcwh import sql
from lcwh.diagnosis import figures
from lcwh.errors import LcwhError
from lcwh.feedback import counted
from lcwh.plotting import canvas, selection
from lcwh.spelling import argument
from lcwh.warehouse.store import Store


def plot_times(store: Store, filters: dict[str, selection.Names], where: str | None, ax: Axes | None) -> Axes:
    chosen = selection.choose(store, filters, where)
    rows = store.records(sql.read("queries", "typical_times"), ids=" ".join(row["curve_id"] for row in chosen))
    if not rows:
        raise LcwhError(
            "The chosen curves have no training times. Those of primary curves come from LCDB, from measure, and from"
            " a column such as fit_time."
        )
    has_sources = len({row["source"] for row in rows}) > 1
    lines: dict[str, dict[float, float]] = {}
    for row in rows:
        line = lines.setdefault(f"{row['learner']} ({row['source']})" if has_sources else row["learner"], {})
        before = line.get(row["size_before"])
        line[row["train_size"]] = row["seconds"] if before is None else before * row["growth"]
    if len(lines) > canvas.N_STYLES:
        raise LcwhError(f"Too many to draw: {len(lines):,} learners. Choose fewer with {argument('learner')}.")
    panel = ax or canvas.panels()[0]
    ordered = sorted(lines.items(), key=lambda item: -item[1][max(item[1])])
    entries = [
        (name, panel.plot(list(line), list(line.values()), linewidth=1.2, label=name, **canvas.style(index))[0])
        for index, (name, line) in enumerate(ordered)
    ]
    datasets = {dataset for row in rows for dataset in row["datasets"]}
    only = next(row["dataset_name"] for row in chosen if row["dataset"] in datasets)
    title = only if len(datasets) == 1 else f"Typical of {counted(len(datasets), 'dataset')}"
    panel.set_title("", fontsize=11).set(**canvas.literal(title))
    panel.set(xscale="log", yscale="log", xlabel="training size", ylabel="median training time (seconds)")
    panel.xaxis.set_major_formatter(FuncFormatter(lambda size, _: figures.short_size(size)))
    panel.xaxis.set_minor_formatter(NullFormatter())
    canvas.add_legend(panel, entries, is_outside=ax is None)
    return panel
