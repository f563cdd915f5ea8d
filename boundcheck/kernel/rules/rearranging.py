"""A sum of numbers or matrices equals one of the same terms in another order."""

from dataclasses import dataclass
from typing import Literal

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected, Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import equal
from boundcheck.terms.parts import ZERO, at, replaced, with_tidy_indices
from boundcheck.terms.rewriting import fresh
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, Matrix, Scalar
from boundcheck.terms.term import Term

Way = Literal["shift", "reverse", "split", "regroup", "swap"]


@dataclass(frozen=True)
class Rearrange(Rule, name="rearrange"):
    """Put the rearranged sum in the conclusion, and keep the equation as a fact.

    way       by
    shift     the new start
    reverse   nothing
    split     where the second part starts
    regroup   how many groups, and how many terms in each
    swap      nothing, or where the new outer range stops if the inner one stops at the outer index plus s
    """

    total: Term
    way: Way
    by: tuple[Term, ...] = ()

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        new, needs, ends = self.rearranged(goal)
        rest = goal.showing(
            replaced(goal.conclusion, {self.total: new}), equal(self.total, new), defined=True
        )
        return *goal.needing(needs, values=[self.total, *self.by, *ends]), rest

    def rearranged(self, goal: Goal) -> tuple[Term, list[Term], list[Term]]:
        """The new sum, what must hold, and the ends that it computes though the old one may not."""
        total = self.total
        require(total.op == "sum" and isinstance(total.sort, Scalar | Matrix), "it is no sum")
        _, counter, start, stop = total.args
        require(all(each.sort == INTEGER for each in (start, stop, *self.by)), "the ends must be integers")
        i = goal.fresh_index(counter.name)
        j = fresh(goal.fresh_index("j"), [i, *goal.symbols])
        match self.way, self.by:
            case "shift", (first,):
                return _sum(at(total, i + start - first), i, first, stop - start + first), [], []
            case "reverse", ():
                return _sum(at(total, start + stop - 1 - i), i, start, stop), [], []
            case "split", (middle,):
                head, tail = _sum(at(total, i), i, start, middle), _sum(at(total, i), i, middle, stop)
                return head + tail, [start <= middle, middle <= stop], []
            case "regroup", (groups, size):
                group = _sum(at(total, start + i * size + j), j, ZERO, size)
                return (
                    _sum(group, i, ZERO, groups),
                    [size >= 0, groups >= 0, equal(stop, start + groups * size)],
                    [],
                )
            case "swap", () | (_,) if (inner := at(total, i)).op == "sum":
                return self._swapped(inner, i, j)
        raise Rejected("it cannot be rearranged in that way")

    def _swapped(self, inner: Term, i: Term, j: Term) -> tuple[Term, list[Term], list[Term]]:
        (_, _, start, stop), (_, _, low, high) = self.total.args, inner.args
        require(low.sort == high.sort == INTEGER, "the ends must be integers")
        if not self.by:
            require(i not in low.free | high.free, "the inner range moves")
            return _sum(_sum(at(inner, j), i, start, stop), j, low, high), [], [low, high]
        (last,), s = self.by, tidy(high - i)
        require(i not in low.free | s.free, "the pairs are no triangle")
        # j < i + s exactly if i >= j - s + 1, which is in the outer range for every j that counts.
        swapped = _sum(_sum(at(inner, j), i, j - s + 1, stop), j, low, last)
        return swapped, [start + s <= low + 1, stop + s <= last + 1], [low, s]


def _sum(body: Term, index: Term, start: Term, stop: Term) -> Term:
    return with_tidy_indices(Term("sum", [body, index, start, stop]))
