"""The signs of coefficients, from their factors and from intervals."""

from collections.abc import Callable

from boundcheck.algebra.ratios import Ratio
from boundcheck.kernel.goal import Goal
from boundcheck.terms.logic import unequal
from boundcheck.terms.parts import ZERO
from boundcheck.terms.term import Term

UNKNOWN, NONNEGATIVE, POSITIVE = range(3)  # for a matrix: semidefinite, and definite
Oracle = Callable[[Goal], bool]  # lets a tactic learn which conditions to defer. No rule has one.


class Signs:
    def __init__(self, goal: Goal, of_atom: Callable[[Term], int], oracle: Oracle | None) -> None:
        self._goal, self._of_atom, self.oracle = goal, of_atom, oracle
        self.indices: dict[Term, list[Term]] = {}  # what is known of each index that stands in a sum
        self._nonzero: set[Ratio] = set()
        self._answers: dict[Term, bool] = {}

    def holds(self, statement: Term) -> bool:
        if statement not in self._answers:
            goal = self._goal.showing(statement, *self._about_indices(statement))
            self._answers[statement] = goal.ranges.holds(statement) or bool(self.oracle and self.oracle(goal))
        return self._answers[statement]

    def _about_indices(self, statement: Term) -> list[Term]:
        facts: list[Term] = []
        for index, known in reversed(self.indices.items()):  # an inner range may mention an outer index
            if any(index in each.free for each in (statement, *facts)):
                facts = known + facts
        return facts

    def tied_to(self, index: Term) -> set[Term]:
        """The indices whose ranges move with this one. Nothing that holds one is constant in its sum."""
        tied: set[Term] = set()
        for other, known in self.indices.items():
            if other != index and any(fact.free & {index, *tied} for fact in known):
                tied.add(other)
        return tied

    def take_nonzero(self, ratio: Ratio) -> None:
        self._nonzero.update(_monic(factor) for factor, _ in ratio.factors()[1])

    def is_taken_nonzero(self, ratio: Ratio) -> bool:
        return bool(ratio) and all(_monic(factor) in self._nonzero for factor, _ in ratio.factors()[1])

    def nonzero(self, ratio: Ratio) -> bool:
        if ratio.constant is not None:
            return bool(ratio)
        return all(times < 0 or self._nonzero_factor(factor) for factor, times in ratio.factors()[1])

    def _nonzero_factor(self, factor: Ratio) -> bool:
        if _monic(factor) in self._nonzero or POSITIVE in (self._evident(factor), self._evident(-factor)):
            return True
        return self.holds(unequal(factor.as_term(), ZERO))

    def direction(self, ratio: Ratio) -> int:
        """1 if a number is never negative, -1 if it is never positive, and 0 if neither is known."""
        c, factors = ratio.factors()
        sign = 1 if c >= 0 else -1
        for factor, times in factors:
            if sign and times % 2 and not self._evident(factor):
                sign *= -1 if self._evident(-factor) else self._by_intervals(factor)
        return sign or (self._by_intervals(ratio) if len(factors) > 1 else 0)

    def _by_intervals(self, ratio: Ratio) -> int:
        return 1 if self.holds(ratio.as_term() >= 0) else -1 if self.holds(ratio.as_term() <= 0) else 0

    def level(self, ratio: Ratio) -> int:
        return UNKNOWN if self.direction(ratio) <= 0 else POSITIVE if self.nonzero(ratio) else NONNEGATIVE

    def _evident(self, polynomial: Ratio) -> int:
        """The sign of a sum whose terms all have one."""
        best = NONNEGATIVE
        for atoms, c in polynomial.summands():
            levels = [self._of_atom(atom) or int(atoms.count(atom) % 2 == 0) for atom in atoms]
            if c < 0 or UNKNOWN in levels:
                return UNKNOWN
            best = max(best, min(levels, default=POSITIVE))
        return best


def _monic(polynomial: Ratio) -> Ratio:
    return polynomial.scaled(1 / polynomial.leading)
