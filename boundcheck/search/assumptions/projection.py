"""Putting a rounded point back inside its intervals and assumptions, exactly."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np
from flint import fmpq_mat

from boundcheck.certify.examination import domain_conditions, frame_at
from boundcheck.claims.points import Point
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.rigorous.rationals import is_exact, midpoint, to_fraction
from boundcheck.search.assumptions.adjustables import MOST_UNKNOWNS, Adjustable, Requirement, requirements
from boundcheck.search.assumptions.steering import directions
from boundcheck.search.rounding import semidefinite, simple_near, simplest_between, unit
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.sorts import INTEGER, Matrix, Scalar
from boundcheck.terms.term import Term

Gap = Callable[[Value], Value]  # right − left when the place has this value
_fractions = np.frompyfunc(lambda entry: to_fraction(midpoint(entry)), 1, 1)


class Projector:
    def __init__(self, free: Sequence[Term], assumed: Sequence[Requirement], meter: Meter) -> None:
        self._numbers = Balls(meter=meter)
        intervals = [r for symbol in free for r in requirements(domain_conditions(symbol), [symbol])]
        ends = [r for r in intervals if r.adjustables[0].kind == "value" and r.link.op != "eq"]
        self._requirements = [*ends, *assumed]

    def projected(self, point: Point, tolerance: float) -> Point:
        """The point, moved by about the tolerance wherever it misses a requirement that a move can meet."""
        with self._numbers.active():
            for requirement in self._requirements:
                with suppress(NoValue, IndexError, OverflowError, ZeroDivisionError):
                    point = self._meet(requirement, point, tolerance)
        return point

    def _meet(self, requirement: Requirement, point: Point, tolerance: float) -> Point:
        frame = frame_at(self._numbers, point)
        for indices in requirement.bindings(frame):
            if not frame.bind(indices)(requirement.condition):
                moves = (
                    self._moves(requirement, adjustable, point, frame.bind(indices), tolerance)
                    for adjustable in requirement.adjustables
                )
                moved = next((candidate for group in moves for candidate in group), None)
                if moved is None:
                    break
                point, frame = moved, frame_at(self._numbers, moved)
        return point

    def _moves(
        self, requirement: Requirement, adjustable: Adjustable, point: Point, frame: Frame, tolerance: float
    ) -> Iterator[Point]:
        symbol, where, link = adjustable.symbol, adjustable.position(frame), requirement.link

        def whole_with(value: Value) -> Value:
            whole = np.array(point[symbol], dtype=object)
            whole[where] = value
            return whole[()]

        def frame_with(value: Value) -> Frame:
            return frame.bind({symbol: self._numbers.convert(whole_with(value))})

        gap = link.args[1] - link.args[0]
        if adjustable.kind in ("value", "scale") and isinstance(gap.sort, Matrix):
            gap = Term("eigmin", [gap])
        current = np.asarray(point[symbol], dtype=object)[where]
        with suppress(NoValue, OverflowError, ZeroDivisionError):
            for value in _candidates(adjustable, link, lambda v: frame_with(v)(gap), current, tolerance):
                inner = frame_with(value)
                own = [] if requirement.loops else domain_conditions(symbol)
                if inner(requirement.condition) and all(map(inner, own)):
                    yield point | {symbol: whole_with(value)}


def _candidates(
    adjustable: Adjustable, link: Term, gap: Gap, current: Value, tolerance: float
) -> Iterator[Value]:
    tolerance = max(tolerance, 1e-14)
    if adjustable.kind == "value":
        for value in _crossings(gap, current, tolerance):
            whole = math.ceil(value) if value > current else math.floor(value)
            yield Fraction(whole) if adjustable.place.sort == INTEGER else value
    elif adjustable.kind == "scale":
        for factor in _crossings(lambda f: gap(current * f), Fraction(1), tolerance):
            yield current * factor
        if link.op == "eq" and current.shape[1:] == (1,) and current.any():
            # A direction of rational length, for equations on a norm.
            direction = unit(current.astype(float), tolerance)
            start = simple_near(float(np.linalg.norm(current.astype(float))), tolerance)
            for length in (start, *_crossings(lambda f: gap(direction * f), start, tolerance)):
                yield direction * length
    elif adjustable.kind == "shift":
        difference = _fractions(gap(current))
        target = 0 if link.op == "eq" else semidefinite(difference.astype(float), tolerance)
        yield current + adjustable.sign * (target - difference)
        if link.op != "eq":
            least = np.linalg.eigvalsh(difference.astype(float))[0]
            lift = max(-2 * least, tolerance * float(np.abs(current).max()))
            yield current + adjustable.sign * np.eye(len(current), dtype=int) * simple_near(lift or 1, 0.3)
    elif 0 < np.size(current) <= MOST_UNKNOWNS:
        yield from _solutions(gap, current, directions(np.shape(current), adjustable))


def _crossings(gap: Gap, start: Fraction, tolerance: float) -> Iterator[Fraction]:
    """Where the gap is zero, by the secant rule, and then simple values a little past that."""
    x0, x1 = start, start * Fraction(1023, 1024) if start else Fraction(1, 1024)
    g0 = gap(x0)
    for _ in range(4):
        g1 = gap(x1)
        if g1 == 0 or _fractions(g1) == _fractions(g0):
            break
        root = x1 - _fractions(g1) * (x1 - x0) / (_fractions(g1) - _fractions(g0))
        is_short = is_exact(g1) and root.denominator.bit_length() < 400
        x0, g0, x1 = x1, g1, root if is_short else simple_near(root, 0)
    if gap(x1) == 0:
        yield x1
    yield simple_near(x1, 1e-12)
    reach = (abs(x1) or 1) * Fraction(tolerance)
    for side in (1, -1) if x1 >= start else (-1, 1):
        yield simplest_between(*sorted([x1 + side * reach / 8, x1 + side * reach]))


def _solutions(gap: Gap, current: Value, basis: Value) -> Iterator[Value]:
    """If the equation is linear in the place, its solutions that change the first or the last entries."""
    here = np.ravel(_fractions(gap(current)))
    slopes = np.array([np.ravel(_fractions(gap(current + move.astype(object)))) - here for move in basis])
    strongest = np.argsort(-np.abs(slopes.astype(float)).max(axis=1), kind="stable")
    for order in (strongest, strongest[::-1]):
        system = np.vstack([slopes[order], -here]).T
        echelon, count = fmpq_mat(Balls().convert(system).tolist()).rref()
        solution = current
        for row in echelon.tolist()[:count]:
            pivot = next(column for column, entry in enumerate(row) if entry != 0)
            if pivot == len(basis):
                return
            move = basis[order[pivot]].astype(object) if np.ndim(current) else 1
            solution = solution + move * to_fraction(row[-1])
        yield solution


def along_chord(equation: Term, anchor: Point, point: Point, meter: Meter) -> Point | None:
    """A rational solution near a point, for a quadratic equation of which the anchor is one.

    The line from one rational point of a quadric meets it again at another.
    """
    moving = [symbol for symbol in equation.free if symbol.sort != INTEGER]
    squared = any(side.op in ("norm", "sqrt") for side in equation.args)
    gap = equation.args[1] ** 2 - equation.args[0] ** 2 if squared else equation.args[1] - equation.args[0]

    def at(step: Fraction) -> Point:
        return point | {symbol: anchor[symbol] + (point[symbol] - anchor[symbol]) * step for symbol in moving}

    numbers = Balls(meter=meter)
    if isinstance(gap.sort, Scalar):
        with suppress(NoValue, OverflowError, ZeroDivisionError), numbers.active():
            half, whole = (_fractions(frame_at(numbers, at(Fraction(1, k)))(gap)) for k in (2, 1))
            return at((whole - 4 * half) / (2 * whole - 4 * half))
    return None
