"""Batches of float intervals, rounded outwards. Unlike balls they may be half lines, and keep an end at 0.

Sampling asks for a range at every point of a batch at once, where exact intervals would take a loop.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

import numpy as np
from flint import arb

from boundcheck.evaluate.numbers import Value
from boundcheck.numbers.intervals import Interval
from boundcheck.operations.functions import Increasing, SmoothFunction

_ROUNDING = 1e-14
_TINY, _HUGE = 1e-300, 1e300


@dataclass(frozen=True)
class FloatInterval:
    """The ends may be batches. A function's interval holds its values wherever it is defined."""

    low: Value
    high: Value

    @property
    def is_bounded(self) -> Value:
        return np.isfinite(self.low) & np.isfinite(self.high)

    def __or__(self, other: FloatInterval) -> FloatInterval:
        return FloatInterval(np.minimum(self.low, other.low), np.maximum(self.high, other.high))

    def __and__(self, other: FloatInterval) -> FloatInterval:
        return FloatInterval(np.maximum(self.low, other.low), np.minimum(self.high, other.high))

    def __neg__(self) -> FloatInterval:
        return FloatInterval(-self.high, -self.low)

    def __abs__(self) -> FloatInterval:
        least = np.maximum(np.maximum(self.low, -self.high), 0)
        return FloatInterval(least, np.maximum(-self.low, self.high))

    def __add__(self, other: FloatInterval) -> FloatInterval:
        return outwards(self.low + other.low, self.high + other.high)

    def __sub__(self, other: FloatInterval) -> FloatInterval:
        return self + -other

    def __mul__(self, other: FloatInterval) -> FloatInterval:
        corners = []
        for a in (self.low, self.high):
            for b in (other.low, other.high):
                product = np.where((a == 0) | (b == 0), 0, a * b)
                # A product that has underflowed keeps nothing but its sign.
                is_tiny = abs(product) < _TINY
                corners += [np.where(is_tiny, end, product) for end in (0, np.sign(a) * np.sign(b) * _TINY)]
        return outwards(reduce(np.minimum, corners), reduce(np.maximum, corners))

    def __pow__(self, natural: int) -> FloatInterval:
        return self.power(point(natural))

    def power(self, exponent: FloatInterval) -> FloatInterval:
        base = abs(self)
        corners = [np.power(a, b) for a in (base.low, base.high) for b in (exponent.low, exponent.high)]
        least, greatest = reduce(np.minimum, corners), reduce(np.maximum, corners)
        size = outwards(np.where(least < _TINY, 0, least), np.maximum(greatest, _TINY)) & NOT_NEGATIVE
        is_small = np.maximum(-exponent.low, exponent.high) < 2**52
        is_never_odd = is_small & (np.ceil((exponent.low - 1) / 2) > (exponent.high - 1) / 2)
        return FloatInterval(np.where((self.low >= 0) | is_never_odd, size.low, -size.high), size.high)

    def reciprocal(self) -> FloatInterval:
        size = abs(self).power(point(-1))
        low = np.where(self.low >= 0, size.low, -size.high)
        return FloatInterval(low, np.where((self.high <= 0) & (self.low < 0), -size.low, size.high))

    def sqrt(self) -> FloatInterval:
        return outwards(np.sqrt(np.maximum(self.low, 0)), np.sqrt(np.maximum(self.high, 0)))

    def minimum(self, other: FloatInterval) -> FloatInterval:
        return FloatInterval(np.minimum(self.low, other.low), np.minimum(self.high, other.high))

    def floor(self) -> FloatInterval:
        return FloatInterval(np.floor(self.low), np.floor(self.high))

    def log(self) -> FloatInterval:
        return outwards(np.log(np.maximum(self.low, 0)), np.log(self.high))

    def under(self, function: SmoothFunction) -> FloatInterval:
        if not isinstance(function.shape, Increasing):
            return _of_record(function.image)
        inside = self & _of_record(function.defined_on)
        low, high = (_around(function, end) for end in (inside.low, inside.high))
        return outwards(low.low, high.high) & _of_record(function.image)


def _around(function: SmoothFunction, x: Value) -> FloatInterval:
    """The value at x. One that has underflowed keeps nothing but its sign, and a zero not even that."""
    value = function.floats(x)
    is_tiny = abs(value) < _TINY
    for where, exact in function.exact.items():
        if exact == 0:
            is_tiny = is_tiny & (x != where)
    low, high = np.where(value > 0, 0, -_TINY), np.where(value < 0, 0, _TINY)
    return FloatInterval(np.where(is_tiny, low, value), np.where(is_tiny, high, value))


def point(value: float) -> FloatInterval:
    return FloatInterval(np.float64(value), np.float64(value))


def _of_record(interval: Interval) -> FloatInterval:
    """A function's domain or image, whose whole ends floats hold exactly."""
    return point(float(interval.low)) | point(float(interval.high))


EVERYTHING = point(-np.inf) | point(np.inf)
NOT_NEGATIVE = point(0) | point(np.inf)
SIGNED_UNIT = point(-1) | point(1)
UNIT = point(0) | point(1)


def outwards(low: Value, high: Value) -> FloatInterval:
    """From ends that have just been rounded, and may have overflowed. NaN says nothing."""
    low, high = np.minimum(low, _HUGE), np.maximum(high, -_HUGE)
    low, high = low - _ROUNDING * abs(low), high + _ROUNDING * abs(high)
    return FloatInterval(np.fmax(low, -np.inf), np.fmin(high, np.inf))


def of_floats(value: Value, rank: int) -> FloatInterval:
    """The entries of each of a batch of values."""
    axes = tuple(range(-rank, 0))
    if not np.size(value):
        return point(0)
    return FloatInterval(np.fmax(np.min(value, axes), -np.inf), np.fmin(np.max(value, axes), np.inf))


def of_balls(value: Value) -> FloatInterval:
    """The entries of one value."""
    balls = [arb(entry) for entry in np.ravel(value)] or [arb(0)]
    if not all(ball.is_finite() for ball in balls):
        return EVERYTHING
    low, high = min(ball.lower() for ball in balls), max(ball.upper() for ball in balls)
    return FloatInterval(-_at_least(-low), _at_least(high))


def _at_least(end: arb) -> Value:
    nearest = np.float64(float(end))
    return nearest if np.isfinite(nearest) and arb(float(nearest)) >= end else np.nextafter(nearest, np.inf)
