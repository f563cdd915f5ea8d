"""Tasks on a Dask cluster.

Dask cannot stop a task that has begun. So each of its threads only supervises a process of ours, and limits,
retries and exceptions behave exactly as they do locally.
"""

import contextlib
import importlib.util
import logging
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

import distributed

from boundcheck.errors import InputError
from boundcheck.parallel.outcomes import Lost, WorkLost
from boundcheck.parallel.pool import Pool
from boundcheck.parallel.process import Abandoned, Task

CONNECT_SECONDS = 5.0
WORKER_SECONDS = 60.0
IDLE_SECONDS = 2.0

# These belong to the Dask worker that imports this module.
_pool = Pool()
_this_thread = threading.local()


def run_all(tasks: Sequence[Task], address: str) -> Generator[tuple[int, bytes | Lost], None, None]:
    """Each task's position and reply, as they finish. Closing the generator stops those under way."""
    with _no_logged_tracebacks(), _connect(address) as client:
        _check_workers(client, address)
        futures = client.map(_supervise, tasks, key="boundcheck", pure=False)
        positions = {future.key: position for position, future in enumerate(futures)}
        for future in distributed.as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
            yield positions[future.key], _reply(future, address)


@contextlib.contextmanager
def _no_logged_tracebacks() -> Iterator[None]:
    """Dask's client logs one when it loses its scheduler, which we report in a line."""

    def plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logger = logging.getLogger("distributed.client")
    logger.addFilter(plain)
    try:
        yield
    finally:
        logger.removeFilter(plain)


def _connect(address: str) -> Any:
    if not address.strip():
        raise InputError("the Dask scheduler's address is empty")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, TimeoutError):
        raise InputError(f"{address}: no Dask scheduler answered within {CONNECT_SECONDS:g} s") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{address}: cannot be used as a Dask scheduler's address: {error}") from None


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise InputError(f"{address}: no worker joined the cluster within {WORKER_SECONDS:g} s") from None
    installed = client.run(lambda: importlib.util.find_spec("boundcheck") is not None, on_error="ignore")
    if missing := [worker for worker, found in installed.items() if not found]:
        raise InputError(f"{address}: boundcheck is not installed on the worker at {missing[0]}")


def _reply(future: Any, address: str) -> bytes | Lost:
    try:
        reply: bytes | Lost = future.result()
    except distributed.KilledWorker:
        return Lost("crash", "every Dask worker that took it died")
    except (CancelledError, OSError) as error:
        raise WorkLost(f"{address}: the cluster dropped the work: {error}") from None
    return reply


def _supervise(task: Task) -> bytes | Lost | None:
    """Run a task from a Dask worker's thread, whose process ends soon after the tasks stop coming."""
    worker = distributed.get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    if timer := getattr(_this_thread, "timer", None):
        timer.cancel()
    try:
        with contextlib.suppress(Abandoned):
            return _pool.run(task, lambda: state.state == "cancelled" or worker.status.name == "closing")
        return None
    finally:
        _this_thread.timer = threading.Timer(IDLE_SECONDS, _pool.close)
        _this_thread.timer.daemon = True
        _this_thread.timer.start()
