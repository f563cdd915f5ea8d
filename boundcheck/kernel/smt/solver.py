"""Z3, in a process that can be killed: its own limits do not bound its running time."""

import atexit
import time
from collections.abc import Callable
from threading import Lock
from typing import TypeVar

from boundcheck.numbers.constraints import WORK_PER_STEP, Query
from boundcheck.support.meter import Meter
from boundcheck.support.processes.pool import Pool
from boundcheck.support.processes.process import Lost

Answer = TypeVar("Answer")

_CALL_WORK = 6000
_STEPS_PER_SECOND = 40_000  # far below its usual pace: a solver this slow has stopped counting
_LEAST_SECONDS = 3
_MEMORY = 2 * 10**9
_TURN = Lock()  # threads share the one process
_POOL = Pool()
atexit.register(_POOL.close)


def ask(question: Callable[[Query], tuple[Answer, float]], query: Query, meter: Meter) -> Answer | None:
    """A question returns its answer and its work. There is no answer if the process had to be killed."""
    meter.charge(_CALL_WORK)
    with _TURN:
        limit = min(_LEAST_SECONDS + query.steps / _STEPS_PER_SECOND, meter.deadline - time.monotonic())
        reply = _POOL.call(question, query, limit=max(limit, 0.001), memory=_MEMORY)
    if isinstance(reply, Lost):
        meter.charge(3 * query.steps * WORK_PER_STEP)  # it has used up its share, whatever it had counted
        return None
    answer, work = reply
    meter.charge(work)
    return answer
