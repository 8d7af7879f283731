"""The SQL files, and the order in which they run.

`tables`, `macros` and `views` make up the file's schema. `functions` and `internals` call UDFs, so they live
only in a connection. `load` and `analyses` fill the tables, `shared` holds what several analyses need, `aside`
what is computed meanwhile, and `queries` and `findings` read them.
"""

import re
from pathlib import Path

_ROOT = Path(__file__).parent


def read(folder: str, name: str) -> str:
    """A file or, where a script has several steps, the files of its folder in order."""
    steps = sorted((_ROOT / folder / name).glob("*.sql")) or [_ROOT / folder / f"{name}.sql"]
    return "\n".join(path.read_text(encoding="utf-8") for path in steps)


def names(folder: str) -> list[str]:
    return sorted(path.stem for path in (_ROOT / folder).glob("[!._]*"))


def definitions(folder: str) -> list[str]:
    """Every file of a folder, each after those that it uses."""
    from graphlib import TopologicalSorter

    texts = {name: read(folder, name) for name in names(folder)}
    needs = {name: sorted(set(words_in(text)) & texts.keys() - {name}) for name, text in texts.items()}
    return [texts[name] for name in TopologicalSorter(needs).static_order()]


def words_in(script: str) -> list[str]:
    """Without those of comments and strings."""
    return re.findall(r"\w+", re.sub(r"--.*|'[^']*'", "", script))


def glossary() -> dict[str, str]:
    """Each column's meaning by its name, or by `relation.name` where that means something else.

    A stored column can also be described beside its definition.
    """
    import tomllib

    tables = "".join(read("tables", name) for name in names("tables"))
    beside = dict(re.findall(r"(?m)^    (\w+) .* -- (.*)", tables))
    return beside | tomllib.loads((_ROOT / "columns.toml").read_text(encoding="utf-8"))
