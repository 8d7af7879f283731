"""A run's settings as a paragraph for a paper or a grant."""

import sklearn

from lcwh.feedback import counted
from lcwh.ingest.files.columns import cell_text
from lcwh.measure.context import group_noun
from lcwh.measure.fits import MOST_SCORED
from lcwh.measure.plan import Plan
from lcwh.version import __version__


def methods_of(plan: Plan, n_failures: int) -> str:
    job, request, counts = plan.job, plan.request, set(plan.repeats.values())
    data, splitter, sizes = job.data, job.splitter, plan.sizes
    noun = group_noun(data.group_column)
    members = "" if splitter.groups is None else f" from {splitter.groups.max() + 1:,} {noun}"
    task = f"{len(job.classes)} classes" if job.classes else "a numeric label"
    splits = counted(max(counts), "random split") + (", stratified by class" if job.classes else "")
    if splitter.fixed:
        design = splitter.fixed.description
    elif request.minority_ratios:
        ratios = ", ".join(f"{ratio:g}" for ratio in sorted(request.minority_ratios))
        design = f"{splits}, with training sets at minority ratios of {ratios} and a balanced held-out set"
    else:
        design = splits
    held = [len(splitter.rows(repeat, sizes[-1], plan.points[-1][0])[1]) for repeat in range(max(counts))]
    n_held = " to ".join(f"{count:,}" for count in sorted({min(held), max(held)}))
    subsets = (
        "the most recent rows" if splitter.is_in_time else f"whole {noun} (the last cut to size)" if members else "rows"
    )
    steps = [
        "Text was one-hot encoded and gaps were filled with medians, unless a learner did so itself."
    ] * data.needs_preprocessing
    steps += ["Numeric features were standardised."] * request.scale
    sentences = [
        f"Learning curves of {', '.join(job.estimators)} were measured with lcwh {__version__} and scikit-learn"
        f" {sklearn.__version__}, on {len(data.labels):,} rows{members} with {counted(data.n_features, 'feature')} and"
        f" {task}.",
        f"We used {design} (seed {request.seed}), holding out {n_held} rows at a time.",
        f"None of the {noun} had rows on both sides of a split." * bool(members),
        f"Models were trained on nested subsets of {subsets}, at {counted(len(sizes), 'size')} from {sizes[0]:,} to"
        f" {sizes[-1]:,} rows"
        + (f", with {min(counts)} to {max(counts)} of the splits at each." if len(counts) > 1 else "."),
        f"{counted(n_failures, 'fit')} failed and gave no score." * bool(n_failures),
        *steps,
        "All of that was fitted on each training subset alone." * bool(steps),
        f"They were scored by {', '.join(job.scorers)} on the held-out rows, and on up to {MOST_SCORED:,} training"
        " rows.",
        f'The positive class was "{cell_text(job.classes[-1])}".' if len(job.classes) == 2 else "",
        "Forecasts are lcwh's, with 90% ranges that allow for the sampling error of the data (Nadeau and Bengio,"
        " 2003).",
    ]
    return " ".join(filter(None, sentences))
