"""Tasks in the processes of this machine."""

import contextlib
import queue
import threading
from collections.abc import Generator, Sequence
from typing import TypeVar

from boundcheck.support.processes.outcomes import Lost
from boundcheck.support.processes.pool import Pool
from boundcheck.support.processes.process import Task

_T = TypeVar("_T")


def run_all(pool: Pool, tasks: Sequence[Task], jobs: int) -> Generator[tuple[int, bytes | Lost], None, None]:
    """Each task's position and reply, as they finish. Closing the generator stops those under way."""
    waiting = iter(enumerate(tasks))
    finished: queue.SimpleQueue[tuple[int, bytes | Lost] | Exception] = queue.SimpleQueue()
    stop, turn = threading.Event(), threading.Lock()

    def feed() -> None:
        try:
            while not stop.is_set():
                with turn:
                    position, task = next(waiting, (0, None))
                if task is None:
                    return
                finished.put((position, pool.run(task, stop.is_set)))
        except Exception as error:
            finished.put(error)

    # Daemons, unlike an executor's threads, do not hold up an exit until every task is done.
    feeders = [threading.Thread(target=feed, daemon=True) for _ in range(min(jobs, len(tasks)))]
    try:
        for feeder in feeders:
            feeder.start()
        for _ in tasks:
            if isinstance(outcome := _wait(finished), Exception):
                raise outcome
            yield outcome
    finally:
        stop.set()
        for feeder in filter(threading.Thread.is_alive, feeders):
            feeder.join(timeout=2)


def _wait(finished: queue.SimpleQueue[_T]) -> _T:
    """Wait in short spells, because Ctrl-C does not interrupt a lock on Windows."""
    while True:
        with contextlib.suppress(queue.Empty):
            return finished.get(timeout=0.2)
