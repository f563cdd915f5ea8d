"""The worker processes of one machine: reused while they are sound, replaced when they are not."""

import pickle
import threading
from collections.abc import Callable
from typing import TypeVar

from boundcheck.support.processes.process import Lost, Process, Task
from boundcheck.support.processes.serve import unpack

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool:
    """Starts a process whenever none is idle. Any number of threads may use it at once."""

    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._lock = threading.Lock()

    def warm(self, task: Task) -> None:
        process = self._take()
        process.post(task)
        self._keep(process)

    def call(
        self, function: Callable[[Item], Result], item: Item, *, limit: float, memory: int
    ) -> Result | Lost:
        """A module's function at one item, within so many seconds and bytes."""
        reply = self.run(Task(pickle.dumps(function), pickle.dumps(item), limit, memory), lambda: False)
        return reply if isinstance(reply, Lost) else unpack(reply)

    def run(self, task: Task, abandoned: Callable[[], bool]) -> bytes | Lost:
        """The reply to a task. A crash or a full memory may not be its fault, so it gets a second process."""
        outcome = self._attempt(self._take(), task, abandoned)
        if isinstance(outcome, Lost) and outcome.cause != "time":
            return self._attempt(Process(), task, abandoned)
        return outcome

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
