"""The questions about numbers that the normal form asks on its way, and a record of the answers relied on."""

from collections.abc import Callable, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from boundcheck.algebra.ratios import Ratio
from boundcheck.kernel.goal import Goal
from boundcheck.prove.arithmetic import entails
from boundcheck.prove.matrices.kinds import has_matrices
from boundcheck.prove.matrices.spectra import implied_facts
from boundcheck.prove.screen import looks_false
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, unequal
from boundcheck.terms.parts import ZERO
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import COMPARISONS, Term

UNKNOWN, NONNEGATIVE, POSITIVE = range(3)  # for a matrix: semidefinite, and definite
Vouched = Sequence[str] | None  # labels of the statements to take on trust, or None to ask the solver
_ANSWERS: WeakKeyDictionary[Meter, dict[Goal, bool]] = WeakKeyDictionary()  # shared within one search


def _monic(polynomial: Ratio) -> Ratio:
    return polynomial.scaled(1 / polynomial.lead)


def label(statement: Term) -> str:
    return statement.digest.hex()[:12]


class Signs:
    def __init__(self, goal: Goal, meter: Meter, by_form: Callable[[Term], int], vouched: Vouched) -> None:
        self.goal, self._meter, self._by_form, self.vouched = goal, meter, by_form, vouched
        self.conditions: dict[Goal, None] = {}  # what only the solver vouched for, and a proof must show
        self.indices: dict[Term, list[Term]] = {}  # what is known of each index that stands in a sum
        self._nonzero: set[Ratio] = set()
        self._answers: dict[Term, bool] = {}

    def holds(self, statement: Term) -> bool:
        if statement not in self._answers:
            goal = self.goal.showing(statement, *self._about_indices(statement))
            self._answers[statement] = goal.ranges.holds(statement) or self._solved(goal)
        return self._answers[statement]

    def _about_indices(self, statement: Term) -> list[Term]:
        facts: list[Term] = []
        for index, known in reversed(self.indices.items()):  # an inner range may mention an outer index
            if any(index in each.free for each in (statement, *facts)):
                facts = known + facts
        return facts

    def _solved(self, goal: Goal) -> bool:
        found = self._ask_solver(goal) if self.vouched is None else label(goal.conclusion) in self.vouched
        if found:
            self.conditions[goal] = None
        return found

    def _ask_solver(self, goal: Goal) -> bool:
        if has_matrices(goal.conclusion):
            return False
        # Domains alone are the business of interval analysis, unless their ends are related.
        numeric = (fact for fact in goal.facts if fact.op not in COMPARISONS or compares_numbers(fact))
        known = Goal(tuple(numeric), goal.conclusion).assuming(*self._about_eigenvalues)
        related = [*known.facts, *(s.args[0] for s in goal.symbols if s.args and isinstance(s.sort, Scalar))]
        if not any(len(each.free) > 1 and each.free & goal.conclusion.free for each in related):
            return False
        answers = _ANSWERS.setdefault(self._meter, {})
        if known not in answers:
            answers[known] = not looks_false(known, self._meter) and entails(known, self._meter)
        return answers[known]

    @cached_property
    def _about_eigenvalues(self) -> list[Term]:
        return implied_facts(self.goal)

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
            sign *= self._direction(factor) if sign and times % 2 else 1
        return sign or (self._asked(ratio) if len(factors) > 1 else 0)

    def _direction(self, factor: Ratio) -> int:
        return 1 if self._evident(factor) else -1 if self._evident(-factor) else self._asked(factor)

    def _asked(self, ratio: Ratio) -> int:
        return 1 if self.holds(ratio.as_term() >= 0) else -1 if self.holds(ratio.as_term() <= 0) else 0

    def level(self, ratio: Ratio) -> int:
        return UNKNOWN if self.direction(ratio) <= 0 else POSITIVE if self.nonzero(ratio) else NONNEGATIVE

    def _evident(self, polynomial: Ratio) -> int:
        """The sign of a sum whose terms all have one."""
        best = NONNEGATIVE
        for atoms, c in polynomial.summands():
            levels = [self._by_form(atom) or int(atoms.count(atom) % 2 == 0) for atom in atoms]
            if c < 0 or UNKNOWN in levels:
                return UNKNOWN
            best = max(best, min(levels, default=POSITIVE))
        return best
