"""What every kind of source hands to the warehouse."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from lcwh.metrics import METRICS
from lcwh.quoting import literal


@dataclass
class Tally:
    """The scores that an input held, and why some are not among its runs. A load that does not add up fails."""

    # None where the runs are the input itself.
    n_given: int | None = None
    left_out: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Staged:
    """SQL queries for a source's content. Columns go by name, and those left out are NULL."""

    # The columns of stored_runs. They run one after another, so a generator can prepare each in turn.
    runs: Iterable[str]
    # The columns of staged_curves. It runs last, and can see the loaded series in staged_means.
    curves: str
    datasets: str | None = None
    repeats: str | None = None
    # The columns of staged_summaries, for points that come as a mean and a spread.
    summaries: str | None = None
    # Rows for other tables, by the table's name. The source's name is added to each.
    extras: Mapping[str, str] = field(default_factory=dict)
    # It is read after the runs, which can add to it.
    tally: Tally = field(default_factory=Tally)
    # Those that only staging could settle, beside the source's own.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # Makes a query for the rows of stored_inputs, which a warehouse in memory has no use for.
    copies: Callable[[], str] | None = None


@dataclass(frozen=True)
class Source:
    name: str
    kind: str
    origin: str
    stage: Callable[[DuckDBPyConnection], Staged]
    # Changes whenever the input does.
    content_mark: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    # The files that it was read from, which no output may overwrite.
    inputs: Sequence[Path] = ()
    # A name that the user did not choose must not cost them a source of another origin.
    may_replace_any: bool = False
    is_appended: bool = False

    @property
    def fingerprint(self) -> str:
        described = json.dumps([self.kind, self.content_mark, self.settings, self.seed], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:32]


def offer(connection: DuckDBPyConnection, name: str, columns: Mapping[str, Any]) -> str:
    """A query for columns that are held in memory."""
    from lcwh.arrow import to_table

    connection.register(name, to_table(columns))
    return f"select * from {name}"


def metrics_query(names: Iterable[str]) -> str:
    """A row for each of these known metrics, with its direction and range."""
    rows = [{"metric": name, **METRICS[name].columns} for name in names]
    kinds = {
        "metric": "text",
        "higher_is_better": "bool",
        "min_possible_score": "double",
        "max_possible_score": "double",
    }
    return f"select unnest(from_json({literal(json.dumps(rows))}, {literal(json.dumps([kinds]))}), recursive := true)"
