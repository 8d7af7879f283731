"""How messages name an argument or a command: as Python does, unless the command line is running."""

import json
from collections.abc import Iterator
from contextlib import contextmanager


class Spelling:
    def argument(self, name: str, value: object) -> str:
        if value is None:
            return f"`{name}`"
        return f"`{name}={json.dumps(value, ensure_ascii=False) if isinstance(value, str) else value}`"

    def command(self, name: str, *inputs: str) -> str:
        return f"`Warehouse.{name}({', '.join(map(json.dumps, inputs))})`"

    def all_findings(self) -> str:
        return "`.curves`"


# Not per thread, since DuckDB runs UDFs on threads of its own.
_in_use = [Spelling()]


@contextmanager
def spelled(spelling: Spelling) -> Iterator[None]:
    _in_use.append(spelling)
    try:
        yield
    finally:
        _in_use.remove(spelling)


def argument(name: str, value: object = None) -> str:
    """By its name in Python."""
    return _in_use[-1].argument(name, value)


def command(name: str, *inputs: str) -> str:
    return _in_use[-1].command(name, *inputs)


def all_findings() -> str:
    """Where to find all of a diagnosis."""
    return _in_use[-1].all_findings()
