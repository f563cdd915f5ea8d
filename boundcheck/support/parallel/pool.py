"""The worker processes of one machine: reused while they are sound, replaced when they are not."""

import contextlib
import queue
import threading
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from boundcheck.support.parallel.outcomes import Lost
from boundcheck.support.parallel.process import Process, Task

_T = TypeVar("_T")


class Pool:
    """Starts a process whenever none is idle. Any number of threads may use it at once."""

    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._lock = threading.Lock()

    def warm(self, task: Task) -> None:
        process = self._take()
        process.post(task)
        self._keep(process)

    def run(self, task: Task, abandoned: Callable[[], bool]) -> bytes | Lost:
        """The reply to a task. A crash or a full memory may not be its fault, so it gets a second process."""
        outcome = self._attempt(self._take(), task, abandoned)
        if isinstance(outcome, Lost) and outcome.cause != "time":
            return self._attempt(Process(), task, abandoned)
        return outcome

    def run_all(self, tasks: Sequence[Task], jobs: int) -> Generator[tuple[int, bytes | Lost], None, None]:
        """Each task's position and reply, as they finish. Closing the generator stops those under way."""
        waiting = iter(enumerate(tasks))
        finished: queue.SimpleQueue[tuple[int, bytes | Lost] | Exception] = queue.SimpleQueue()
        stop = threading.Event()

        def feed() -> None:
            try:
                while not stop.is_set():
                    with self._lock:
                        position, task = next(waiting, (0, None))
                    if task is None:
                        return
                    finished.put((position, self.run(task, stop.is_set)))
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

    def close(self) -> None:
        """End the idle processes."""
        with self._lock:
            idle, self._idle = self._idle, []
        for process in idle:
            process.kill()

    def _attempt(self, process: Process, task: Task, abandoned: Callable[[], bool]) -> bytes | Lost:
        outcome = None
        try:
            outcome = process.run(task, abandoned)
            return outcome
        finally:
            if isinstance(outcome, bytes):
                self._keep(process)
            else:
                process.kill()

    def _take(self) -> Process:
        with self._lock:
            while self._idle:
                if (process := self._idle.pop()).alive:
                    return process
                process.kill()
        return Process()

    def _keep(self, process: Process) -> None:
        with self._lock:
            self._idle.append(process)


def _wait(finished: queue.SimpleQueue[_T]) -> _T:
    """Wait in short spells, because Ctrl-C does not interrupt a lock on Windows."""
    while True:
        with contextlib.suppress(queue.Empty):
            return finished.get(timeout=0.2)
