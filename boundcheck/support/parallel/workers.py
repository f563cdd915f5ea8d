"""Where work runs, and the two ways to hand it out."""

import contextlib
import importlib
import os
import pickle
import queue
import sys
import threading
import weakref
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Self, TypeVar

import cloudpickle

from boundcheck.support.errors import InputError
from boundcheck.support.parallel.errors import WorkLost
from boundcheck.support.processes.pool import Pool
from boundcheck.support.processes.process import Lost, Task
from boundcheck.support.processes.serve import unpack

Item = TypeVar("Item")
Result = TypeVar("Result")
Replies = Generator[tuple[int, bytes | Lost], None, None]

CLAIM_MEMORY = 850_000_000  # bytes: two workers that check claims, and their parent, stay within 2 GB


class Workers:
    """Up to `jobs` local processes (one for each core by default), or the Dask cluster at `scheduler`.

    `memory` caps the resident bytes of each worker together with its children. Local processes start on
    demand and are reused until this object is closed or collected. A worker has imported the modules in
    `imports` before it unpickles an item.
    """

    def __init__(
        self,
        jobs: int | None = None,
        scheduler: str | None = None,
        *,
        memory: int | None = None,
        imports: Sequence[str] = (),
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs must be at least 1, not {jobs}")
        self.jobs = jobs or _cores()
        self.scheduler = scheduler
        self.memory = memory
        self.imports = tuple(imports)
        self._pool = Pool()
        weakref.finalize(self, self._pool.close)

    def warm(self, *modules: str) -> None:
        """Have one process import these modules in the background, while the caller does its own imports."""
        if self.scheduler is None:
            for module in modules:
                self._pool.warm(Task(pickle.dumps(importlib.import_module), pickle.dumps(module)))

    def close(self) -> None:
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, tasks: Sequence[Task]) -> Replies:
        if self.scheduler is None:
            return _run_locally(self._pool, tasks, self.jobs)
        try:
            from boundcheck.support.parallel import cluster
        except ImportError:
            raise InputError("a scheduler needs Dask: pip install 'boundcheck[cluster]'") from None
        return cluster.run_all(tasks, self.scheduler)


def spread(
    function: Callable[[Item], Result], items: Iterable[Item], workers: Workers, *, limit: float | None = None
) -> Generator[tuple[int, Result | Lost], None, None]:
    """Each item's position and result, in the order in which they finish.

    An item that takes more than `limit` seconds is `Lost`, and so is one whose process dies, or fills its
    memory, twice. An exception in the function is raised here, and stops the other items.
    """
    items = list(items)
    supervised = any(option is not None for option in (limit, workers.memory, workers.scheduler))
    if not supervised and min(workers.jobs, len(items)) <= 1:
        yield from _run_here(function, items)
        return
    if not items:
        return
    pickled = cloudpickle.dumps(function)
    tasks = [Task(pickled, cloudpickle.dumps(item), limit, workers.memory, workers.imports) for item in items]
    with contextlib.closing(workers._run(tasks)) as replies:
        for position, reply in replies:
            yield position, reply if isinstance(reply, Lost) else unpack(reply)


def gather(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    workers: Workers,
    *,
    limit: float | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Result]:
    """The results of `spread` in the order of the items. Raises `WorkLost` if one is missing.

    After each item, `progress` is told how many are done and how many there are.
    """
    items = list(items)
    results: dict[int, Result] = {}
    with contextlib.closing(spread(function, items, workers, limit=limit)) as outcomes:
        for position, outcome in outcomes:
            if isinstance(outcome, Lost):
                raise WorkLost(f"part {position + 1} of {len(items)} was lost: {outcome.reason}")
            results[position] = outcome
            if progress:
                progress(len(results), len(items))
    return [results[position] for position in range(len(items))]


def _run_here(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterable[tuple[int, Result]]:
    """Use one BLAS thread, as a worker does: the number of threads changes how sums are rounded."""
    from threadpoolctl import ThreadpoolController

    libraries = ThreadpoolController()
    for position, item in enumerate(items):
        with libraries.limit(limits=1):
            result = function(item)
        yield position, result


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _run_locally(pool: Pool, tasks: Sequence[Task], jobs: int) -> Replies:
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


def _wait(finished: queue.SimpleQueue[Result]) -> Result:
    """Wait in short spells, because Ctrl-C does not interrupt a lock on Windows."""
    while True:
        with contextlib.suppress(queue.Empty):
            return finished.get(timeout=0.2)
