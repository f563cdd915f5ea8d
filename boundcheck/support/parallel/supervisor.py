"""A Dask worker's side: each of its threads runs a task in a process of ours."""

import threading
from typing import Any

import distributed

from boundcheck.support.processes.pool import Pool
from boundcheck.support.processes.process import Abandoned, Lost, Task

IDLE_SECONDS = 2.0

# These belong to the Dask worker that imports this module.
_pool = Pool()
_this_thread = threading.local()


def supervise(task: dict[str, Any]) -> bytes | Lost | None:
    """Run a task from a Dask worker's thread, whose process ends soon after the tasks stop coming."""
    worker = distributed.get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    if timer := getattr(_this_thread, "timer", None):
        timer.cancel()
    try:
        return _pool.run(Task(**task), lambda: state.state == "cancelled" or worker.status.name == "closing")
    except Abandoned:
        return None
    finally:
        _this_thread.timer = threading.Timer(IDLE_SECONDS, _pool.close)
        _this_thread.timer.daemon = True
        _this_thread.timer.start()
