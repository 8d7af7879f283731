"""A step that runs beside the analyses, on the cores that their SQL leaves idle."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event

from lcwh import sql
from lcwh.udfs.helpers import urgent
from lcwh.warehouse.engine import Engine


@contextmanager
def running(engine: Engine, name: str, source: str, all_curves: bool) -> Iterator[Callable[[], None]]:
    """Yields a function that waits for the step, and gives `engine` its result as a table to read once.

    A transaction has one connection, so the step gets a copy of the mean curves in an engine of its own.
    """
    query = "select curve_id, sizes, scores from chosen_curves($source, $all_curves)"
    engine.prepare(query)
    curves = engine.connection.sql(query, params={"source": source, "all_curves": all_curves}).to_arrow_table()
    is_awaited = Event()
    with closing(Engine()) as own, ThreadPoolExecutor(1, initializer=urgent.set, initargs=(is_awaited,)) as thread:
        own.connection.register("mean_curves", curves)
        script = f"set threads = 1; create table result as {sql.read('aside', name)}"
        own.prepare(script)
        done = thread.submit(own.run, script)

        def hand_over() -> None:
            is_awaited.set()
            done.result()
            engine.connection.register(name, own.connection.table("result").to_arrow_reader(2048))

        try:
            yield hand_over
        finally:
            own.connection.interrupt()
        engine.connection.unregister(name)
