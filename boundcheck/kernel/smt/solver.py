"""Z3, in a process that can be killed: its own limits do not bound its running time."""

import atexit
import time
from threading import Lock

from boundcheck.kernel.smt.session import WORK_PER_STEP, Query, answer_to
from boundcheck.support.meter import Meter
from boundcheck.support.processes.outcomes import Lost
from boundcheck.support.processes.pool import Pool

_CALL_WORK = 6000
_STEPS_PER_SECOND = 40_000  # far below its usual pace: a solver this slow has stopped counting
_LEAST_SECONDS = 3
_MEMORY = 2 * 10**9
_TURN = Lock()  # threads share the one process
_POOL = Pool()
atexit.register(_POOL.close)


def ask(query: Query, meter: Meter) -> tuple[int, ...] | None:
    meter.charge(_CALL_WORK)
    with _TURN:
        limit = min(_LEAST_SECONDS + query.steps / _STEPS_PER_SECOND, meter.deadline - time.monotonic())
        answer = _POOL.call(answer_to, query, limit=max(limit, 0.001), memory=_MEMORY)
    # A solver that had to be killed has used up its share, whatever it had counted.
    meter.charge(3 * query.steps * WORK_PER_STEP if isinstance(answer, Lost) else answer.work)
    return None if isinstance(answer, Lost) else answer.used
