"""Intervals whose ends are rational or infinite, and may be open. Arb supplies bounds on irrational ones.

A function of an interval encloses its values where it is defined, and says nothing of where it is not.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import ge, gt, le, lt
from typing import TypeVar

from flint import arb, ctx, fmpq

from boundcheck.support.precision import working_precision

End = Fraction | float  # a float is an infinity
OnBalls = Callable[[arb], arb]  # encloses a function's values on a ball
Value = TypeVar("Value")
_PRECISION = 64
_LONG = 400  # bits past which an end is rounded
_RANGE = 300  # of binary exponents, past which an end is rounded to zero or infinity
_HUGE = Fraction(2**_RANGE)
_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True)
class WholeEnd:
    """An end that every number system can compare with exactly."""

    value: int
    inwards: int  # 1 at a lower end, and -1 at an upper one
    is_open: bool

    def condition(self, x: Value) -> Value:
        """That x is on the right side of this end, for an x whose comparisons are formulas."""
        strict, weak = (gt, ge) if self.inwards > 0 else (lt, le)
        compare: Callable[..., Value] = strict if self.is_open else weak
        return compare(x, self.value)

    def excludes(self, sign: int | None) -> bool:
        """Whether a number is certainly on the wrong side, given the sign of it less the end."""
        return sign == -self.inwards or (sign == 0 and self.is_open)


@dataclass(frozen=True)
class Interval:
    low: End = -math.inf
    high: End = math.inf
    open_low: bool = False
    open_high: bool = False

    @staticmethod
    def point(value: Fraction | int) -> Interval:
        return Interval.closed(value, value)

    @staticmethod
    def closed(low: Fraction | int, high: Fraction | int) -> Interval:
        return Interval(Fraction(low), Fraction(high))

    @staticmethod
    def open(low: Fraction | int, high: Fraction | int) -> Interval:
        return Interval(Fraction(low), Fraction(high), open_low=True, open_high=True)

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

    @property
    def is_bounded(self) -> bool:
        return not isinstance(self.low, float) and not isinstance(self.high, float)

    @cached_property
    def ends(self) -> tuple[WholeEnd, ...]:
        """The finite ends of a function's domain or image, which must be whole numbers."""
        sides = (self.low, 1, self.open_low), (self.high, -1, self.open_high)
        finite = [side for side in sides if not isinstance(side[0], float)]
        if any(end % 1 for end, _, _ in finite):
            raise ValueError(f"the ends of {self} are not whole numbers")
        return tuple(WholeEnd(int(end), inwards, is_open) for end, inwards, is_open in finite)

    def conditions(self, x: Value) -> list[Value]:
        return [end.condition(x) for end in self.ends]

    def is_within(self, other: Interval) -> bool:
        return other is EVERYTHING or self & other == self

    def __and__(self, other: Interval) -> Interval:
        low, open_low = max((self.low, self.open_low), (other.low, other.open_low))
        high, closed = min((self.high, not self.open_high), (other.high, not other.open_high))
        return Interval(low, high, open_low, not closed)

    def __or__(self, other: Interval) -> Interval:
        return _spanning([*self._sides(), *other._sides()])

    def _sides(self) -> tuple[tuple[End, bool], tuple[End, bool]]:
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
            return _shortened(_spanning([_times(a, b) for a in self._sides() for b in other._sides()]))
        # Each end of the other meets our far end if it points outwards, and our near end if not.
        (near, far), (first, last) = self._sides(), other._sides()
        low, open_low = _times(far if _sign(other.low) < 0 else near, first)
        high, open_high = _times(far if _sign(other.high) > 0 else near, last)
        return _shortened(Interval(low, high, open_low, open_high))

    def __abs__(self) -> Interval:
        if self.nonnegative:
            return self
        return -self if self.nonpositive else (self | -self) & NONNEGATIVE

    def __pow__(self, natural: int) -> Interval:
        if natural < 2:
            return self if natural else Interval.point(1)
        if natural % 2 and self.low < 0:
            above, below = self & NONNEGATIVE, -self & NONNEGATIVE
            return -(below**natural) if above.empty else above**natural | -(below**natural)
        half = abs(self) ** (natural // 2)
        return half * half * self if natural % 2 else half * half

    def reciprocal(self) -> Interval:
        if self.low < 0:
            return -(-self).reciprocal() if self.high <= 0 else EVERYTHING
        if self.high <= 0:
            return EVERYTHING
        low, open_low = (_ZERO, True) if isinstance(self.high, float) else (1 / self.high, self.open_high)
        return Interval(low, 1 / self.low if self.low else math.inf, open_low, self.open_low)

    def minimum(self, other: Interval) -> Interval:
        return (self | other) & Interval(high=min(self.high, other.high))

    def maximum(self, other: Interval) -> Interval:
        return -(-self).minimum(-other)

    def integers(self) -> Interval:
        """The least closed interval that holds the same integers."""
        return Interval(_first_integer(self.low, self.open_low), -_first_integer(-self.high, self.open_high))

    def floor(self) -> Interval:
        return (self + Interval(-_ONE, _ZERO, open_low=True)).integers()

    def sqrt(self) -> Interval:
        if self.high < 0:
            return NONNEGATIVE
        return (self & NONNEGATIVE).under_increasing(arb.sqrt) & NONNEGATIVE

    def power(self, exponent: Interval) -> Interval:
        """Of the part of this interval that is not negative."""
        logarithm = EVERYTHING if self.nonpositive else (self & POSITIVE).under_increasing(arb.log)
        values = (exponent * logarithm).under_increasing(arb.exp) & POSITIVE
        if self.positive:
            return values
        return values | Interval.point(0) if exponent.nonzero else values | UNIT

    def under_increasing(self, function: OnBalls) -> Interval:
        """At an end where the function has no value, its ball is not finite and so bounds nothing."""
        low = -math.inf if isinstance(self.low, float) else _over(function, self.low).low
        high = math.inf if isinstance(self.high, float) else _over(function, self.high).high
        return Interval(low, high, self.open_low, self.open_high)

    def under(self, function: OnBalls, slope: OnBalls | None = None) -> Interval:
        """`slope` is the derivative up to its sign, if its zeros are simple and at least 3 apart."""
        low, high = self.low, self.high
        if isinstance(low, float) or isinstance(high, float):
            return EVERYTHING
        # Such a slope has at most one zero here, so the ends tell whether it changes sign.
        if slope and high - low < 3 and (_over(slope, low) * _over(slope, high)).nonnegative:
            return _over(function, low) | _over(function, high)
        return _over(lambda first, last: function(first.union(last)), low, high)

    def rounded(self, bits: int) -> Interval:
        """A wider interval whose ends have about this many significant bits."""
        return Interval(_down(self.low, bits), -_down(-self.high, bits), self.open_low, self.open_high)


EVERYTHING = Interval()
NONNEGATIVE = Interval(_ZERO)
POSITIVE = Interval(_ZERO, open_low=True)
UNIT = Interval.closed(0, 1)


def pi() -> Interval:
    return _over(arb.pi)


def _sign(end: End) -> float:
    """A number of the same sign, which is much quicker to compare than a fraction."""
    return end if isinstance(end, float) else end.numerator


def _plus(a: End, b: End) -> End:
    if isinstance(a, float):
        return a
    return b if isinstance(b, float) else a + b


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


def _first_integer(end: End, is_open: bool) -> End:
    if isinstance(end, float):
        return end
    return Fraction(math.floor(end) + 1 if is_open else math.ceil(end))


def _length(end: End) -> int:
    return 0 if isinstance(end, float) else max(end.numerator.bit_length(), end.denominator.bit_length())


def _shortened(interval: Interval) -> Interval:
    is_long = max(_length(interval.low), _length(interval.high)) > _LONG
    return interval.rounded(_PRECISION) if is_long else interval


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


def _over(function: Callable[..., arb], *points: Fraction) -> Interval:
    """Encloses the value of a function of balls."""
    with working_precision(ctx, _PRECISION):
        ball = function(*(arb(fmpq(point.numerator, point.denominator)) for point in points))
        return Interval(_below(ball), -_below(-ball)) if ball.is_finite() else EVERYTHING


def _below(ball: arb) -> End:
    mantissa, exponent = map(int, ball.lower().man_exp())
    if abs(exponent) > 2 * _LONG:  # its digits are of no use, and may be too many to write
        return _down(mantissa * Fraction(2) ** (2 * _LONG if exponent > 0 else -2 * _LONG), _PRECISION)
    return mantissa * Fraction(2) ** exponent
