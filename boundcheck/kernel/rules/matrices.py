"""What the normal form for matrices shows, and the order of matrices as one of numbers."""

from dataclasses import dataclass, field

from boundcheck.algebra.products import rows
from boundcheck.algebra.ratios import total
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import ORDERS, is_comparison, is_loewner
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.matrices.signs import Oracle
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.sorts import TRUTH
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class ByNormalForm(Rule, name="normal-form"):
    """The conclusion is an identity in the normal form, or its gap has the right sign by its form.

    What the normal form needs beyond intervals is `deferred`: shown first, in turn, and then taken as facts.
    """

    deferred: tuple[Term, ...] = field(default=(), kw_only=True)

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(is_comparison(goal.conclusion), "the conclusion is no comparison")
        require(all(each.sort == TRUTH for each in self.deferred), "only a statement can be deferred")
        first = [goal.showing(each, *self.deferred[:n]) for n, each in enumerate(self.deferred)]
        return *first, *self.read(goal.assuming(*self.deferred), meter, None)

    def read(self, goal: Goal, meter: Meter, oracle: Oracle | None) -> tuple[Goal, ...]:
        """The other subgoals. They make the certificate's terms defined, as reading takes them to be."""
        require(NormalForm(goal, meter, oracle).shows(goal.conclusion), "the normal form does not show it")
        return ()


@dataclass(frozen=True)
class MatrixCombination(ByNormalForm, name="matrix-combination"):
    """In the normal form, the gap of the conclusion is the sum of each multiple times the gap of its
    inequality. For a strict conclusion, the first inequality is strict and its multiple positive."""

    summands: tuple[tuple[Term, Term], ...]  # (multiple, inequality)

    def read(self, goal: Goal, meter: Meter, oracle: Oracle | None) -> tuple[Goal, ...]:
        orders = [order for _, order in self.summands]
        require(compares_numbers(goal.conclusion, ORDERS), "the conclusion is no inequality between numbers")
        require(all(compares_numbers(order, ORDERS) for order in orders), "it cannot be added")
        require(all(is_scalar(multiple) for multiple, _ in self.summands), "a multiple is no number")
        signs = [multiple >= 0 for multiple, _ in self.summands]
        if goal.conclusion.op == "lt":
            require(orders and orders[0].op == "lt", "nothing makes it strict")
            signs[0] = self.summands[0][0] > 0
        reader = NormalForm(goal, meter, oracle, also=[*orders, *signs])
        added = total(reader.scalar(multiple) * reader.gap(order).scalar for multiple, order in self.summands)
        require(not reader.flattened(reader.gap(goal.conclusion).scalar - added), "they do not add up to it")
        needed = (each for each in (*signs, *orders) if each not in goal.facts and not _is_literal(each))
        return tuple(map(goal.showing, dict.fromkeys(needed)))


@dataclass(frozen=True)
class Restate(ByNormalForm, name="restate"):
    """Show a comparison whose gap has the same normal form as the conclusion's. Facts may be restated so
    too, and any that the normal form shows may be added."""

    conclusion: Term
    restated: tuple[tuple[Term, Term], ...] = ()  # (a fact, its new form)
    evident: tuple[Term, ...] = ()

    def read(self, goal: Goal, meter: Meter, oracle: Oracle | None) -> tuple[Goal, ...]:
        facts = [*(new for _, new in self.restated), *self.evident]
        require(all(map(is_comparison, (self.conclusion, *facts))), "it is no comparison")
        require(all(old in goal.facts for old, _ in self.restated), "it is no fact")
        reader = NormalForm(goal, meter, oracle, also=[self.conclusion, *facts])
        for old, new in ((goal.conclusion, self.conclusion), *self.restated):
            require(old.op == new.op and is_comparison(old), "it is another kind of comparison")
            before, after = reader.gap(old), reader.gap(new)
            is_alike = (before.rows, before.cols) == (after.rows, after.cols)
            require(is_alike and reader.vanishes(after - before), "the gaps have different normal forms")
        require(all(map(reader.shows, self.evident)), "the normal form does not show a new fact")
        # These may not help to show each other defined, since reading them has taken that for granted.
        needs = goal.needing((), values=[self.conclusion, *facts])
        return *needs, goal.showing(self.conclusion, *facts, defined=True)


@dataclass(frozen=True)
class AtAnyVector(Rule, name="any-vector"):
    """An order between matrices holds between their quadratic forms: if it is strict, at unit vectors."""

    def vector(self, goal: Goal) -> Term:
        domain = "unit" if goal.conclusion.op == "lt" else "vector"
        return goal.fresh_variable("z", Term(domain, [rows(goal.conclusion.args[0])]))

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        order = goal.conclusion
        require(is_loewner(order), "the conclusion is no order between matrices")
        z = self.vector(goal)
        require(goal.ranges.holds(rows(z) >= 1), "the matrices may be empty")
        forms = (build("mul", z.T * side, z) for side in order.args)
        return (goal.showing(order.rebuilt(*forms), defined=True),)


def _is_literal(order: Term) -> bool:
    """Whether it says that one number is below another, which is indeed larger."""
    smaller, larger = (side.value for side in order.args)
    return smaller is not None and larger is not None and smaller < larger
