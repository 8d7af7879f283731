"""The verdicts on a few curves, in a sentence for each kind of verdict."""

from collections import defaultdict
from collections.abc import Sequence
from math import isfinite

from lcwh.diagnosis import figures, names, rivalry, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.stats.verdicts import Axis, Backing, Dip, Reach, Trend

# Curves by what they are called, the best first.
Named = dict[str, Findings]

BASIS = "The forecaster has learned from tabular data, so check each curve's backtest before you rely on it elsewhere."
_MOST_DETAILED = 3
_TRENDS = {
    Trend.IMPROVING: "More {more} still helps {which}.",
    Trend.MAY_IMPROVE: "It is unclear whether more {more} would help {which}.",
    Trend.PLATEAUED: "The curve has plateaued for {which}.",
    Trend.GETTING_WORSE: "More {more} is likely to harm {which}.",
    Trend.UNKNOWN: "There is no forecast for {which}.",
}


def verdicts(curves: Sequence[Findings]) -> list[str]:
    """The curves are of one source, metric and split, and on each dataset the best comes first."""
    first = curves[0]
    if first.curve.is_training:
        return [sentences.TRAINING]
    if len(curves) == 1:
        return _alone(first)
    by_dataset = defaultdict(list)
    for found in curves:
        by_dataset[names.parts_of(found.curve)["dataset"]].append(found)
    named = _named(curves)
    if len(by_dataset) == 1:
        said = _on_one_dataset(named)
    elif len(by_dataset) == len(curves):
        said = [*_trends(named), *_target(named)]
    else:
        said = [*(_on_dataset(dataset, own) for dataset, own in by_dataset.items()), *_trends_across(by_dataset)]
    return [*said, *_past_best(named), *_warnings(named, repeats_caveats=True)]


def _named(curves: Sequence[Findings]) -> Named:
    return dict(zip(names.apart([found.curve for found in curves]), curves, strict=True))


def _alone(found: Findings) -> list[str]:
    said = [
        *sentences.caveats(found),
        sentences.answer(found),
        f"Today it scores {sentences.today(found)}.",
        sentences.forecast(found, found.tenfold) if found.tenfold else None,
        sentences.target(found),
    ]
    named = {"this curve": found}
    return [*filter(None, said), *_past_best(named), *_warnings(named, repeats_caveats=False)]


def _on_one_dataset(named: Named) -> list[str]:
    best_name, best = next(iter(named.items()))
    best_mean = f"Noise aside, the best mean is that of {best_name} ({sentences.today(best)})."
    outlooks = [*_trends(named), *_still_behind(named)]
    if not _are_rivals(list(named.values())):
        return [best_mean, *outlooks, *_target(named)]
    now, ahead = rivalry.who_leads(best.comparisons[0], best.curve.axis)
    standing = [now] if _ends_with_contest(best) else [best_mean, now]
    return [*standing, *outlooks, ahead, *_target(named)]


def _on_dataset(dataset: str, curves: Sequence[Findings]) -> str:
    """One of several. Scores on different datasets are no rivals, so each has its own winner."""
    named = _named(curves)
    name, best = next(iter(named.items()))
    if len(curves) == 1:
        return " ".join([f"On {dataset}, {name} is alone ({_course(best, has_size=True)}).", *_target(named)])
    said = f"On {dataset}, {name} has the best mean ({_course(best, has_size=True)})"
    if not _are_rivals(curves):
        return " ".join([f"{said}, noise aside.", *_target(named)])
    contest = best.comparisons[0]
    noise = {True: "by more than noise explains", False: "by a lead that may be noise", None: "noise aside"}
    said += f", {noise[contest.exceeds_noise if _ends_with_contest(best) else None]}."
    return " ".join([said, *rivalry.leader_at_10x(contest), *_target(named)])


def _are_rivals(curves: Sequence[Findings]) -> bool:
    """Whether all are in one contest. Several contests would each need a title."""
    contests = {contest.contest_id for found in curves for contest in found.comparisons}
    return len(contests) == 1 and all(found.comparisons for found in curves)


def _ends_with_contest(found: Findings) -> bool:
    """A contest is judged at a size that two curves share, so its leader need not have the best last score."""
    contest = found.comparisons[0]
    return bool(contest.leaders) and contest.leaders[-1].to_size == contest.largest_size == found.curve.sizes[-1]


