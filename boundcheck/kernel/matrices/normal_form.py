"""Sums of words in matrices, with rational functions as coefficients, under the facts of one goal.

Every step replaces an expression by an equal one, so equal normal forms mean equal values. The converse
can fail: no procedure finds all consequences of relations between letters that do not commute.
"""

from collections.abc import Iterable
from contextlib import suppress

from boundcheck.algebra.words import Form
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices import determinants, functions, maps, sums  # noqa: F401  (their readings)
from boundcheck.kernel.matrices.definiteness import Definiteness
from boundcheck.kernel.matrices.invertibility import is_invertible
from boundcheck.kernel.matrices.kinds import ORDERS, is_comparison
from boundcheck.kernel.matrices.signs import NONNEGATIVE, POSITIVE, Oracle
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term


class NormalForm(Definiteness):
    def __init__(
        self, goal: Goal, meter: Meter, oracle: Oracle | None = None, also: Iterable[Term] = ()
    ) -> None:
        """`also` are comparisons that are known to be defined, and will be read later."""
        super().__init__(goal, meter, oracle)
        with suppress(TooLarge):  # so that the order of the letters is not that of their appearance
            for symbol in goal.symbols:
                if isinstance(symbol.sort, Matrix):
                    self.form(symbol)
        comparisons = list(filter(is_comparison, (*goal.facts, goal.conclusion, *also)))
        for _ in range(2):  # the first reading finds the rules, and the second has all of them to use
            for comparison in comparisons:
                with suppress(TooLarge):
                    self._absorb(comparison, *map(self.form, comparison.args))
            functions.intertwine(self)
            self.levels = {term: level for term, level in self.levels.items() if level == POSITIVE}
            self.forms.clear()

    def _absorb(self, comparison: Term, left: Form, right: Form) -> None:
        if comparison.op in ORDERS:
            self.algebra.relate(left, left.T)
            self.algebra.relate(right, right.T)
        if comparison in self.goal.facts and comparison.op == "eq":
            self.equate(left, right)
        if comparison in self.goal.facts and comparison.op in ("lt", "ne") and is_scalar(comparison.args[0]):
            self.take_nonzero((right - left).scalar)

    def shows(self, comparison: Term) -> bool:
        """Whether a comparison is an identity, or its gap has the right sign by its form."""
        gap, (smaller, larger) = self.gap(comparison), comparison.args
        if comparison.op in ("eq", "le") and self.vanishes(gap):
            return True
        if comparison.op in ORDERS:
            needed = POSITIVE if comparison.op == "lt" else NONNEGATIVE
            as_written = [larger] if smaller == ZERO or smaller.op == "zeros" else []
            return any(self.level(each) >= needed for each in (*as_written, self.written(gap)))
        if comparison.op == "eq" or not is_scalar(smaller):
            return False
        for side, other in ((smaller, larger), (larger, smaller)):
            if other == ZERO and side.op == "det" and is_invertible(self, *side.args):
                return True
            if other == ZERO and self.level(side) == POSITIVE:
                return True
        return self.signs.nonzero(self.flattened(gap.scalar))
