"""Goals that need no solver: those that intervals settle, and those without variables."""

from collections.abc import Iterator
from contextlib import suppress

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue

_PRECISIONS = (128, 1024)
_WORK = 1_000_000


@method("intervals", rank=10)
def intervals(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if goal.conclusion in goal.facts:
        yield Reduction("This is a hypothesis.")
    elif goal.ranges.holds(goal.conclusion):
        yield Reduction("This follows from the range of each part.")


@method("evaluation", rank=11)
def evaluation(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    for precision in () if goal.conclusion.free else _PRECISIONS:
        numbers, truth = Balls(precision, meter=meter), None
        with suppress(NoValue), numbers.active(), meter.at_most(_WORK):
            truth = Frame(numbers, {})(goal.conclusion)
        if truth is True:
            yield Reduction("Compute both sides, exactly or in ball arithmetic.")
        if truth is not None:
            return
