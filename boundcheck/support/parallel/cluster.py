"""Tasks on a Dask cluster.

Dask cannot stop a task that has begun. So each of its threads only supervises a process of ours, and limits,
retries and exceptions behave exactly as they do locally.
"""

import asyncio
import contextlib
import logging
import queue
import time
import warnings
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, cast

import cloudpickle
import distributed
from distributed.versions import VersionMismatchWarning, get_versions

from boundcheck.support.errors import InputError
from boundcheck.support.parallel import handshake
from boundcheck.support.parallel.errors import WorkLost
from boundcheck.support.parallel.handshake import installation, run_if_same
from boundcheck.support.processes.process import Lost, Task

CONNECT_SECONDS = 5.0
WORKER_SECONDS = 60.0
RESTART_SECONDS = 20.0  # for a worker to come back once the last has gone
POLL_SECONDS = 1.0

cloudpickle.register_pickle_by_value(handshake)


def run_all(tasks: Sequence[Task], address: str) -> Generator[tuple[int, bytes | Lost], None, None]:
    """Each task's position and reply, as they finish. Closing the generator stops those under way."""
    with _no_logged_tracebacks(), _connect(address) as client:
        cluster = _Cluster(client, address)
        try:
            cluster.check()
            yield from cluster.run(tasks)
        except (CancelledError, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise WorkLost(f"{address}: the cluster dropped the work: {cause}") from None


class _Cluster:
    """Dask pickles a lambda, and with it the handshake, by value. So those below are needed."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._wanted = installation()
        self._deserted_since: float | None = None

    def check(self) -> None:
        """Dask's own versions come first: between two of them, even a pickle may not load."""
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            cause = f"no worker joined the cluster within {WORKER_SECONDS:g} s"
            raise InputError(f"{self._address}: {cause}") from None
        for worker, report in self._client.get_versions()["workers"].items():
            _require_same_dask(self._address, f"the worker at {worker}", report)
        for worker, found in self._client.run(lambda: installation(), on_error="ignore").items():
            _require_same(self._address, f"the worker at {worker}", found, self._wanted)

    def run(self, tasks: Sequence[Task]) -> Iterator[tuple[int, bytes | Lost]]:
        wanted = self._wanted
        futures = self._client.map(
            lambda task: run_if_same(wanted, task), list(map(asdict, tasks)), key="boundcheck", pure=False
        )
        positions = {future.key: position for position, future in enumerate(futures)}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(finished.put)
        while positions:
            try:
                future = finished.get(timeout=POLL_SECONDS)
            except queue.Empty:
                self._require_a_worker()
            else:
                yield positions.pop(future.key), self._reply(future)

    def _reply(self, future: Any) -> bytes | Lost:
        """A finished task's reply is still on its worker, and may die with it."""
        patience = POLL_SECONDS
        while True:
            try:
                worker, found, reply = future.result(timeout=patience)
            except TimeoutError:
                self._require_a_worker()
                patience *= 2  # or the reply is large, and the network slow
            except distributed.KilledWorker:
                return Lost("crash", "every Dask worker that took it died")
            else:
                self._deserted_since = None
                # It may have joined after the check.
                _require_same(self._address, f"the worker at {worker}", found, self._wanted)
                return cast("bytes | Lost", reply)

    def _require_a_worker(self) -> None:
        """Dask itself would wait for one for ever."""
        if self._client.nthreads(callback_timeout=WORKER_SECONDS):
            self._deserted_since = None
        elif self._deserted_since is None:
            self._deserted_since = time.monotonic()
        elif time.monotonic() - self._deserted_since > RESTART_SECONDS:
            cause = f"the cluster's last worker died, and none joined in {RESTART_SECONDS:g} s"
            raise WorkLost(f"{self._address}: {cause}")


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
        # With some other versions a client cannot even start. A notebook's own thread has a loop already.
        with ThreadPoolExecutor(1) as thread:
            report = thread.submit(asyncio.run, _scheduler_versions(address)).result()
        _require_same_dask(address, "the scheduler", report)
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except InputError:
        raise
    except OSError:
        raise InputError(f"{address}: no Dask scheduler answered within {CONNECT_SECONDS:g} s") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{address}: cannot be used as a Dask scheduler's address: {error}") from None


async def _scheduler_versions(address: str) -> Any:
    security = distributed.Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    async with distributed.rpc(address, timeout=CONNECT_SECONDS, connection_args=security) as scheduler:  # type: ignore[no-untyped-call]
        return await asyncio.wait_for(scheduler.versions(), 2 * CONNECT_SECONDS)


def _require_same_dask(address: str, machine: str, report: Mapping[str, Any]) -> None:
    def essential(packages: Mapping[str, str]) -> dict[str, str]:
        python = ".".join(packages["python"].split(".")[:2])
        return {"Python": python, "dask": packages["dask"], "distributed": packages["distributed"]}

    _require_same(address, machine, essential(report["packages"]), essential(get_versions()["packages"]))


def _require_same(address: str, machine: str, found: Mapping[str, str], wanted: Mapping[str, str]) -> None:
    for package, version in wanted.items():
        if not found[package]:
            raise InputError(f"{address}: {package} is not installed on {machine}")
        if found[package] != version:
            cause = f"{machine} has {package} {found[package]}, and this machine has {version}"
            raise InputError(f"{address}: {cause}; install the same version on both")