def _still_behind(named: Named) -> list[str]:
    """A gain is not worth buying if another model has more already."""
    best_name, best = next(iter(named.items()))
    behind = [
        name
        for name, found in named.items()
        if found is not best and found.stays_behind(best.last_score, (Trend.IMPROVING, Trend.MAY_IMPROVE))
    ]
    if not behind:
        return []
    bar = f"the {best.precision(best.last_score)} that {best_name} has today"
    return [f"Even at 10×, the forecast for {names.listed(behind)} falls short of {bar}."]


def _trends(named: Named) -> list[str]:
    ends_differ = len({found.curve.sizes[-1] for found in named.values()}) > 1
    by_trend: dict[Trend, list[str]] = defaultdict(list)
    for name, found in named.items():
        alike = by_trend[found.trend]
        alike.append(f"{name} ({_course(found, has_size=ends_differ, has_reach=not alike)})")
    more = figures.resource(next(iter(named.values())).curve.axis)
    return [
        words.format(more=more, which=names.listed(by_trend[trend], _MOST_DETAILED))
        for trend, words in _TRENDS.items()
        if trend in by_trend
    ]


def _trends_across(by_dataset: dict[str, list[Findings]]) -> list[str]:
    """Each model is named once for each of its trends, with the datasets on which it has that trend."""
    places: dict[Trend, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for dataset, curves in by_dataset.items():
        for found in curves:
            places[found.trend][names.model(found.curve)].append(dataset)
    more = figures.resource(next(iter(by_dataset.values()))[0].curve.axis)
    return [
        words.format(more=more, which=_models_on_datasets(places[trend], len(by_dataset)))
        for trend, words in _TRENDS.items()
        if trend in places
    ]


def _models_on_datasets(datasets_by_model: dict[str, list[str]], n_datasets: int) -> str:
    models_by_place = defaultdict(list)
    for model, datasets in sorted(datasets_by_model.items(), key=lambda item: -len(item[1])):
        place = "every dataset" if len(datasets) == n_datasets else names.listed(datasets, _MOST_DETAILED)
        models_by_place[place].append(model)
    said = [f"{names.listed(models, _MOST_DETAILED)} on {place}" for place, models in models_by_place.items()]
    return "; ".join(said[:_MOST_DETAILED] + ["and others"] * (len(said) > _MOST_DETAILED))


def _course(found: Findings, *, has_size: bool, has_reach: bool = True) -> str:
    """A single figure for the future is given only where its direction is likely."""
    today = sentences.today(found) if has_size else f"{found.precision(found.last_score)} today"
    if found.tenfold and found.trend in (Trend.IMPROVING, Trend.GETTING_WORSE):
        change = sentences.change(found, found.tenfold).removeprefix("about ")
        return f"{today}, about {change}{' with 10× as much' * has_reach}"
    return today


def _target(named: Named) -> list[str]:
    goals = {name: found.target for name, found in named.items() if found.target}
    if not goals:
        return []
    if reached := [name for name, goal in goals.items() if goal.reach is Reach.REACHED]:
        score = figures.trimmed(goals[reached[0]].score)
        return [f"The target of {score} is already reached by {names.listed(reached)}."]
    chances = {name: goal.chance_at_10x for name, goal in goals.items() if goal.reach in sentences.NOT_YET_REACHED}
    if not chances:
        return [f"For {name}: {sentences.target(named[name])}" for name in list(goals)[:1]]
    likeliest = max(chances, key=chances.__getitem__)
    return [f"At 10×, none is likelier to reach the target than {likeliest}. {sentences.target(named[likeliest])}"]


def _past_best(named: Named) -> list[str]:
    """Today's score undersells a model that could have stopped earlier. Without a real fall, its best may be luck."""
    earlier = [
        f"{name} ({found.precision(outlook.best_score)} at {figures.place(found.curve.axis, outlook.best_size)})"
        for name, found in named.items()
        if (outlook := found.outlook) and isfinite(outlook.best_size)
        if found.trend is Trend.GETTING_WORSE or found.dip_test.verdict is Dip.FOUND
    ]
    return [f"The best score came earlier for {names.listed(earlier, _MOST_DETAILED)}."] if earlier else []


def _warnings(named: Named, repeats_caveats: bool) -> list[str]:
    """Whatever should stop a reader from acting on the verdicts alone."""
    concerned = defaultdict(list)
    for name, found in named.items():
        backing, context = found.tenfold and found.outlook and found.outlook.backing, found.context
        warnings = {
            "There is a real dip, a stretch that gets worse, in {}.": found.dip_test.verdict is Dip.FOUND,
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
