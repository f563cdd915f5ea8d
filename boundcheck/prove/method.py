"""The interface of a proof method."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from boundcheck.kernel.goal import Goal
from boundcheck.support.meter import Meter

Certificate = Mapping[str, Any]
LOGIC_RANK = 10  # below this, a final reduction gives each of its subgoals an allowance of its own
GUESSING_RANK = 50  # from here on, a method is asked only if its branch has cost left to spend
LAST_RESORT_RANK = 95  # and from here on, only about a goal that the statement cannot do without


@dataclass(frozen=True)
class Reduction:
    """The claim that a goal holds if these subgoals do."""

    note: str  # for the reader
    subgoals: tuple[Goal, ...] = ()
    lemmas: tuple[str, ...] = ()
    certificate: Certificate = field(default_factory=dict)  # JSON that tells it from the method's others
    cost: int = 1  # 0 for a step that strictly simplifies, more for a guess
    final: bool = False  # the subgoals are equivalent to the goal, so nothing else is worth trying


Reductions = Callable[[Goal, Meter], Iterable[Reduction]]
Recheck = Callable[[Goal, Certificate, Meter], Reduction | None]


@dataclass(frozen=True)
class Method:
    name: str
    rank: int  # lower ranks are tried first
    reductions: Reductions
    recheck: Recheck | None = None  # for a method that searches: its reduction from the certificate alone

    def rederive(self, goal: Goal, certificate: Certificate, meter: Meter) -> Reduction | None:
        if self.recheck is not None:
            return self.recheck(goal, certificate, meter)
        return next((each for each in self.reductions(goal, meter) if each.certificate == certificate), None)


def method(name: str, *, rank: int, recheck: Recheck | None = None) -> Callable[[Reductions], Method]:
    """Make a method of a deterministic generator of reductions."""
    return lambda reductions: Method(name, rank, reductions, recheck)
