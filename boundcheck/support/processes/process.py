"""One worker process, as its parent sees it.

It is a new interpreter, not a `multiprocessing` child: that would run an unguarded script again or, forked,
inherit locks held by the caller's threads.
"""

import contextlib
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from boundcheck.support.processes import serve

if sys.platform == "win32":
    from boundcheck.support.processes.windows_tether import Tether
else:
    from boundcheck.support.processes.tether import Tether

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
POLL_SECONDS = 0.2  # measuring memory reads the whole process table, which is slow
IMPORT_SECONDS = 120  # added to an item's limit until its function is loaded


@dataclass(frozen=True)
class Task:
    """A pickled function and item, with the seconds and bytes that the call may take."""

    function: bytes
    item: bytes
    limit: float | None = None
    memory: int | None = None
    imports: Sequence[str] = ()  # modules that the worker imports before it unpickles either


@dataclass(frozen=True)
class Lost:
    """Stands in for the result of an item whose process was stopped or died."""

    cause: Literal["time", "memory", "crash"]
    reason: str

    def __str__(self) -> str:
        return self.reason


class Abandoned(Exception):
    """Nobody is waiting for this task any more."""


class Process:
    """Runs one task at a time. After a loss it is of no more use, and must be killed."""

    def __init__(self) -> None:
        self._tether = Tether()
        self._child = subprocess.Popen(
            [sys.executable, "-P", serve.__file__, *self._tether.arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"PYTHONHASHSEED": "0", **os.environ, **ONE_THREAD},
            **self._tether.options,
        )
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._unanswered = 0
        self._killing = threading.Lock()
        self._killed = False
        threading.Thread(target=self._relay, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def post(self, task: Task) -> None:
        """Start a task without waiting for it. Only the last one posted has its reply read."""
        self._unanswered += 1
        self._requests.put(pickle.dumps((str(Path.cwd()), sys.path, task.imports, task.function, task.item)))

    def run(self, task: Task, abandoned: Callable[[], bool]) -> bytes | Lost:
        self.post(task)
        limit = math.inf if task.limit is None else task.limit
        deadline = time.monotonic() + limit + IMPORT_SECONDS
        while not abandoned():
            try:
                reply = self._replies.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if lost := self._inspect(task, deadline):
                    return lost
                continue
            if reply is None:
                return self._crash()
            if reply:
                self._unanswered -= 1
                if not self._unanswered:
                    return reply
            elif self._unanswered == 1:
                deadline = time.monotonic() + limit
        raise Abandoned

    def kill(self) -> None:
        with self._killing:
            if not self._killed:
                self._killed = True
                self._tether.cut(self._child.pid)
                self._child.kill()
                self._child.wait()
                self._requests.put(None)

    def _relay(self) -> None:
        """Carry messages both ways on a thread of its own, since a pipe can block and has no timeout."""
        assert self._child.stdin
        assert self._child.stdout
        with contextlib.suppress(OSError), self._child.stdin as requests, self._child.stdout as replies:
            if pid := serve.receive(replies):
                self._tether.attach(int.from_bytes(pid))
            while pid and (request := self._requests.get()) is not None:
                serve.send(requests, request)
                while (reply := serve.receive(replies)) == b"":
                    self._replies.put(reply)
                self._replies.put(reply)
        self._replies.put(None)

    def _inspect(self, task: Task, deadline: float) -> Lost | None:
        if not self.alive:  # a forked descendant can keep the pipe open
            return self._crash()
        if time.monotonic() > deadline:
            return Lost("time", f"it passed the time limit of {task.limit:g} s")
        if task.memory is not None and _resident_bytes(self._child.pid) > task.memory:
            return Lost("memory", f"it passed the memory limit of {task.memory / 1e6:,.0f} MB")
        return None

    def _crash(self) -> Lost:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(1)  # its pipes close a moment before its status is known
        self.kill()
        status = self._child.returncode
        how = f"signal {-status}, {signal.strsignal(-status)}" if status < 0 else f"exit status {status}"
        return Lost("crash", f"its process died ({how})")


def _resident_bytes(pid: int) -> int:
    """The memory in use by a process and its descendants."""
    import psutil

    try:
        root = psutil.Process(pid)
        return sum(process.memory_info().rss for process in [root, *root.children(recursive=True)])
    except psutil.Error:  # one of them has just ended; the next look will tell
        return 0
