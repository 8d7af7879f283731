"""The verdicts on a few curves, in a sentence for each kind of verdict."""

from collections import defaultdict
from collections.abc import Sequence

from lcwh.diagnosis import figures, names, rivalry, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.stats.verdicts import Backing, Dip, Trend


def verdicts(curves: Sequence[Findings]) -> list[str]:
    """The curves are of one source, metric and split."""
    first = curves[0]
    if first.curve.is_training:
        return [sentences.TRAINING]
    if len(curves) == 1:
        ahead = [sentences.forecast(first, first.tenfold)] if first.tenfold else []
        said = [*sentences.caveats(first), sentences.answer(first), f"Today it scores {sentences.today(first)}."]
        return [*said, *ahead, *_warnings({"this curve": first}, repeats_caveats=False)]
    named = dict(zip(names.apart([found.curve for found in curves]), curves, strict=True))
    return [*_trends(named, figures.resource(first.curve.axis)), *_lead(curves), *_warnings(named, repeats_caveats=True)]


def _lead(curves: Sequence[Findings]) -> list[str]:
    """Only where all are in one contest. Several contests each need their own title."""
    contests = {contest.contest_id for found in curves for contest in found.comparisons}
    if len(contests) != 1 or not all(found.comparisons for found in curves):
        return []
    return rivalry.who_leads(curves[0].comparisons[0], curves[0].curve.axis)


def _trends(named: dict[str, Findings], more: str) -> list[str]:
    by_trend = defaultdict(list)
    for name, found in named.items():
        by_trend[found.trend].append(f"{name} ({_course(found)})")
    wording = {
        Trend.IMPROVING: f"More {more} still helps {{}}.",
        Trend.MAY_IMPROVE: f"It is unclear whether more {more} would help {{}}.",
        Trend.PLATEAUED: "The curve has plateaued for {}.",
        Trend.GETTING_WORSE: f"More {more} is likely to harm {{}}.",
        Trend.UNKNOWN: "There is no forecast for {}.",
    }
    return [words.format(names.listed(by_trend[trend], 3)) for trend, words in wording.items() if by_trend[trend]]


def _course(found: Findings) -> str:
    """A single figure for the future is given only where its direction is likely."""
    today = f"{found.precision(found.last_score)} today"
    if found.tenfold and found.trend in (Trend.IMPROVING, Trend.GETTING_WORSE):
        return f"{today}, about {sentences.change(found, found.tenfold).removeprefix('about ')} at 10×"
    return today


def _warnings(named: dict[str, Findings], repeats_caveats: bool) -> list[str]:
    """Whatever should stop a reader from acting on the verdicts alone."""
    concerned = defaultdict(list)
    for name, found in named.items():
        backing, context = found.tenfold and found.outlook and found.outlook.backing, found.context
        warnings = {
            "There is a real dip in {}.": found.dip_test.verdict is Dip.FOUND,
            "A run diverged, and is left out of {}.": found.diverged_runs,
            "Treat the forecast for {} with caution: it failed its backtest.": backing is Backing.FAILED,
            "The forecast for {} is a rough guide: there are too few sizes to check it.": backing is Backing.UNCHECKED,
        }
        if context and repeats_caveats:
            warnings |= {
                "Too few rows or groups are held out to judge {} on, so this is tentative.": context.is_short,
                "Guessing does as well as {}, within the noise.": context.beats_guessing is False,
                "Older rows hurt {}.": context.has_drift,
                "For {}, more data means a longer history.": context.is_in_time and not context.has_drift,
            }
        for words, applies in warnings.items():
            if applies:
                concerned[words].append(name)
    return [
        words.format("each of them" if len(which) == len(named) > 1 else names.listed(which))
        for words, which in concerned.items()
    ]
