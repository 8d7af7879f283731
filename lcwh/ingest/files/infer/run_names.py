"""Sizes, seeds and settings in the names of runs and files, such as bert-500-samples-seed-1, as columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from lcwh.ingest.files.columns import Column, listing
from lcwh.ingest.files.headers import FULL_NAME, is_data_size, role_of
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.table import Table
from lcwh.spelling import argument

# A word may follow a number directly, as in trainSize100Run1 and n100seed1.
_NEXT_WORD = r"(?<=\d)(?=(?-i:[A-Z][a-z])|seed|fold)"
_START, _END = rf"(?:(?<![a-z\d])|{_NEXT_WORD})", rf"(?:(?![a-z\d])|{_NEXT_WORD})"
# The p of 0p25 and 2p5k is a point, but that of n100p20 is another setting.
_NUMBER = r"(?P<number>([1-9]\d{0,2}(,\d{3})+|[01]p\d+|\d+p\d+(?=[km%]|pct)|\d+(\.\d+)?)(e\d+)?[km%]?)"
# As in n_10_000 and frac_0_25. Only all the names together tell these from a size and its repeat.
_GROUPED_NUMBER = r"(?P<number>[1-9]\d{0,2}(_\d{3})+|\d+)"
_SHARE = r"(?P<number>0[_,-]\d+|1([_,.-]0+)?)"
# The "size" of batch_size=32 is no training size.
_OF_OTHER_THINGS = (
    "batch", "hidden", "layer", "embed", "model", "vocab", "image", "img", "input", "patch", "kernel", "window", "step",
    "test", "val", "mask", "drop", "dropout", "noise", "warmup", "prune", "mlp",
)  # fmt: skip
_NOT_AFTER_OTHERS = "".join(f"(?<!{word}[_-])" for word in _OF_OTHER_THINGS)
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


@dataclass(frozen=True)
class _Candidate:
    """A word whose number could be the size, with its match in each name."""

    word: str
    pattern: str
    matches: list[re.Match[str] | None]

    @property
    def sizes(self) -> list[str | None]:
        return [found and found["number"] for found in self.matches]

    @property
    def sureness(self) -> int:
        if re.search(r"(train|training|data|dataset|subset)[_-]?[a-z]+(?<!ing)(?<!set)$|[nm][_-]?train", self.word):
            return 3
        return 0 if self.word == "ratio" else 1 if self.word in ("train", "subset", "data") else 2

    def rivals(self, other: "_Candidate") -> bool:
        """Whether it varies on its own, elsewhere in the names, and does more than count."""
        pairs = [(own, its) for own, its in zip(self.matches, other.matches, strict=True) if its]
        if not all(own and (own.end() <= its.start() or its.end() <= own.start()) for own, its in pairs):
            return False
        varies_alone = len(set(zip(self.sizes, other.sizes, strict=True))) > len(set(other.sizes))
        return varies_alone and (self.sureness == 3 or not _merely_count({size for size in self.sizes if size}))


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
    pattern = _size_pattern(names, _patterns_for(options.size, column))
    # A job's first run has one size, which is no reason to overrule a column.
    if pattern is None or (stated and len(names) == 1):
        return False
    if not options.size:
        pattern = _surest(table, names, pattern)
    for name in names:
        name.size = (found := name.cut(rf"{pattern}{_BARE_REPEAT}")) and _plain(found["number"])
    return True


def _patterns_for(size: str | None, column: Column) -> Sequence[str]:
    if not size:
        return _SIZE_PATTERNS
    if size != column.name:
        return [rf"{_START}{re.escape(size)}[_= -]?{_NUMBER}{_END}", rf"{_START}{_NUMBER}[_ -]?{re.escape(size)}{_END}"]
    # Failing a number that stands alone, one that is joined to its word.
    words = re.findall(r"(?i)[a-z]+(?=\d)", column.texts[0]) if len(column.texts) > 1 else []
    joined = [rf"{_START}{word}{_NUMBER}{_END}" for word in words if not re.fullmatch(_ANY_REPEAT, word.lower())]
    return [rf"{_START}{_NUMBER}{_END}", *_SIZE_PATTERNS, *joined]


def _plain(number: str) -> str:
    if re.match(r"[1-9]\d{0,2}[_,]\d{3}", number):
        return re.sub("[_,]", "", number)
    return re.sub("(?i)[p_,-]", ".", number)


def _matches(names: list[_Name], pattern: str) -> list[re.Match[str]]:
    return [found for name in names if (found := re.search(pattern, name.rest, re.IGNORECASE))]


def _size_pattern(names: list[_Name], patterns: Sequence[str]) -> str | None:
    """The first that finds a number which differs among the names."""
    for pattern in (_in_their_notation(names, pattern) for pattern in patterns):
        matches = _matches(names, pattern)
        sizes = {found["number"] for found in matches}
        if len(sizes) > 1 or len(sizes) == len(names):
            may_count = sizes == {"1"} or any(size.isdecimal() and str(int(size) + 1) in sizes for size in sizes)
            if not (may_count and _COUNTS_ATTEMPTS.match(matches[0][0])):
                return pattern
    return None


def _in_their_notation(names: list[_Name], pattern: str) -> str:
    """The pattern, or its variant for names that write a separator within their numbers."""
    plain = _matches(names, pattern)
    if not plain:
        return pattern
    grouped, share = (pattern.replace(_NUMBER, number) for number in (_GROUPED_NUMBER, _SHARE))
    numbers = [found["number"].partition("_") for found in _matches(names, grouped)]
    pairs = {(head, tail[-3:]) for head, _, tail in numbers if tail}
    tails = {tail for _, tail in pairs}
    # Repeats with leading zeros count 001, and recur at every size.
    are_thousands = "000" in tails or (len(tails) == len(pairs) > 1 and min(tails) < "100")
    if len(numbers) == len(plain) and are_thousands and "001" not in tails:
        return grouped
    # In seed_0_25_pct and shots0_1, the 0 is a number of its own.
    may_be_share = plain[0].end() == plain[0].end("number") and "shot" not in plain[0][0].lower()
    shares = [found["number"] for found in _matches(names, share)]
    return share if may_be_share and len(shares) == len(plain) and min(shares) < "1" else pattern


def _merely_count(sizes: set[str]) -> bool:
    return all(map(str.isdecimal, sizes)) and max(map(int, sizes)) - min(map(int, sizes)) < len(sizes)


def _candidates(names: list[_Name]) -> Iterator[_Candidate]:
    for general in _SIZE_PATTERNS:
        found = (one for name in names for one in re.finditer(general, name.rest, re.IGNORECASE))
        for word in dict.fromkeys(one[0].replace(one["number"], "").strip("_=- ").lower() for one in found):
            is_after = _SIZE_WORDS not in general
            own = rf"(?=[\d.,_p]+[km%]?[_ -]?{re.escape(word)})" if is_after else rf"(?={re.escape(word)}[_= -]?\d)"
            if pattern := _size_pattern(names, [own + general]):
                yield _Candidate(word, pattern, [re.search(pattern, name.rest, re.IGNORECASE) for name in names])


def _surest(table: Table, names: list[_Name], pattern: str) -> str:
    """In lora_n4_train_size_100, the first number that varies is not the size."""
    candidates = list(_candidates(names))
    start = _matches(names, pattern)[0]
    first = next((one for one in candidates if any(_is_same(start, found) for found in one.matches)), None)
    rivals = [one for one in candidates if first and one.rivals(first)]
    if not (first and rivals):
        return pattern
    best = max([first, *rivals], key=lambda one: one.sureness)
    if tied := [one for one in [first, *rivals] if one.sureness == best.sureness and one.rivals(best)]:
        words = [one.word for one in (best, *tied)]
        quoted = listing([f'"{word}"' for word in words])
        raise table.refusal(
            f"the numbers beside {quoted} in the names could each be the training"
            f" size. Give {' or '.join(argument('size', word) for word in words)}."
        )
    return pattern if best is first else best.pattern


def _is_same(one: re.Match[str], other: re.Match[str] | None) -> bool:
    return other is not None and (one.string, one.span()) == (other.string, other.span())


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
