"""Holding the warehouse's file, for as short a time as possible: a writer excludes everyone else."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from lcwh import sql
from lcwh.errors import LcwhError
from lcwh.quoting import literal
from lcwh.spelling import argument, command
from lcwh.warehouse import compacting, locks, schema
from lcwh.warehouse.engine import Engine, plain_errors
from lcwh.warehouse.interrupts import interruptible

_READ_ONLY = "read_only"
# Files of DuckDB 2.0's own default do not open in 1.4 or 1.5.
_WRITABLE = "storage_version 'v1.4.0'"


class NoWarehouseError(LcwhError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"There is no warehouse at {path}. Build one with {command('ingest')}, or name another with"
            f" {argument('path')}."
        )


def path_of(given: str | os.PathLike[str] | None) -> Path:
    return Path(given or os.environ.get("LCWH_DB") or "lcwh.duckdb").expanduser()


@contextmanager
def reading(engine: Engine, path: Path) -> Iterator[None]:
    """Attach the warehouse to `engine`. Any thread may end this, and in any order with other readers."""
    with plain_errors():
        with _shared(engine, path):
            version = schema.version(engine, path)
            if version == schema.FORMAT_VERSION:
                yield
                return
        if version is None:
            raise NoWarehouseError(path)
        with ExitStack() as scratch:
            if not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)):
                path = _private_copy(path, scratch)
            # An empty write is enough to migrate an older format.
            with writing(path):
                pass
            with reading(engine, path):
                yield


def _private_copy(path: Path, scratch: ExitStack) -> Path:
    """Migrated anew for each read, which is slow but leaves nothing behind."""
    copy = Path(scratch.enter_context(TemporaryDirectory()), path.name)
    return shutil.copyfile(path, copy)


@contextmanager
def writing(path: Path) -> Iterator[Engine]:
    """One transaction, which creates the warehouse if need be and leaves nothing behind if it fails.

    Its engine is new, so that nothing from an earlier query or a failed write can reach it.
    """
    _refuse_folder(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    wait = locks.Wait(path, locks.WRITER_PATIENCE_SECONDS)
    with plain_errors(), locks.claimed(wait, is_writer=True), locks.first_in_queue(wait), closing(Engine()) as engine:
        is_new = not _has_content(path)
        if is_new:
            path.resolve().unlink(missing_ok=True)
        else:
            # Opening a file for writing can change it, so a stranger's is refused before that.
            with _attached(engine, wait, _READ_ONLY):
                schema.version(engine, path)
        with _attached(engine, wait, _WRITABLE), interruptible(engine.connection):
            version = schema.version(engine, path)
            try:
                engine.run("begin")
                schema.bring_up_to_date(engine, version)
                yield engine
                engine.run("commit")
            except BaseException:
                with suppress(duckdb.Error):
                    engine.run("rollback")
                if is_new and version is None:
                    with suppress(OSError):
                        path.resolve().unlink()
                raise
            compacting.discard_draft(path)
            is_wasteful = not is_new and compacting.has_much_free_space(engine)
        if is_wasteful:
            with ExitStack() as held:
                if _attach(engine, path, _READ_ONLY, held) is None:
                    compacting.compact(engine, path, _WRITABLE, held.close)


def in_memory() -> Engine:
    engine = Engine()
    engine.run("attach ':memory:' as warehouse; use warehouse")
    engine.connection.execute("".join(sql.definitions("tables") + sql.definitions("macros")))
    # Defining them all would slow a small job.
    engine.define_on_demand("views")
    return engine


def _refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise LcwhError(f"{path} is a folder. Give {argument('path')} the path of a file.")


def _has_content(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False


@contextmanager
def _shared(engine: Engine, path: Path) -> Iterator[None]:
    _refuse_folder(path)
    wait = locks.Wait(path, locks.READER_PATIENCE_SECONDS)
    with locks.claimed(wait, is_writer=False):
        while True:
            with ExitStack() as held:
                holder: str | None = "another process"
                if _has_content(path):
                    # It vanishes if the write that was to create it fails.
                    with suppress(FileNotFoundError):
                        is_pinned = held.enter_context(locks.pinned(path))
                        holder = _attach(engine, path, _READ_ONLY, held) or (None if is_pinned else holder)
                elif not locks.has_queue(path) and not _has_content(path):
                    raise NoWarehouseError(path)
                if holder is None:
                    yield
                    return
            if locks.has_queue(path):
                wait.in_queue(locks.ANOTHER_WRITER)
            else:
                wait.with_limit(holder)


@contextmanager
def _attached(engine: Engine, wait: locks.Wait, options: str) -> Iterator[None]:
    with ExitStack() as held:
        while holder := _attach(engine, wait.path, options, held):
            wait.with_limit(holder)
        yield


def _attach(engine: Engine, path: Path, options: str, held: ExitStack) -> str | None:
    """Attach the file until `held` closes or, if it is in use, say by whom."""
    try:
        engine.run(f"attach {literal(path.absolute())} as warehouse (type duckdb, {options})")
    except duckdb.Error as error:
        if holder := _holder(str(error)):
            return holder
        if not path.exists() and options == _READ_ONLY:
            raise FileNotFoundError from error
        raise _unusable(path, str(error)) from error
    held.callback(_detach, engine)
    engine.run("use warehouse")
    return None


def _detach(engine: Engine) -> None:
    with suppress(duckdb.Error):
        engine.run("use memory; detach warehouse")


def _holder(message: str) -> str | None:
    if "file handle conflict" in message:
        return locks.THIS_PROCESS
    named = re.search(r"(?:held|open) in\s+(.*?\(?PID \d+\)?)", message)
    return named[1] if named else "another process" if "Could not set lock" in message else None


def _unusable(path: Path, message: str) -> LcwhError:
    if "not a valid DuckDB" in message:
        return schema.foreign(path)
    return LcwhError(f"Cannot open {path}: {message.splitlines()[0]}")
