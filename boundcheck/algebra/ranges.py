"""Interval analysis: where a term's value lies, from the domains and the facts, without a solver.

Its answers hold for the normal form's reading of undefined operations too (see `polynomials`): their value
is 0, and a list's entry past its end is some number between the literal ends of the list's domain.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from boundcheck.algebra.interval_evaluator import IntervalEvaluator
from boundcheck.algebra.polynomials import Polynomial, normal
from boundcheck.numbers import intervals
from boundcheck.numbers.intervals import EVERYTHING, NONNEGATIVE, POSITIVE, UNIT, Interval
from boundcheck.operations.functions import SMOOTH_FUNCTIONS, Increasing, SmoothFunction, Wave
from boundcheck.support.signals import TooLarge
from boundcheck.terms.binders import FOLDS, index
from boundcheck.terms.domains import brackets, is_infinite
from boundcheck.terms.logic import bounds, compares_numbers, gap_of, negation, within
from boundcheck.terms.parts import at, is_scalar, parts_of
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_ZERO, _ONE = Interval.point(0), Interval.point(1)
_GAPS = {"le": NONNEGATIVE, "lt": POSITIVE, "eq": _ZERO}
_FIXED = {"norm": NONNEGATIVE, "opnorm": NONNEGATIVE, "rank": NONNEGATIVE, "binomial": NONNEGATIVE, "P": UNIT}
_MAX_EXPONENT = 10**6
_MAX_ORDERS = 20


class Enclosure(IntervalEvaluator[Interval]):
    """Values on a box. It notes whether an operation may have been undefined there."""

    def __init__(self, box: Mapping[Term, Interval]) -> None:
        super().__init__(box)
        self.partial = False

    def enclose_function(self, function: SmoothFunction, operand: Interval) -> Interval:
        if operand.is_within(function.defined_on):
            return _image(function, operand)
        inside = operand & function.defined_on
        return self._checked(function.image if inside.empty else _image(function, inside), defined=False)

    def enclose_other(self, term: Term) -> Interval:
        match term.op, term.args:
            case "number", _:
                return Interval.point(term.value or 0)
            case "pi", _:
                return intervals.pi()
            case "e", _:
                return _image(SMOOTH_FUNCTIONS["exp"], _ONE)
            case "div", (top, bottom):
                return self(top) * self._reciprocal(self(bottom))
            case "pow", (base, exponent):
                return self._power(self(base), exponent)
            case "sqrt", (operand,):
                radicand = self(operand)
                return self._checked(radicand.sqrt(), radicand.nonnegative)
        return self.enclose_irregular(term)

    def enclose_irregular(self, term: Term) -> Interval:
        """For a term that is not elementary."""
        match term:
            case Term("factorial", (operand,)):
                is_natural = operand.sort == INTEGER and self(operand).nonnegative
                return self._checked(_ONE + NONNEGATIVE, is_natural)
        self.partial = True
        return _FIXED.get(term.op, EVERYTHING)

    def decides(self, comparison: Term) -> bool | None:
        if not compares_numbers(comparison):
            return None
        gap = self(gap_of(comparison))
        match comparison.op:
            case "eq":
                holds, fails = gap == _ZERO, gap.nonzero
            case "ne":
                holds, fails = gap.nonzero, gap == _ZERO
            case "le":
                holds, fails = gap.nonnegative, gap.negative
            case _:
                holds, fails = gap.positive, gap.nonpositive
        return holds if holds or fails else None

    def _checked(self, value: Interval, defined: bool) -> Interval:
        self.partial |= not defined
        return value if defined else value | _ZERO

    def _reciprocal(self, value: Interval) -> Interval:
        return self._checked(value.reciprocal(), value.nonzero)

    def _power(self, base: Interval, exponent: Term) -> Interval:
        power = self(exponent)
        if power.integers() == power and -_MAX_EXPONENT <= power.low == power.high <= _MAX_EXPONENT:
            value = base ** abs(int(power.low))
            return value if power.nonnegative else self._reciprocal(value)
        no_pole = base.nonzero or power.nonnegative
        value = abs(base).power(power)
        if base.nonnegative:
            return self._checked(value, no_pole)
        if exponent.sort != INTEGER:
            return self._checked(value | -value, defined=False)
        is_even = normal(exponent).scaled(Fraction(1, 2)).as_term().sort == INTEGER
        return self._checked(value if is_even else value | -value, no_pole)


class Ranges(Enclosure):
    """Values wherever some facts hold."""

    def __init__(self, facts: tuple[Term, ...], outer: Ranges | None = None) -> None:
        super().__init__({})
        self._facts: frozenset[Term] = frozenset(facts)
        self._universal: list[Term] = [fact for fact in facts if fact.op == "all"]
        self._known: dict[Polynomial, Interval] = {}  # by the core of an affine form
        self._orders: list[Polynomial] = []  # differences of two integers, none negative
        self._insides: dict[Term, tuple[Ranges, Term]] = {}
        self._depth: int = 0
        if outer is not None:
            self._facts |= outer._facts
            self._universal[:0] = outer._universal
            self._known, self._orders, self._depth = dict(outer._known), list(outer._orders), outer._depth + 1
        gaps = []
        for fact in facts:
            if compares_numbers(fact, tuple(_GAPS)):
                with suppress(TooLarge):
                    gaps += self._gaps(fact)
        for gap, value in [*gaps, *gaps]:  # twice, since one bound may rest on a later one
            self._learn(gap, value)

    def _gaps(self, comparison: Term) -> list[tuple[Polynomial, Interval]]:
        """What a comparison says. One between two integers is chained with those before it."""
        gap = gap_of(comparison)
        if gap.sort != INTEGER or comparison.op == "eq" or len(normal(gap).atoms) != 2:
            return [(normal(gap), _GAPS[comparison.op])]
        order = normal(gap - 1 if comparison.op == "lt" else gap)
        totals = (order + other for other in self._orders)
        chained = [order, *(total for total in totals if len(total.atoms) == 2)]
        self._orders += chained[: _MAX_ORDERS - len(self._orders)]
        return [(each, NONNEGATIVE) for each in chained]

    def _learn(self, gap: Polynomial, value: Interval) -> None:
        self._record(gap, value)
        for monomial, coefficient in gap.items():
            if sum(power for _, power in monomial) == 1 and len(gap.atoms) > 1:
                alone = Polynomial([(monomial, coefficient)])
                self._record(alone, value - self((gap - alone).as_term()))

    def _record(self, polynomial: Polynomial, value: Interval) -> None:
        scale, core, offset = polynomial.affine
        known = self._known.get(core, EVERYTHING)
        narrowed = known & ((value - Interval.point(offset)) * Interval.point(1 / scale))
        if core.atoms and narrowed != known and not narrowed.empty:
            self._known[core] = narrowed
            self.values.clear()
            self._insides.clear()

    def enclose(self, term: Term) -> Interval:
        value = super().enclose(term)
        with suppress(TooLarge):
            scale, core, offset = normal(term).affine
            known = self._known.get(core, EVERYTHING) if core.atoms else _ZERO
            if known is not EVERYTHING:
                value = _narrowed(value, known * Interval.point(scale) + Interval.point(offset))
        return _narrowed(value, value.integers()) if term.sort == INTEGER else value

    def enclose_irregular(self, term: Term) -> Interval:
        match term.op, term.args:
            case "if", (test, then, otherwise):
                return self.given([test])(then) | self.given([negation(test)])(otherwise)
            case "item", _:
                return _entries(term)
            case (("sum" | "prod" | "minimum" | "maximum"), (_, _, start, stop)) if (
                start.sort == stop.sort == INTEGER
            ):
                inner, body = self.inside(term)
                return _folded(term.op, inner(body), self(stop - start).maximum(_ZERO))
        return super().enclose_irregular(term)

    def given(self, facts: Iterable[Term]) -> Ranges:
        return Ranges(tuple(link for fact in facts for link in conjuncts(fact)), self)

    def inside(self, binder: Term) -> tuple[Ranges, Term]:
        """What is known at an arbitrary index of a sum or a quantifier, and the body there."""
        if binder not in self._insides:
            self._insides[binder] = self._enter(binder)
        return self._insides[binder]

    def _enter(self, binder: Term) -> tuple[Ranges, Term]:
        key = index(f"#{self._depth}")
        inner = self.given(_in_range(key, binder))
        # Using a fact that holds a sum enters that sum, where the fact would be used again without end.
        inner._universal = [fact for fact in self._universal if not _holds_a_fold(fact)]
        usable = [fact for fact in self._universal if all(map(inner.holds, _in_range(key, fact)))]
        if usable:
            inner = inner.given(at(fact, key) for fact in usable)
        return inner, at(binder, key)

    def holds(self, statement: Term) -> bool:
        """True only if the statement follows."""
        if statement in self._facts:
            return True
        match statement.op, statement.args:
            case "and", parts:
                return all(map(self.holds, parts))
            case "or", (*guards, last):
                return any(map(self.holds, statement.args)) or self.given(map(negation, guards)).holds(last)
            case "all", (_, _, start, stop) if start.sort == stop.sort == INTEGER:
                inner, body = self.inside(statement)
                return inner.holds(body)
        return self.decides(statement) is True


@lru_cache(maxsize=2000)
def ranges_where(facts: tuple[Term, ...], symbols: tuple[Term, ...]) -> Ranges:
    """Values wherever these symbols lie in their domains and the facts hold."""
    domains = [bound for symbol in symbols for domain in symbol.args for bound in bounds(symbol, domain)]
    return Ranges((*domains, *facts))


@lru_cache(maxsize=2000)
def _holds_a_fold(fact: Term) -> bool:
    return any(part.op in FOLDS and is_scalar(part) for part in parts_of(fact))


def _in_range(key: Term, binder: Term) -> list[Term]:
    _, _, start, stop = binder.args
    return within(key, start, stop)


def _image(function: SmoothFunction, inside: Interval) -> Interval:
    """Of an interval within the function's domain."""
    if isinstance(function.shape, Increasing):
        return inside.under_increasing(function.balls) & function.image
    slope = function.shape.slope if isinstance(function.shape, Wave) else None
    return inside.under(function.balls, slope) & function.image


