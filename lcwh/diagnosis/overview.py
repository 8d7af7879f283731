"""The verdicts on a few curves, in a sentence for each kind of verdict."""

from collections import defaultdict
from collections.abc import Sequence

from lcwh.diagnosis import figures, names, rivalry, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.stats.verdicts import Axis, Backing, Dip, Trend

BASIS = "The forecaster has learned from tabular data, so check each curve's backtest before you rely on it elsewhere."
_MOST_DETAILED = 3


def verdicts(curves: Sequence[Findings]) -> list[str]:
    """The curves are of one source, metric and split, and on each dataset the best comes first."""
    first = curves[0]
    if first.curve.is_training:
        return [sentences.TRAINING]
    if len(curves) == 1:
        return _alone(first)
    named = dict(zip(names.apart([found.curve for found in curves]), curves, strict=True))
    trends, warnings = _trends(named, figures.resource(first.curve.axis)), _warnings(named, repeats_caveats=True)
    if _are_rivals(curves):
        now, ahead = rivalry.who_leads(first.comparisons[0], first.curve.axis)
        return [now, *trends, *_still_behind(named), ahead, *warnings]
    by_dataset: dict[str, dict[str, Findings]] = defaultdict(dict)
    for name, found in named.items():
        by_dataset[found.curve.dataset][name] = found
    fields = [field for field in by_dataset.values() if len(field) > 1]
    behind = [said for field in fields for said in _still_behind(field)] if len(fields) <= _MOST_DETAILED else []
    return [*_best_means(fields), *trends, *behind, *warnings]


def _alone(found: Findings) -> list[str]:
    said = [
        *sentences.caveats(found),
        sentences.answer(found),
        f"Today it scores {sentences.today(found)}.",
        sentences.forecast(found, found.tenfold) if found.tenfold else None,
        sentences.target(found),
    ]
    return [*filter(None, said), *_warnings({"this curve": found}, repeats_caveats=False)]


def _best_means(fields: list[dict[str, Findings]]) -> list[str]:
    best = [f"{name} ({sentences.today(found)})" for field in fields for name, found in list(field.items())[:1]]
    where = " on each dataset" * (len(best) > 1)
    return [f"Noise aside, the best mean{where} is that of {names.listed(best, _MOST_DETAILED)}."] if best else []


def _are_rivals(curves: Sequence[Findings]) -> bool:
    """Whether all are in one contest. Several contests would each need a title."""
    contests = {contest.contest_id for found in curves for contest in found.comparisons}
    return len(contests) == 1 and all(found.comparisons for found in curves)


def _still_behind(named: dict[str, Findings]) -> list[str]:
    """A gain is not worth buying if another model has more already."""
    best_name, best = next(iter(named.items()))
    behind = [name for name, found in named.items() if found is not best and found.stays_behind(best.last_score)]
    if not behind:
        return []
    bar = f"the {best.precision(best.last_score)} that {best_name} has today"
    return [f"Even at 10×, the forecast for {names.listed(behind)} falls short of {bar}."]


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
    is_unanimous = len(by_trend) == 1 and len(named) > _MOST_DETAILED
    return [
        words.format(f"all {len(named)} of them" if is_unanimous else names.listed(by_trend[trend], _MOST_DETAILED))
        for trend, words in wording.items()
        if trend in by_trend
    ]


def _course(found: Findings) -> str:
    """A single figure for the future is given only where its direction is likely."""
    today = f"{found.precision(found.last_score)} today"
    if found.tenfold and found.trend in (Trend.IMPROVING, Trend.GETTING_WORSE):
        return f"{today}, about {sentences.change(found, found.tenfold).removeprefix('about ')} with 10× as much"
    return today


def _warnings(named: dict[str, Findings], repeats_caveats: bool) -> list[str]:
    """Whatever should stop a reader from acting on the verdicts alone."""
    concerned = defaultdict(list)
    for name, found in named.items():
        backing, context = found.tenfold and found.outlook and found.outlook.backing, found.context
        warnings = {
            "There is a real dip in {}.": found.dip_test.verdict is Dip.FOUND,
            "Even at 10×, the forecast for {} falls short of its own earlier best.": sentences.shortfall(found),
            "A run diverged, and is left out of {}.": found.diverged_runs,
            "Treat the forecast for {} with caution: it failed its backtest.": backing is Backing.FAILED,
            "The forecast for {} is a rough guide: there are too few sizes to check it.": backing is Backing.UNCHECKED,
            "The forecaster has learned from training sizes in rows, so it may misjudge {}.": (
                found.tenfold and found.curve.axis is not Axis.EXAMPLES
            ),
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
