"""Branch and bound, for an inequality in up to three real or integer variables.

A box is settled by interval arithmetic, or by monotonicity: the gap is not negative on one face, and its
derivative points away from that face. The derivative's sign is shown in the same way, which is what copes
with points of equality and with unbounded ends.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from boundcheck.algebra.calculus import (
    SMOOTH,
    TRANSCENDENTAL,
    cancelled,
    derivative,
    factored,
    is_smooth_in,
    mentions,
    smoothness,
)
from boundcheck.algebra.polynomials import cleared, normal, simplified
from boundcheck.algebra.ranges import Enclosure, Ranges
from boundcheck.kernel.goal import Goal
from boundcheck.numbers.intervals import Interval
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import is_scalar, replaced
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

Box = dict[Term, Interval]
_ELEMENTARY = (*SMOOTH, *REAL_FUNCTIONS, "min", "max", "number", "pi", "e")
_MAX_VARIABLES = 3
_MAX_ORDER = 8  # of a derivative at a point of equality
_PLAIN_ORDER, _UNBOUNDED_ORDER = 1, 4  # elsewhere, halving the box is cheaper
_MAX_DEPTH = 50
_MAX_LEAP = 16  # the factor by which an unbounded part is pushed out
_WORK = {1: 700_000, 2: 250_000, 3: 80_000}  # by the number of variables
_WORK_PER_PART = 35
_WORK_PER_DERIVED_PART = 400


@method("bisection", rank=52)
def bisection(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    gap, ranges = goal.conclusion.args[1] - goal.conclusion.args[0], goal.ranges
    gap = gap if _has_normal_unknowns(gap) else simplified(gap)
    unknowns, is_curved = _unknowns(gap), any(part.op in (*TRANSCENDENTAL, "sqrt") for part in gap.walk())
    if len(unknowns) not in _WORK or not is_curved or not _has_normal_unknowns(gap):
        return
    facts = [
        f
        for f in goal.facts
        if compares_numbers(f) and set(_unknowns(f.args[1] - f.args[0])) <= set(unknowns)
    ]
    search = _Bisection(_forms(gap, ranges), goal.conclusion.op == "lt", facts, meter, _WORK[len(unknowns)])
    if search.covers({unknown: ranges(unknown) for unknown in unknowns}):
        note = f"Interval arithmetic and the signs of derivatives, on {search.boxes} part(s) of the domain."
        yield Reduction(note, certificate={"boxes": search.boxes})


def _unknowns(term: Term) -> list[Term]:
    if term.op not in _ELEMENTARY or not all(map(is_scalar, term.args)):
        return [term]
    return list(dict.fromkeys(unknown for arg in term.args for unknown in _unknowns(arg)))


def _has_normal_unknowns(gap: Term) -> bool:
    """If not, two that vary independently here could be merged in a derivative."""
    return all(simplified(unknown) == unknown for unknown in _unknowns(gap))


def _forms(gap: Term, ranges: Ranges) -> list[Term]:
    """The gap, and the gap times its denominators if they are positive."""
    top, denominators = cleared(normal(gap))
    is_equivalent = denominators and all(ranges(bottom).positive for bottom, _ in denominators)
    # Multiplying out gives a logarithm a factor that its derivatives never lose.
    has_logarithm = any(atom.op == "log" for atom in top.atoms)
    return [gap, top.as_term()][:: 1 if has_logarithm else -1] if is_equivalent else [gap]


class _Bisection:
    def __init__(self, forms: list[Term], strict: bool, facts: list[Term], meter: Meter, work: float) -> None:
        self._forms, self._strict, self._facts, self._meter = forms, strict, facts, meter
        self._limit = meter.spent + work
        self._slopes: set[Term] = set()
        self.boxes = 0

    def covers(self, whole: Box) -> bool:
        pending = [(whole, 0)]
        for box, depth in pending:  # breadth first, so that a false part is met early
            if self._is_excluded(box) or any(self._holds(form, box, self._strict, 0) for form in self._forms):
                self.boxes += 1
                continue
            wide = [unknown for unknown, span in box.items() if span.low < span.high]
            centre = _centre(box)
            is_false = self._enclose(self._forms[0], centre)[0].negative and not self._is_excluded(centre)
            if not wide or depth > _MAX_DEPTH or self._meter.spent > self._limit or is_false:
                return False
            unknown = wide[depth % len(wide)]
            pending += [
                ({**box, unknown: half}, depth + 1) for half in _halves(box[unknown], unknown.sort == INTEGER)
            ]
        return True

    def _enclose(self, term: Term, box: Box) -> tuple[Interval, Enclosure]:
        enclosure = Enclosure(box)
        value = enclosure(term)
        self._meter.charge(_WORK_PER_PART * len(enclosure.values))
        return value, enclosure

    def _is_excluded(self, box: Box) -> bool:
        self._meter.charge(150 * len(self._facts))
        return any(Enclosure(box).decides(fact) is False for fact in self._facts)

    def _holds(self, gap: Term, box: Box, strict: bool, order: int) -> bool:
        """Whether the gap is positive, or not negative, all over the box."""
        value, enclosure = self._enclose(gap, box)
        with suppress(TooLarge):
            if not value.nonzero and not enclosure.partial:
                value &= self._enclose(factored(gap), box)[0]
            if value.positive if strict else value.nonnegative:
                return True
            if not value.nonpositive and order < _MAX_ORDER and self._meter.spent < self._limit:
                return any(self._grows_from_a_face(gap, box, unknown, strict, order) for unknown in box)
        return False

    def _grows_from_a_face(self, gap: Term, box: Box, x: Term, strict: bool, order: int) -> bool:
        span = box[x]
        if span.low == span.high or not mentions(gap, x) or not is_smooth_in(gap, x):
            return False
        interior = {**box, x: replace(span, open_low=True, open_high=True)}
        inside = self._enclose(gap, interior)[1]
        # A symbolic power's derivative divides by its base, even where the exponent is one whole number.
        bases = (inside(need.args[1]) for need in smoothness(gap, x))
        if inside.partial or inside.kinked or not all(base.nonzero for base in bases):
            return False
        slope = cancelled(derivative(gap, x))
        self._meter.charge(0 if slope in self._slopes else _WORK_PER_DERIVED_PART * min(slope.size, 500))
        self._slopes.add(slope)
        rises = not self._enclose(slope, _centre(box))[0].negative
        end, is_open = (span.low, span.open_low) if rises else (span.high, span.open_high)
        closed = {**box, x: replace(span, open_low=False) if rises else replace(span, open_high=False)}
        if isinstance(end, float) or self._may_jump(gap, closed, x):
            return False
        face = self._enclose(gap, {**box, x: Interval.point(end)})[0]
        is_unbounded = isinstance(span.low, float) or isinstance(span.high, float)
        if face.nonzero and order > (_UNBOUNDED_ORDER if is_unbounded else _PLAIN_ORDER):
            return False
        by_slope = strict and is_open and not self._on_face(gap, box, x, end, True, order)
        return self._on_face(gap, box, x, end, strict and not by_slope, order) and self._holds(
            slope if rises else -slope, interior, by_slope, order + 1
        )

    def _may_jump(self, gap: Term, box: Box, x: Term) -> bool:
        """Where it is defined, only a power can fail to be continuous: at 0^0."""
        enclosure = self._enclose(gap, box)[1]
        powers = [part for part in enclosure.values if part.op == "pow" and mentions(part.args[1], x)]
        return enclosure.partial or not all(enclosure(power.args[0]).positive for power in powers)

    def _on_face(self, gap: Term, box: Box, x: Term, end: Fraction, strict: bool, order: int) -> bool:
        value = self._enclose(gap, {**box, x: Interval.point(end)})[0]
        if value.nonzero or (value.nonnegative and not strict):
            return value.nonnegative
        # Terms that are equal on the face cancel only in the normal form.
        self._meter.charge(40 * gap.size)
        face = simplified(replaced(gap, {x: number(end)}))
        return self._holds(face, {**box, x: Interval.point(end)}, strict, order)


def _centre(box: Box) -> Box:
    points = {
        unknown: _inner_point(span) if span.low < span.high else span.low for unknown, span in box.items()
    }
    return {
        x: Interval.point(math.ceil(at) if x.sort == INTEGER else Fraction(at)) for x, at in points.items()
    }


def _halves(span: Interval, integer: bool) -> tuple[Interval, Interval]:
    cut = _inner_point(span)
    if integer:
        return span & Interval(high=Fraction(math.floor(cut))), span & Interval(Fraction(math.floor(cut) + 1))
    return span & Interval(high=cut), span & Interval(cut)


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