def _narrowed(value: Interval, other: Interval) -> Interval:
    """Facts that contradict each other would leave nothing, which interval arithmetic cannot carry."""
    return value if (value & other).empty else value & other


def entry_domain(item: Term) -> tuple[Term | None, list[Term]]:
    """The domain of an entry of a variable that is a list, and what puts its subscripts in range."""
    match item:
        case Term("variable", (domain,)):
            return domain, []
        case Term("item", (owner, key)) if key.sort == INTEGER:
            match entry_domain(owner):
                case Term("list", (each, start, stop)), in_range:
                    return each, [*in_range, *within(key, start, stop)]
    return None, []


def _entries(item: Term) -> Interval:
    owner, _ = item.args
    match entry_domain(owner), entry_domain(item):
        case (Term("simplex"), _), _:
            return UNIT
        case (Term("unit"), _), _:
            return UNIT | -UNIT
        case _, (Term("real" | "int") as domain, _):
            return _literal_ends(domain)
    return EVERYTHING


def _literal_ends(domain: Term) -> Interval:
    low, high = (EVERYTHING if is_infinite(end) or end.free else Enclosure({})(end) for end in domain.args)
    opening, closing = brackets(domain)
    value = Interval(low.low, high.high, opening == "(", closing == ")")
    return EVERYTHING if (value.integers() if domain.op == "int" else value).empty else value


def _folded(op: str, each: Interval, count: Interval) -> Interval:
    if op == "sum":
        return each * count
    if op == "prod":
        return each.power(count) if each.nonnegative else abs(each).power(count) * (UNIT | -UNIT)
    return each if count.positive else each | _ZERO
