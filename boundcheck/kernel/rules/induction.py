"""Induction runs over a new index. The facts and the domains stay, so no list changes its length."""

from collections.abc import Callable
from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import at, replaced, with_tidy_indices
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class InductionOverRange(Rule, name="range-induction"):
    """The conclusion is an `all`, which holds at one end of its range and passes to each next index."""

    downwards: bool = False

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        every = goal.conclusion
        require(every.op == "all", "the conclusion is not about every index")
        _, counter, start, stop = every.args
        require(start.sort == stop.sort == INTEGER, "the ends of the range must be integers")
        occupied = goal.assuming(start < stop)
        ends = start, tidy(stop - 1)
        return _cases(occupied, lambda key: at(every, key), counter.name, *ends, downwards=self.downwards)


@dataclass(frozen=True)
class Induction(Rule, name="induction"):
    """The conclusion holds with `first` in the place of an integer, and passes from there up to it."""

    on: Term
    first: Term

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(self.on in goal.symbols, "induction needs a variable")
        require(self.on.sort == self.first.sort == INTEGER, "induction needs integers")
        cases = _cases(goal, lambda key: replaced(goal.conclusion, {self.on: key}), "m", self.first, self.on)
        return *goal.needing([self.first <= self.on]), *cases


def _cases(
    goal: Goal, claim: Callable[[Term], Term], name: str, first: Term, last: Term, *, downwards: bool = False
) -> tuple[Goal, Goal]:
    key = goal.fresh_index(name)
    places = (last, key + 1, key) if downwards else (first, key, key + 1)
    base, before, after = (with_tidy_indices(claim(value)) for value in places)
    return goal.showing(base), goal.showing(after, first <= key, key < last, before)
