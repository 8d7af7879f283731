"""Sizes, seeds and settings in the names of runs and files, such as bert-500-samples-seed-1, as columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.headers import FULL_NAME, is_data_size, role_of
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.table import Table

_START, _END = r"(?<![a-z\d])", r"(?![a-z\d])"
_NUMBER = r"(?P<number>\d+(\.\d+)?(e\d+)?[km%]?)"
# The "size" of batch_size=32 is no training size.
_OF_OTHER_THINGS = ("batch", "hidden", "layer", "embed", "model", "vocab", "image", "img", "input", "patch", "kernel")
_NOT_AFTER_OTHERS = "".join(f"(?<!{word}[_-])" for word in (*_OF_OTHER_THINGS, "window", "step", "test", "val"))
_SIZE_WORDS = (
    r"((n|num|max)[_-]?)?((train|training|data|dataset|sample|subset)[_-]?)?"
    rf"({_NOT_AFTER_OTHERS}(size|ratio)|n|samples|examples|shots?|labels|labell?ed|frac|fraction|pct|percent"
    r"|train|subset|data)"
)
# The surest first: in bert-500-samples-1, the size is not 1.
_SIZE_PATTERNS = (
    rf"{_START}{_SIZE_WORDS}=?{_NUMBER}{_END}",
    rf"{_START}{_NUMBER}[_ -]?(samples|examples|shots?|labels|images|rows|pct|percent){_END}",
    rf"{_START}{_SIZE_WORDS}[_ -]{_NUMBER}{_END}",
)
# With these words, consecutive numbers count attempts or datasets, as in train2 and train3.
_COUNTS_ATTEMPTS = re.compile(r"(?i)(train|subset|data)[_ -]?\d")
# A bare number after the size counts the repeats.
_BARE_REPEAT = r"([_/-]\d+(?=/|$))?"
_SEED, _ANY_REPEAT = r"seed|fold", r"seed|fold|run|rep|repeat|trial|split"
_SETTING = re.compile(r"(?P<key>[a-z][a-z_.]*)=(?P<value>[^/,_]+)", re.IGNORECASE)
# What tells one attempt from the next: Lightning's version, or the date and time.
_STAMP = re.compile(r"version_\d+|20\d\d[-_]?\d\d[-_]?\d\d([-_T/ ]?\d\d([-_:]?\d\d){1,2})?")


@dataclass
class _Name:
    rest: str
    size: str | None = None
    settings: dict[str, str] = field(default_factory=dict)

    def cut(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(pattern, self.rest, re.IGNORECASE):
            self.rest = f"{self.rest[: found.start()]}_{self.rest[found.end() :]}"
        return found


def with_named_facts(table: Table, options: Options) -> Table:
    """The first column of names that holds any is taken apart, and what is left of each name stays."""
    files = table.part or Column.of("file", [table.parts[0].name]).take(table.part_of_row)
    for column in [*filter(_names_runs, table.columns), files]:
        names = [_Name(text) for text in column.texts]
        has_sizes = _cut_sizes(table, column, names, options)
        sized = [name for name in names if name.size] or names
        # An id's "run 2" is not the same run at every size. Beside a size, "s2" is a seed.
        words = f"{_ANY_REPEAT}|s" if has_sizes else _SEED if role_of(column.name) == "id" else _ANY_REPEAT
        has_seeds = _cut_repeats(sized, words)
        if has_sizes:
            _cut_settings(names)
        rests = _telling_words([name.rest for name in names])
        if has_sizes or (has_seeds and (len(set(rests)) > 1 or column.names_runs)):
            return _with_columns(table, column, names, rests, options)
    return table


def _names_runs(column: Column) -> bool:
    is_named_so = role_of(column.name) == "id" or bool(re.fullmatch(r"(?i)run|group|curve( \d+)?", column.name))
    return column.names_runs or (is_named_so and not column.is_numeric and column.varies)


def _cut_sizes(table: Table, column: Column, names: list[_Name], options: Options) -> bool:
    """Whether the names hold sizes. A name has its `size` only if no column says it."""
    stated = _stated_size(table, options)
    if stated and (stated.varies or options.size):
        if len(names) == 1 or not column.groups.determine(stated.groups):
            return False
        own_sizes = [stated.text_at(row).removesuffix(".0") for row in column.groups.first_rows]
        patterns = [rf"({_START}{_SIZE_WORDS}[_= -]?)?(?<![\d.]){re.escape(size)}(?![\d.])" for size in own_sizes]
        if not all(re.search(pattern, name.rest) for pattern, name in zip(patterns, names, strict=True)):
            # The name may hold a round number, or a share, where the column holds the exact count.
            patterns = [_size_pattern(names, _SIZE_PATTERNS) or ""] * len(names)
        if not all(patterns):
            return False
        for echo, name in zip(patterns, names, strict=True):
            name.cut(rf"{echo}([_-]?samples)?{_BARE_REPEAT}")
        return True
    word = "" if options.size == column.name else rf"{re.escape(options.size or '')}[_= -]?"
    pattern = _size_pattern(names, [rf"{_START}{word}{_NUMBER}{_END}"] if options.size else _SIZE_PATTERNS)
    # A job's first run has one size, which is no reason to overrule a column.
    if pattern is None or (stated and len(names) == 1):
        return False
    for name in names:
        name.size = (found := name.cut(rf"{pattern}{_BARE_REPEAT}")) and found["number"]
    return True


def _size_pattern(names: list[_Name], patterns: Sequence[str]) -> str | None:
    """The first that finds a number which differs among the names."""
    for pattern in patterns:
        matches = [found for name in names if (found := re.search(pattern, name.rest, re.IGNORECASE))]
        sizes = {found["number"] for found in matches}
        if len(sizes) > 1 or len(sizes) == len(names):
            has_neighbours = any(size.isdecimal() and str(int(size) + 1) in sizes for size in sizes)
            if not (has_neighbours and _COUNTS_ATTEMPTS.match(matches[0][0])):
                return pattern
    return None


def _stated_size(table: Table, options: Options) -> Column | None:
    if options.size:
        named = table.find(options.size) if options.size.isdecimal() else table.named(options.size)
        return None if named is table.part else named
    sizes = [column for column in table.columns if is_data_size(column.name) and column.is_numeric]
    # What a run logs as it goes, such as the samples seen, is not its size.
    sizes = [column for column in sizes if column.is_parameter or not table.holds_runs]
    return max(sizes, key=lambda column: column.varies, default=None)


def _cut_repeats(names: list[_Name], words: str) -> bool:
    n_cut = 0
    for word in words.split("|"):
        pattern = rf"{_START}{word}[_= -]?(\d+){_END}"
        if all(re.search(pattern, name.rest, re.IGNORECASE) for name in names):
            n_cut += 1
            for name in names:
                if found := name.cut(pattern):
                    name.settings["seed" if word == "s" else word] = found[1]
    return n_cut > 0


def _cut_settings(names: list[_Name]) -> None:
    for name in names:
        name.settings |= {found["key"]: found["value"] for found in _SETTING.finditer(name.rest)}
        name.rest = _SETTING.sub("", name.rest)


def _telling_words(rests: list[str]) -> list[str]:
    """Without stamps, and without the folders and file names that all share."""
    tidied = [
        [re.sub(r"([_ ,-])[_ ,-]+", r"\1", _STAMP.sub("", step)).strip("_ ,-") for step in rest.split("/")]
        for rest in rests
    ]
    shared = set.intersection(*map(set, tidied))
    return ["/".join(step for step in steps if step and step not in shared) or "model" for steps in tidied]


def _with_columns(table: Table, column: Column, names: list[_Name], rests: list[str], options: Options) -> Table:
    facts = {key: [name.settings.get(key, "") for name in names] for name in names for key in name.settings}
    if any(name.size for name in names):
        facts = {options.size or "train_size": [name.size or "" for name in names]} | facts
    # What a column says holds, unless it says the same of every run.
    stated = {key: None if key == column.name else table.named(key) for key in facts}
    added = [
        replace(column.rewritten(texts, key), is_parameter=True, names_runs=False)
        for key, texts in facts.items()
        if not ((own := stated[key]) and (own.varies or len(set(texts)) == 1))
    ]
    overruled = {stated[new.name] for new in added}
    rest = replace(column.rewritten(rests), names_runs=True)
    # The whole name may still be needed to tell two attempts apart.
    whole = [] if table.named(FULL_NAME) else [replace(column, name=FULL_NAME, names_runs=False)]
    kept = [rest if old is column else old for old in table.columns if old not in overruled]
    return replace(table, columns=kept + added + whole, part=rest if column is table.part else table.part)
