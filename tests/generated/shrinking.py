"""A smaller claim with the same kind of fault."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tests.generated.forms import number
from tests.generated.judging import MISREAD, Fault, judge
from tests.generated.trees import Case

_TRIES = 150
_ILL_TYPED = (TypeError, ValueError, LookupError, AttributeError)


def shrunk(case: Case, fault: Fault) -> tuple[Case, Fault]:
    if fault.kind == MISREAD:
        return case, fault  # most candidates are ill-typed, and would seem to have this fault
    tried = {str(case)}
    candidates = _simpler(case)
    while candidates and len(tried) < _TRIES:
        candidate = candidates.pop()
        if str(candidate) not in tried:
            tried.add(str(candidate))
            if same := _fault_in(candidate, fault.kind):
                case, fault, candidates = candidate, same, _simpler(candidate)
    return case, fault


def _fault_in(case: Case, kind: str) -> Fault | None:
    with suppress(*_ILL_TYPED):
        return next((fault for fault in judge(case).faults if fault.kind == kind), None)
    return None


def _simpler(case: Case) -> list[Case]:
    """The shortest comes last."""
    shorter = (each for each in _changed(case) if len(str(each)) < len(str(case)))
    return sorted(shorter, key=lambda each: -len(str(each)))


def _changed(case: Case) -> Iterator[Case]:
    yield replace(case, premise=None, induction="")
    yield replace(case, other_reading=None)
    yield replace(case, assume=())
    for node in case.nodes:
        if node.children and node != case.show:
            yield from (case.replaced(node, new) for new in (*node.children, number(0), number(1)))
