"""Adding up what holds at each index, and unfolding a recurrence."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.recurrences import equations_for
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import within
from boundcheck.terms.parts import at, replaced, with_tidy_indices
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import INTEGER, sizes
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class AddUp(Rule, name="add-up"):
    """Comparisons that hold at every index of a range hold between the sums of their sides.

    They are shown for one index, unless `every` is a fact.
    """

    every: Term
    over: tuple[Term, Term] | None = None  # a part of its range, in place of the whole
    strictly: bool = False  # a strict inequality stays strict, for which the range must not be empty

    def sums(self) -> list[Term]:
        body, counter, *ends = self.every.args
        found = []
        for link in conjuncts(body):
            if link.op in ("le", "lt", "eq"):
                op = "le" if link.op == "lt" and not self.strictly else link.op
                sides = [Term("sum", [side, counter, *(self.over or ends)]) for side in link.args]
                found.append(Term(op, sides, link.data))
        return found

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(self.every.op == "all", "it is not about every index")
        _, counter, start, stop = self.every.args
        low, high = self.over or (start, stop)
        require(all(end.sort == INTEGER for end in (start, stop, low, high)), "the ends must be integers")
        needs = [start <= low, high <= stop] if self.over else []
        if self.strictly:
            needs.append(low < high)
        first, rest = goal.needing(needs, values=self._shape_and_range()), goal.assuming(*self.sums())
        if self.every in goal.facts:
            return *first, rest
        key = goal.fresh_index(counter.name)
        one = goal.showing(with_tidy_indices(at(self.every, key)), *within(key, start, stop))
        return *first, one, rest

    def _shape_and_range(self) -> list[Term]:
        """An empty sum needs its ends to be defined, and one of matrices its shape too."""
        _, _, start, stop = self.every.args
        zeros = [
            Term("zeros", sizes(side.sort)) for link in self.sums() for side in link.args if sizes(side.sort)
        ]
        return [start, stop, *zeros]


@dataclass(frozen=True)
class Unfold(Rule, name="unfold"):
    """Put in the place of members of a recurrence the clauses that define them."""

    members: tuple[tuple[Term, int], ...]  # each with the number of its clause in its family

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        covered, values = [], {}
        for member, position in self.members:
            equations = equations_for(member) if member.op == "member" else []
            require(position in range(len(equations)), "it has no such clause")
            _, *keys = member.args
            covered.append(equations[position].covers(*keys))
            values[member] = equations[position].value_at(*keys)
        keys = [key for member in values for key in member.args[1:]]
        return *goal.needing(covered, values=keys), goal.showing(replaced(goal.conclusion, values))
