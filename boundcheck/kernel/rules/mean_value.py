"""The mean value theorem: a gap that has its sign at one point, and grows away from there, keeps it."""

from dataclasses import dataclass
from itertools import chain
from typing import Literal

from boundcheck.algebra.calculus import (
    balanced,
    bases_of_exponentials,
    cancelled,
    derivative,
    is_smooth_in,
    smoothness,
)
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import bounds, compares_numbers, gap_of, unequal
from boundcheck.terms.parts import is_scalar, replaced
from boundcheck.terms.term import Term

Side = Literal["above", "below", "either"]


@dataclass(frozen=True)
class MeanValue(Rule, name="mean-value"):
    """The conclusion holds at an anchor, and its gap grows from there to the variable's own value.

    Only the conclusion varies. The facts stay as they are.
    """

    variable: Term  # or any other number in the conclusion
    anchor: Term
    side: Side  # of the anchor, on which the variable lies
    by_slope: bool  # strictness comes from the derivative, and not from the anchor

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        x, anchor, wanted = self.variable, self.anchor, goal.conclusion
        require(compares_numbers(wanted, ("le", "lt")), "it is no inequality between numbers")
        require(is_scalar(x) and is_scalar(anchor), "only a number can vary")
        require(wanted.op == "lt" or not self.by_slope, "nothing needs to be strict")
        opposite = wanted.rebuilt(*reversed(wanted.args))
        needs, paths = {
            "above": ([anchor <= x], [(anchor, x, wanted)]),
            "below": ([x <= anchor], [(x, anchor, opposite)]),
            "either": ([], [(anchor, x, wanted), (x, anchor, opposite)]),
        }[self.side]
        if self.by_slope:
            needs.append(unequal(x, anchor))
        for base in bases_of_exponentials(wanted, x):
            needs += [base > 0, replaced(base, {x: anchor}) > 0]
        there = replaced(Term("le", wanted.args, wanted.data) if self.by_slope else wanted, {x: anchor})
        smooth, signs = zip(*(self._rises(goal, *path) for path in paths), strict=True)
        return *goal.needing(needs), *chain(*smooth), goal.showing(there), *signs

    def _rises(self, goal: Goal, low: Term, high: Term, order: Term) -> tuple[tuple[Goal, ...], Goal]:
        """That the gap of a comparison has a derivative between two points, which has its sign."""
        between = goal.fresh_variable("ξ", Term("real", [low, high], "()"))
        function = gap_of(replaced(order, {self.variable: between}))
        require(between in function.free and is_smooth_in(function, between), "it is no smooth function")
        inside = goal.assuming(*bounds(between, *between.args))
        sign = balanced("lt" if self.by_slope else "le", cancelled(derivative(function, between)))
        return inside.needing(smoothness(function, between), values=[function]), inside.showing(sign)
