"""A learner's identity: a hash of all that decides its scores, which is the same in every process.

A pickle will not do. It names an importable class without its code, and varies with hash seeds and line numbers.
"""

import copyreg
import dis
import hashlib
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module, util
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone

from lcwh.measure import fits, ranked, scoring, seeding, splits
from lcwh.measure.libraries import is_own, versions

_MEASURING_CODE = (fits, ranked, scoring, seeding, splits)
# Python adds these to a class as it is used, or they only tell where it stands in its file.
_CLASS_BOOKKEEPING = {
    "__annotate_func__",
    "__annotations__",
    "__annotations_cache__",
    "__firstlineno__",
    "__slotnames__",
}


def identity_of(estimator: Any) -> str:
    """Covers the parameters, the user's code behind them, the libraries' versions, and how lcwh splits and scores."""
    walk = _Walk()
    try:
        # What is trained is a clone, so an earlier fit does not count.
        parameters = walk.digest(clone(estimator))
        definitions = walk.definition_digests()
    except RecursionError:
        # What is too deep to compare equals nothing else.
        return uuid.uuid4().hex
    # Workers import a module from its file, which may be newer than what this process holds.
    own_files = [_file_digest(sys.modules.get(name)) for name in sorted(walk.modules) if walk.modules[name]]
    libraries = versions(name for name, is_users in walk.modules.items() if not is_users)
    return _hashed([parameters, definitions, own_files, libraries, list(map(_file_digest, _MEASURING_CODE))])


class _Walk:
    """Hashes values by content, following the user's own code into all that it uses."""

    def __init__(self) -> None:
        # Each module that was met, and whether it is the user's own.
        self.modules: dict[str, bool] = {}
        self._definitions: list[Any] = []
        # Holding each value keeps its id from being used again.
        self._seen: dict[int, tuple[Any, str]] = {}
        self._depth = 0

    def digest(self, value: Any) -> str:
        if value is None or type(value) in (bool, int, float, complex, str, bytes):
            return _hashed(value)
        if id(value) not in self._seen:
            self._depth += 1
            self._seen[id(value)] = value, f"cycle to depth {self._depth}"
            self._seen[id(value)] = value, _hashed([type(value).__name__, *map(self.digest, self._parts(value))])
            self._depth -= 1
        return self._seen[id(value)][1]

    def definition_digests(self) -> list[str]:
        """Of the user's named classes and functions. The list grows on the way, so long chains need no recursion."""
        return sorted(self.digest([one.__qualname__, *self._definition(one)]) for one in self._definitions)

    def _meet(self, module: str) -> bool:
        """Notes that the module is involved, and tells whether it is the user's own."""
        if module not in self.modules:
            self.modules[module] = is_own(module)
        return self.modules[module]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, set | frozenset):
            return [type(value), *sorted(map(self.digest, value))]
        if type(value) in (np.ndarray, np.memmap) and not value.dtype.hasobject:
            return [joblib.hash(value)]
        if isinstance(value, ModuleType):
            return self._module(value, None)
        if isinstance(value, type | FunctionType):
            if not _is_found_by_name(value):
                return self._definition(value)
            if self._meet(value.__module__):
                self._definitions.append(value)
            return [value.__module__, value.__qualname__]
        if isinstance(value, CodeType):
            signature = [value.co_argcount, value.co_kwonlyargcount, value.co_varnames]
            return [*signature, value.co_code, value.co_consts, value.co_names, value.co_exceptiontable]
        if isinstance(value, CellType):
            with suppress(ValueError):
                return [value.cell_contents]
        if isinstance(value, property):
            return [value.fget, value.fset, value.fdel]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if "__wrapped__" in getattr(value, "__dict__", ()) and not self._meet(type(value).__module__):
            # A cache or a compiler around a function, whose own state does not change the results.
            return [type(value), value.__wrapped__]
        return [type(value), *self._state(value)]

    def _state(self, value: Any) -> list[Any]:
        """What pickle would store."""
        try:
            reducer = copyreg.dispatch_table.get(type(value))
            reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:
            # A lock, an open file or a connection.
            return [getattr(value, "__dict__", None)] if self._meet(type(value).__module__) else []
        if isinstance(reduced, str):
            self._meet(getattr(value, "__module__", None) or "builtins")
            return [reduced]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _definition(self, value: Any) -> list[Any]:
        if isinstance(value, type):
            if not self._meet(value.__module__):
                return [value.__module__, value.__qualname__, value.__bases__]
            members = {name: member for name, member in sorted(vars(value).items()) if name not in _CLASS_BOOKKEEPING}
            return [type(value), value.__bases__, members]
        bound = [value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__]
        # A decorator's wrapper carries the `__module__` of what it wraps, but has its own globals.
        if not self._meet(value.__globals__.get("__name__") or "__main__"):
            return bound
        return [*bound, vars(value), *self._used_by(value)]

    def _used_by(self, function: FunctionType) -> list[Any]:
        """The globals that a function reads, and the modules that it imports."""
        steps = list(_instructions(function.__code__))
        used = [
            (step.argval, function.__globals__[step.argval])
            for step in steps
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in function.__globals__
        ]
        for place, step in enumerate(steps):
            if step.opname == "IMPORT_NAME":
                level, members = (earlier.argval for earlier in steps[place - 2 : place])
                # An import that fails here is optional, or fails the fit.
                with suppress(Exception):
                    name = util.resolve_name("." * level + step.argval, function.__globals__.get("__package__"))
                    if self._meet(name):
                        used += [(name, __import__(name, fromlist=members)), (name, import_module(name))]
        names = {step.argval for step in steps if step.opcode in dis.hasname}
        reachable = None if names & {"getattr", "vars"} else names
        return [(name, self._module(one, reachable) if isinstance(one, ModuleType) else one) for name, one in used]

    def _module(self, module: ModuleType, names: set[str] | None) -> list[Any]:
        """Of the user's own, the members with these names, or else all."""
        if not self._meet(module.__name__):
            return [module.__name__]
        members = [
            (name, self._module(member, names - {name}) if names and isinstance(member, ModuleType) else member)
            for name, member in sorted(vars(module).items())
            if not name.startswith("__") and (names is None or name in names)
        ]
        return [module.__name__, members]


def _is_found_by_name(definition: Any) -> bool:
    """False of lambdas, closures, and what a notebook has since defined anew."""
    found: Any = sys.modules.get(definition.__module__)
    for name in definition.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is definition


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _file_digest(module: ModuleType | None) -> str | None:
    """A script has none: its code reaches the workers from memory, and it may ask for more repeats next time."""
    if module is not None and module.__name__ != "__main__":
        with suppress(OSError):
            return _hashed(Path(getattr(module, "__file__", None) or "").read_bytes())
    return None


def _hashed(plain: Any) -> str:
    return hashlib.sha256(repr(plain).encode()).hexdigest()[:32]
