"""Intervals whose ends are rational or infinite, and may be open. Arb supplies bounds on irrational ones.

A function of an interval encloses its values where it is defined, and says nothing of where it is not.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb, ctx, fmpq

from boundcheck.operations.functions import SMOOTH_FUNCTIONS, Increasing, SmoothFunction, Wave
from boundcheck.operations.spans import Span
from boundcheck.support.precision import working_precision

End = Fraction | float  # a float is an infinity
_PRECISION = 64
_LONG = 400  # bits past which an end is rounded
_RANGE = 300  # of binary exponents, past which an end is rounded to zero or infinity
_HUGE = Fraction(2**_RANGE)
_ZERO, _ONE = Fraction(0), Fraction(1)
EXP, _LOG = SMOOTH_FUNCTIONS["exp"], SMOOTH_FUNCTIONS["log"]


@dataclass(frozen=True, slots=True)
class Interval:
    low: End = -math.inf
    high: End = math.inf
    open_low: bool = False
    open_high: bool = False

    @staticmethod
    def point(value: Fraction | int) -> Interval:
        return Interval(Fraction(value), Fraction(value))

    @property
    def positive(self) -> bool:
        return _sign(self.low) > 0 or (not self.low and self.open_low)

    @property
    def negative(self) -> bool:
        return _sign(self.high) < 0 or (not self.high and self.open_high)

    @property
    def nonnegative(self) -> bool:
        return _sign(self.low) >= 0

    @property
    def nonpositive(self) -> bool:
        return _sign(self.high) <= 0

    @property
    def nonzero(self) -> bool:
        return self.positive or self.negative

    @property
    def empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.open_low or self.open_high))

    def __and__(self, other: Interval) -> Interval:
        low, open_low = max((self.low, self.open_low), (other.low, other.open_low))
        high, closed = min((self.high, not self.open_high), (other.high, not other.open_high))
        return Interval(low, high, open_low, not closed)

    def __or__(self, other: Interval) -> Interval:
        return _spanning([*self._ends(), *other._ends()])

    def _ends(self) -> tuple[tuple[End, bool], tuple[End, bool]]:
        return (self.low, self.open_low), (self.high, self.open_high)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low, self.open_high, self.open_low)

    def __add__(self, other: Interval) -> Interval:
        opens = self.open_low or other.open_low, self.open_high or other.open_high
        return _shortened(Interval(_plus(self.low, other.low), _plus(self.high, other.high), *opens))

    def __sub__(self, other: Interval) -> Interval:
        return self + -other

    def __mul__(self, other: Interval) -> Interval:
        if _sign(self.low) < 0:
            if _sign(other.low) >= 0:
                return other * self
            return _shortened(_spanning([_times(a, b) for a in self._ends() for b in other._ends()]))
        # Each end of the other meets our far end if it points outwards, and our near end if not.
        (near, far), (first, last) = self._ends(), other._ends()
        low, open_low = _times(far if _sign(other.low) < 0 else near, first)
        high, open_high = _times(far if _sign(other.high) > 0 else near, last)
        return _shortened(Interval(low, high, open_low, open_high))

    def __abs__(self) -> Interval:
        return self if self.low >= 0 else -self if self.high <= 0 else (self | -self) & NONNEGATIVE

    def __pow__(self, natural: int) -> Interval:
        if natural < 2:
            return self if natural else Interval.point(1)
        if natural % 2 and self.low < 0:
            above, below = ((side & NONNEGATIVE) for side in (self, -self))
            return -(below**natural) if above.empty else above**natural | -(below**natural)
        half = abs(self) ** (natural // 2)
        return half * half * self if natural % 2 else half * half

    def reciprocal(self) -> Interval:
        if self.low < 0:
            return -(-self).reciprocal() if self.high <= 0 else EVERYTHING
        if self.high <= 0:
            return EVERYTHING
        low = (_ZERO, True) if isinstance(self.high, float) else (1 / self.high, self.open_high)
        return Interval(low[0], 1 / self.low if self.low else math.inf, low[1], self.open_low)

    def minimum(self, other: Interval) -> Interval:
        return (self | other) & Interval(high=min(self.high, other.high))

    def maximum(self, other: Interval) -> Interval:
        return -(-self).minimum(-other)

    def integers(self) -> Interval:
        """The least closed interval that holds the same integers."""

        def first(end: End, is_open: bool) -> End:
            return (
                end
                if isinstance(end, float)
                else Fraction(math.floor(end) + 1 if is_open else math.ceil(end))
            )

        return Interval(first(self.low, self.open_low), -first(-self.high, self.open_high))

    def floor(self) -> Interval:
        return (self + Interval(-_ONE, _ZERO, open_low=True)).integers()

    def sqrt(self) -> Interval:
        return _increasing(self & NONNEGATIVE, arb.sqrt) & NONNEGATIVE if self.high >= 0 else NONNEGATIVE

    def under(self, function: SmoothFunction) -> Interval:
        inside, image = self, of_span(function.image)
        if not self.is_within(function.defined_on):
            inside &= of_span(function.defined_on)
            if inside.empty:
                return image
        if isinstance(function.shape, Increasing):
            return _increasing(inside, function.balls) & image
        if isinstance(inside.low, float) or isinstance(inside.high, float):
            return image
        return _between(inside.low, inside.high, function) & image

    def is_within(self, span: Span) -> bool:
        for end in span.ends:
            edge, is_open = (self.low, self.open_low) if end.inwards > 0 else (self.high, self.open_high)
            if edge == end.value:
                if end.is_open and not is_open:
                    return False
            elif (edge > end.value) != (end.inwards > 0):
                return False
        return True

    def power(self, exponent: Interval) -> Interval:
        """Of the part of this interval that is not negative."""
        values = (exponent * self.under(_LOG)).under(EXP)
        if self.positive:
            return values
        return values | Interval.point(0) if exponent.nonzero else values | UNIT

    def rounded(self, bits: int) -> Interval:
        """A wider interval whose ends have about this many significant bits."""
        return Interval(_down(self.low, bits), -_down(-self.high, bits), self.open_low, self.open_high)


EVERYTHING = Interval()
NONNEGATIVE = Interval(_ZERO)
POSITIVE = Interval(_ZERO, open_low=True)
UNIT = Interval(_ZERO, _ONE)


@cache
def of_span(span: Span) -> Interval:
    low, open_low = (Fraction(span.low.value), span.low.is_open) if span.low else (-math.inf, False)
    high, open_high = (Fraction(span.high.value), span.high.is_open) if span.high else (math.inf, False)
    return Interval(low, high, open_low, open_high)


def pi() -> Interval:
    with working_precision(ctx, _PRECISION):
        return _from_ball(arb.pi())


def _sign(end: End) -> float:
    """A number of the same sign, which is much quicker to compare than a fraction."""
    return end if isinstance(end, float) else end.numerator


def _plus(a: End, b: End) -> End:
    return a if isinstance(a, float) else b if isinstance(b, float) else a + b


def _times(left: tuple[End, bool], right: tuple[End, bool]) -> tuple[End, bool]:
    (a, open_a), (b, open_b) = left, right
    if not a or not b:
        return _ZERO, (open_a or bool(a)) and (open_b or bool(b))
    if isinstance(a, float) or isinstance(b, float):
        return math.inf if (a > 0) == (b > 0) else -math.inf, True
    return a * b, open_a or open_b


def _spanning(ends: list[tuple[End, bool]]) -> Interval:
    low, open_low = min(ends)
    high, closed = max((end, not is_open) for end, is_open in ends)
    return Interval(low, high, open_low, not closed)


def _length(end: End) -> int:
    return 0 if isinstance(end, float) else max(end.numerator.bit_length(), end.denominator.bit_length())


def _shortened(interval: Interval) -> Interval:
    return (
        interval.rounded(_PRECISION)
        if max(_length(interval.low), _length(interval.high)) > _LONG
        else interval
    )


def _down(end: End, bits: int) -> End:
    if isinstance(end, float) or _length(end) <= bits:
        return end
    top, bottom = end.as_integer_ratio()
    exponent = top.bit_length() - bottom.bit_length()
    if exponent > _RANGE:
        return _HUGE if top > 0 else -math.inf
    if exponent < -_RANGE:
        return _ZERO if top > 0 else -1 / _HUGE
    shift = max(0, bits - exponent)
    return Fraction((top << shift) // bottom, 1 << shift)


def _ball(value: Fraction) -> Any:
    return arb(fmpq(value.numerator, value.denominator))


def _from_ball(ball: Any) -> Interval:
    return Interval(_below(ball), -_below(-ball)) if ball.is_finite() else EVERYTHING


def _below(ball: Any) -> End:
    mantissa, exponent = map(int, ball.lower().man_exp())
    if abs(exponent) > 2 * _LONG:  # its digits are of no use, and may be too many to write
        return _down(mantissa * Fraction(2) ** (2 * _LONG if exponent > 0 else -2 * _LONG), _PRECISION)
    return mantissa * Fraction(2) ** exponent


def _value(function: Callable[[Any], Any], point: Fraction) -> Interval:
    with working_precision(ctx, _PRECISION):
        return _from_ball(function(_ball(point)))


def _increasing(interval: Interval, function: Callable[[Any], Any]) -> Interval:
    """At an end where the function has no value, its ball is not finite and so bounds nothing."""
    low, high = interval.low, interval.high
    bottom = -math.inf if isinstance(low, float) else _value(function, low).low
    top = math.inf if isinstance(high, float) else _value(function, high).high
    return Interval(bottom, top, interval.open_low, interval.open_high)


def _between(low: Fraction, high: Fraction, function: SmoothFunction) -> Interval:
    with working_precision(ctx, _PRECISION):
        a, b = _ball(low), _ball(high)
        if isinstance(function.shape, Wave) and high - low < 3:
            # The slope has at most one zero here, so the ends tell whether it changes sign.
            slope = function.shape.slope
            if (_from_ball(slope(a)) * _from_ball(slope(b))).nonnegative:
                return _from_ball(function.balls(a)) | _from_ball(function.balls(b))
        return _from_ball(function.balls(a.union(b)))
