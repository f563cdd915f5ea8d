"""Goals that need no solver: those that intervals decide, and those without variables."""

from dataclasses import dataclass

from boundcheck.evaluate.rigorous import truth_of
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter

_PRECISIONS = (128, 1024)
_WORK = 1_000_000


@dataclass(frozen=True)
class Intervals(Rule, name="intervals"):
    """The conclusion is a fact, or follows from the range of each of its parts."""

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(goal.ranges.holds(goal.conclusion), "intervals do not show it")
        return ()


@dataclass(frozen=True)
class Evaluation(Rule, name="evaluation"):
    """The conclusion has no variable, and is true in exact or ball arithmetic."""

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(not goal.conclusion.free, "it has variables")
        for precision in _PRECISIONS:
            with meter.at_most(_WORK):
                truth = truth_of(goal.conclusion, precision, meter)
            if truth is not None:
                break
        require(truth is True, "computing it does not show it")
        return ()
