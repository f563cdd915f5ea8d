"""Exact points that sampling would miss: ends of domains, the claim's own constants, and neighbours."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

import numpy as np

from boundcheck.certify.examination import frame_at
from boundcheck.claims.points import Point
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.rigorous.rationals import is_exact, midpoint, to_fraction
from boundcheck.operations.domains import has_coupled_entries
from boundcheck.search.exact.judging import Counterexample, Judge, is_worth_rounding
from boundcheck.search.rounding import weight
from boundcheck.search.sample.explorer import SHORT_VISIT, VISIT, Explorer
from boundcheck.search.sample.landscape import Suspect
from boundcheck.search.sizes.choices import SizeChoices
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import brackets, element_domain, is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.sorts import INTEGER, Scalar
from boundcheck.terms.term import Term

Steps = Iterator[Counterexample | None]
_ARITHMETIC = frozenset(
    ("number", "pi", "e", "neg", "add", "sub", "mul", "div", "pow", "sqrt", "exp", "log", "factorial")
)
_PLAIN = 12  # sampling meets fractions of such small integers by itself
_ORDINARY = 10**6  # and the scale of constants up to this
_MOST_CONSTANTS = 6
_MOST_BITS = 4000
_MOST_CORNERS = 32
_HAIR = Fraction(1, 10**40)
_FAR = tuple(Fraction(10) ** (sign * digits) for digits in (40, 100, 300) for sign in (1, -1))
_LARGEST_SIDE, _LONGEST = 64, 200_000


def constants_in(statement: Statement, meter: Meter) -> list[Fraction]:
    """The sizes of the numbers that a statement spells out, such as 10^40, the least ordinary first."""
    numbers, values = Balls(meter=meter), set()
    frame, spelled = Frame(numbers, {}), set[Term]()
    with numbers.active():
        for term in statement.walk():
            if term.op in _ARITHMETIC and spelled.issuperset(term.args):
                spelled.add(term)
                with suppress(NoValue, OverflowError):
                    values.add(abs(to_fraction(midpoint(frame(term)))))
    heights = {value: max(value.numerator, value.denominator) for value in values}
    unusual = [v for v, height in heights.items() if height > _PLAIN and height.bit_length() < _MOST_BITS]
    unusual.sort(key=lambda value: (not _is_extreme(value), -weight(value), value))
    return unusual[:_MOST_CONSTANTS]


def _is_extreme(value: Fraction) -> bool:
    return not 1 <= value * _ORDINARY <= _ORDINARY**2


class Landmarks:
    """Each step tries one point. It starts from the closest point so far, and changes one variable or all."""

    def __init__(self, explorer: Explorer, judge: Judge, choices: SizeChoices) -> None:
        self._explorer, self._judge, self._choices, self._problem = explorer, judge, choices, judge.problem
        self._numbers = Balls(meter=judge.meter)
        domains = {symbol: element_domain(symbol.args[0]) for symbol in self._problem.free}
        self._intervals = {s: domain for s, domain in domains.items() if domain.op in ("real", "int")}
        arrays = (symbol for symbol in domains if symbol not in self._intervals)
        self._scalable = [symbol for symbol in arrays if not has_coupled_entries(domains[symbol].op)]
        self._tried: set[tuple[Value, ...]] = set()

    def steps(self) -> Steps:
        """The ends of the domains, then the claim's constants, then scales that floats do not reach."""
        while (suspect := self._explorer.closest() or self._explorer.first) is None:
            yield None
        constants = constants_in(self._problem.statement.expanded, self._judge.meter)
        constants += [abs(value) for value in self._problem.constants.values() if value]
        if base := self._exact(suspect, 1e-2):
            yield from self._at_ends(base)
            for value in self._values(constants):
                yield from self._at_value(base, value)
        for size in self._problem.sizes:
            near = self._explorer.closest() or suspect
            highest = self._ends(size, size.args[0], {**self._problem.constants, **near.landscape.sizes})[1]
            for length in (highest, *(math.floor(c) + step for c in constants for step in (0, 1))):
                if length is not None and length > _PLAIN:
                    yield from self._at_size(near, size, Fraction(length))

    def neighbours(self) -> Steps:
        """Around the closest point: the next integers, the simplest fractions, and the ends."""
        if (suspect := self._explorer.closest()) is None:
            return
        if base := self._exact(suspect, 0.0):
            for step, symbol in product((1, -1, 2, -2), self._intervals):
                if symbol.sort == INTEGER:
                    yield from self._try(base | {symbol: base[symbol] + step})
        for (size, value), step in product(suspect.landscape.sizes.items(), (1, -1)):
            if value > 4:  # every smaller size has had its turn
                yield from self._at_size(suspect, size, value + step)
        if base and suspect.landscape.dimension:
            for tolerance in (1e-3, 1e-6, 1e-9, 1e-13):
                yield from self._try(self._judge.exact(suspect, tolerance))
            yield from self._at_ends(self._judge.exact(suspect, 1e-6))

    def _exact(self, suspect: Suspect, tolerance: float) -> Point | None:
        is_worth = self._problem.free and is_worth_rounding(suspect)
        return self._judge.exact(suspect, tolerance) if is_worth else None

    def _try(self, point: Point) -> Steps:
        key = tuple(entry for value in point.values() for entry in np.ravel(value))
        if key not in self._tried:
            self._tried.add(key)
            yield self._judge.decide(self._judge.projector.projected(point, 1e-9))

    def _at_size(self, near: Suspect, size: Term, value: Fraction) -> Steps:
        """In floats. The search confirms what the visit finds."""
        if value <= (_LARGEST_SIDE if size in self._problem.sides else _LONGEST):
            with suppress(NoValue), self._judge.meter.at_most(VISIT):
                if choice := self._choices.changed(near.landscape.sizes, size, value):
                    self._explorer.visit(choice, SHORT_VISIT / 4, near=near)
            yield None

    def _at_ends(self, base: Point) -> Steps:
        for symbol, side in product(self._intervals, (0, 1)):
            if (point := self._to_end(base, symbol, side)) is not None:
                yield from self._try(point)
                self._at_irrational_end(point, symbol, side)
        corners = product((0, 1), repeat=len(self._intervals))
        for sides in islice(corners, _MOST_CORNERS):
            point = base
            for symbol, side in zip(self._intervals, sides, strict=True):
                point = self._to_end(point, symbol, side) or point
            yield from self._try(point)

    def _to_end(self, point: Point, symbol: Term, side: int) -> Point | None:
        end = self._ends(symbol, self._intervals[symbol], point)[side]
        return None if end is None else point | {symbol: point[symbol] * 0 + end}

    def _at_irrational_end(self, point: Point, symbol: Term, side: int) -> None:
        domain = self._intervals[symbol]
        if symbol.sort == Scalar() and brackets(domain)[side] in "[]":
            with suppress(NoValue), self._numbers.active():
                if not is_exact(frame_at(self._numbers, point)(domain.args[side])):
                    self._judge.consider(point, {symbol: domain.args[side]})

    def _ends(self, symbol: Term, domain: Term, point: Point) -> list[Fraction | None]:
        """The least and the greatest member, or one a hair inside an end that is open or irrational."""
        ends: list[Fraction | None] = [None, None]
        for side, end in enumerate(integer_ends(domain) if domain.op == "int" else domain.args):
            if is_infinite(end):
                continue
            with suppress(NoValue, OverflowError), self._numbers.active():
                value = frame_at(self._numbers, point)(end)
                centre = to_fraction(midpoint(value))
                is_member = is_exact(value) and (domain.op == "int" or brackets(domain)[side] in "[]")
                hair = (abs(centre) or 1) * _HAIR if is_exact(value) else abs(centre) / 10**30
                ends[side] = centre if is_member else centre + (1 - 2 * side) * hair
        return ends

    def _values(self, constants: list[Fraction]) -> Iterator[Fraction]:
        for constant in constants:
            yield constant
            if constant > _PLAIN:
                yield from (Fraction(math.floor(constant) + step) for step in (1, -1))
        for constant in filter(_is_extreme, constants):
            digits = math.log10(constant.numerator) - math.log10(constant.denominator)
            root = Fraction(10) ** round(digits / 2)
            for scale in (constant, 1 / constant, root, constant**2):
                yield from (scale * factor for factor in (10, Fraction(1, 10), 1, 2, Fraction(1, 2)))
        operations = {term.op for term in self._problem.statement.expanded.walk()}
        if operations.isdisjoint(("P", "E")) and all(isinstance(s.sort, Scalar) for s in self._problem.free):
            yield from _FAR
        if "log" in operations:  # a logarithm passes a constant only at its exponential
            powers = (math.ceil(c / 2) for c in constants if 30 < c < 2000)
            yield from (Fraction(10) ** (sign * power) for power in powers for sign in (1, -1))

    def _at_value(self, base: Point, size: Fraction) -> Steps:
        for value in (size, -size):
            changes = {s: base[s] * value for s in self._scalable if _is_extreme(size) and value > 0}
            for symbol, domain in self._intervals.items():
                low, high = self._ends(symbol, domain, base)
                slack = 2 * _HAIR * max(size, Fraction(1))  # since an open end was moved inwards
                fits = (low is None or low - slack <= value) and (high is None or value <= high + slack)
                if fits and (domain.op == "real" or value.denominator == 1):
                    changes[symbol] = base[symbol] * 0 + value
            for symbol, changed in changes.items():
                yield from self._try(base | {symbol: changed})
            if len(changes) > 1:
                yield from self._try(base | changes)
