"""Branch and bound, for an inequality in up to three real or integer variables.

The sign of the gap on a box is shown by interval arithmetic, or by monotonicity: it holds on one face, and
the derivative points away from that face. The derivative's sign is shown in the same way, which is what
copes with points of equality and with unbounded ends.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from boundcheck.algebra.calculus import TRANSCENDENTAL, factored
from boundcheck.algebra.polynomials import simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Proof, Rejected
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.cover import (
    ELEMENTARY,
    Box,
    Cover,
    Cut,
    Enclosed,
    Excluded,
    Monotone,
    Positivity,
    Shown,
    Sign,
    Space,
    Tree,
    coordinate,
)
from boundcheck.numbers.intervals import Interval
from boundcheck.prove.plans import Offer, then
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.logic import compares_numbers, gap_of
from boundcheck.terms.parts import ONE, ZERO, is_scalar
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

_MAX_ORDER = 8  # of a derivative at a point of equality
_PLAIN_ORDER, _UNBOUNDED_ORDER = 1, 4  # elsewhere, halving the box is cheaper
_MAX_DEPTH = 50
_MAX_LEAP = 16  # the factor by which an unbounded part is pushed out
_WORK = {1: 700_000, 2: 250_000, 3: 80_000}  # by the number of variables
_WORK_PER_DERIVED_PART = 400

_Path = tuple[int, ...]  # which half was taken at each cut


def bisection(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    gap = gap_of(goal.conclusion)
    if all(simplified(unknown) == unknown for unknown in _unknowns(gap)):
        yield from map(Offer, _covers(goal, meter))
    else:  # one unknown may be spelled in two ways
        tidy = goal.conclusion.rebuilt(ZERO, simplified(gap))
        for proof in _covers(goal.showing(tidy), meter):
            yield Offer(then(Combination(((ONE, tidy),)), proof))


def _covers(goal: Goal, meter: Meter) -> Iterator[Proof]:
    gap = gap_of(goal.conclusion)
    if len(_unknowns(gap)) in _WORK and any(part.op in (*TRANSCENDENTAL, "sqrt") for part in gap.walk()):
        # Derivatives in a real are the simpler, and an unbounded range must be cut in any case.
        unknowns = tuple(sorted(_unknowns(gap), key=lambda x: (x.sort == INTEGER, goal.ranges(x).is_bounded)))
        if tree := _Bisection(goal, unknowns, meter).tree():
            yield Proof(Cover(unknowns, tree))


def _unknowns(term: Term) -> tuple[Term, ...]:
    if term.op not in ELEMENTARY or not all(map(is_scalar, term.args)):
        return (term,)
    return tuple(dict.fromkeys(unknown for arg in term.args for unknown in _unknowns(arg)))


class _Bisection:
    def __init__(self, goal: Goal, unknowns: tuple[Term, ...], meter: Meter) -> None:
        self._space, self._meter = Space(goal, unknowns, meter), meter
        self._strict, self._limit = goal.conclusion.op == "lt", meter.spent + _WORK[len(unknowns)]
        comparisons = filter(compares_numbers, goal.facts)
        self._facts = [fact for fact in comparisons if set(_unknowns(gap_of(fact))) <= set(unknowns)]
        self._forms = _forms(self._space)
        self._slopes: set[Term] = set()

    def tree(self) -> Tree | None:
        pending: list[tuple[_Path, Box]] = [((), self._space.whole)]
        reasons: dict[_Path, Tree] = {}
        cuts: list[tuple[_Path, int, Fraction]] = []
        for path, box in pending:  # breadth first, so that a false part is met early
            if reason := self._excluded(box) or self._shown(box):
                reasons[path] = reason
                continue
            wide = [axis for axis, span in enumerate(box.values()) if span.low < span.high]
            if not wide or len(path) > _MAX_DEPTH or self._meter.spent > self._limit or self._is_false(box):
                return None
            axis = wide[len(path) % len(wide)]
            at = _inner_point(box[coordinate(axis)])
            cuts.append((path, axis, at))
            halves = self._space.halves(box, coordinate(axis), at)
            pending += [((*path, side), half) for side, half in enumerate(halves)]
        for path, axis, at in reversed(cuts):
            reasons[path] = Cut(axis, number(at), reasons[*path, 0], reasons[*path, 1])
        return reasons[()]

    def _excluded(self, box: Box) -> Excluded | None:
        return next((Excluded(fact) for fact in self._facts if self._space.excludes(fact, box)), None)

    def _shown(self, box: Box) -> Shown | None:
        for is_cleared, gap in self._forms:
            if sign := self._sign(Positivity(gap, box, self._strict, self._meter), 0):
                return Shown(is_cleared, sign)
        return None

    def _is_false(self, box: Box) -> bool:
        centre = self._centre(box)
        return self._values(self._space.gap, centre).negative and not self._excluded(centre)

    def _values(self, function: Term, box: Box) -> Interval:
        return Positivity(function, box, self._strict, self._meter).values()

    def _sign(self, wanted: Positivity, order: int) -> Sign | None:
        enclosure = wanted.enclosure()
        values = enclosure(wanted.function)
        if wanted.is_met_by(values):
            return Enclosed(factored=False)
        with suppress(TooLarge):
            if not values.nonzero and not enclosure.partial:
                tighter = self._values(factored(wanted.function), wanted.box)
                if wanted.is_met_by(tighter):
                    return Enclosed(factored=True)
                values &= tighter
            if not values.nonpositive and order < _MAX_ORDER and self._meter.spent < self._limit:
                axes = (axis for axis, x in enumerate(wanted.box) if x in wanted.function.free)
                return next(filter(None, (self._monotone(wanted, axis, order) for axis in axes)), None)
        return None

    def _monotone(self, wanted: Positivity, axis: int, order: int) -> Monotone | None:
        x = coordinate(axis)
        with suppress(Rejected):
            slope = wanted.slope(x)
            if slope.function not in self._slopes:
                self._meter.charge(_WORK_PER_DERIVED_PART * min(slope.function.size, 500))
                self._slopes.add(slope.function)
            rises = not self._values(slope.function, self._centre(wanted.box)).negative
            face, span = wanted.face(x, rises=rises), wanted.box[x]
            if order > (_PLAIN_ORDER if span.is_bounded else _UNBOUNDED_ORDER) and face.values().nonzero:
                return None
            holds, on_face = self._on_face(face, x, order)
            is_open = span.open_low if rises else span.open_high
            if by_slope := wanted.strict and is_open and not holds:
                holds, on_face = self._on_face(replace(face, strict=False), x, order)
            growth = replace(slope, function=slope.function if rises else -slope.function, strict=by_slope)
            if holds and (sign := self._sign(growth, order + 1)):
                return Monotone(axis, rises, on_face, sign, by_slope)
        return None

    def _on_face(self, face: Positivity, x: Term, order: int) -> tuple[bool, Sign | None]:
        """Whether it holds there, and why, unless intervals show it as it is written."""
        values = face.values()
        if values.negative or face.is_met_by(values):
            return not values.negative, None
        sign = self._sign(face.simplified_at(x), order)
        return sign is not None, sign

    def _centre(self, box: Box) -> Box:
        centre = {}
        for x, span in box.items():
            at = _inner_point(span) if span.low < span.high else Fraction(span.low)
            centre[x] = Interval.point(math.ceil(at) if self._space.unknowns[x].sort == INTEGER else at)
        return centre


def _forms(space: Space) -> list[tuple[bool, Term]]:
    """The gap, and the gap times its denominators if they are positive, which is marked as cleared."""
    plain = (False, space.gap)
    try:
        top = space.cleared_gap()
    except Rejected:
        return [plain]
    # Multiplying out gives a logarithm a factor that its derivatives never lose.
    return [plain, (True, top)] if any(part.op == "log" for part in top.walk()) else [(True, top), plain]


def _inner_point(span: Interval) -> Fraction:
    """A simple number well inside, since that is where equality tends to be."""
    low, high = span.low, span.high
    for landmark in map(Fraction, (0, 1, -1)):
        if low < landmark < high:
            return landmark
    if isinstance(low, float) or high <= 0:
        return -_inner_point(-span)
    if isinstance(high, float):
        return low * min(max(2, int(low) // 4), _MAX_LEAP)
    if high > 16 * low >= 16:
        return Fraction(math.isqrt(int(low * high)))
    return _simplest((3 * low + high) / 4, (low + 3 * high) / 4)


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    if math.ceil(low) <= high:
        return Fraction(min(max(round((low + high) / 2), math.ceil(low)), math.floor(high)))
    whole = math.floor(low)
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))
