"""Intervals of floats, rounded outwards. Unlike balls they may be half lines, and they keep an end at 0."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

import numpy as np
from flint import arb

from boundcheck.evaluate.numbers import Value
from boundcheck.operations.functions import Increasing, SmoothFunction
from boundcheck.operations.spans import Span

_ROUNDING = 1e-14
_TINY, _HUGE = 1e-300, 1e300


@dataclass(frozen=True)
class Interval:
    """The ends may be batches. A function's interval holds its values wherever it is defined."""

    low: Value
    high: Value

    @property
    def is_bounded(self) -> Value:
        return np.isfinite(self.low) & np.isfinite(self.high)

    def __or__(self, other: Interval) -> Interval:
        return Interval(np.minimum(self.low, other.low), np.maximum(self.high, other.high))

    def __and__(self, other: Interval) -> Interval:
        return Interval(np.maximum(self.low, other.low), np.minimum(self.high, other.high))

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __abs__(self) -> Interval:
        return Interval(np.maximum(np.maximum(self.low, -self.high), 0), np.maximum(-self.low, self.high))

    def __add__(self, other: Interval) -> Interval:
        return outwards(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Interval) -> Interval:
        return self + -other

    def __mul__(self, other: Interval) -> Interval:
        corners = []
        for a in (self.low, self.high):
            for b in (other.low, other.high):
                product = np.where((a == 0) | (b == 0), 0, a * b)
                # A product that has underflowed keeps nothing but its sign.
                is_tiny = abs(product) < _TINY
                corners += [np.where(is_tiny, end, product) for end in (0, np.sign(a) * np.sign(b) * _TINY)]
        return outwards(reduce(np.minimum, corners), reduce(np.maximum, corners))

    def __pow__(self, exponent: Interval) -> Interval:
        base = abs(self)
        corners = [np.power(a, b) for a in (base.low, base.high) for b in (exponent.low, exponent.high)]
        size = _positive(reduce(np.minimum, corners), reduce(np.maximum, corners))
        is_small = np.maximum(-exponent.low, exponent.high) < 2**52
        is_never_odd = is_small & (np.ceil((exponent.low - 1) / 2) > (exponent.high - 1) / 2)
        return Interval(np.where((self.low >= 0) | is_never_odd, size.low, -size.high), size.high)

    def reciprocal(self) -> Interval:
        size = abs(self) ** point(-1)
        low = np.where(self.low >= 0, size.low, -size.high)
        return Interval(low, np.where((self.high <= 0) & (self.low < 0), -size.low, size.high))

    def sqrt(self) -> Interval:
        return outwards(np.sqrt(np.maximum(self.low, 0)), np.sqrt(np.maximum(self.high, 0)))

    def exp(self) -> Interval:
        return _positive(np.exp(self.low), np.exp(self.high))

    def log(self) -> Interval:
        return outwards(np.log(np.maximum(self.low, 0)), np.log(self.high))

    def under(self, function: SmoothFunction) -> Interval:
        if not isinstance(function.shape, Increasing):
            return _of_span(function.image)
        inside = self & _of_span(function.defined_on)
        low, high = function.floats(inside.low), function.floats(inside.high)
        # A zero that the record does not know of may be an underflow.
        zeros = [where for where, value in function.exact.items() if value == 0]
        low = np.where((low == 0) & ~np.isin(inside.low, zeros), -_TINY, low)
        high = np.where((high == 0) & ~np.isin(inside.high, zeros), _TINY, high)
        return outwards(low, high) & _of_span(function.image)


def point(value: float) -> Interval:
    return Interval(np.float64(value), np.float64(value))


def _of_span(span: Span) -> Interval:
    return point(span.low.value if span.low else -np.inf) | point(span.high.value if span.high else np.inf)


EVERYTHING = point(-np.inf) | point(np.inf)
NOT_NEGATIVE = point(0) | point(np.inf)
SIGNED_UNIT = point(-1) | point(1)
UNIT = point(0) | point(1)


def outwards(low: Value, high: Value) -> Interval:
    """From ends that have just been rounded, and may have overflowed. NaN says nothing."""
    low, high = np.minimum(low, _HUGE), np.maximum(high, -_HUGE)
    return Interval(
        np.fmax(low - _ROUNDING * abs(low), -np.inf), np.fmin(high + _ROUNDING * abs(high), np.inf)
    )


def _positive(low: Value, high: Value) -> Interval:
    return outwards(np.where(low < _TINY, 0, low), np.maximum(high, _TINY)) & NOT_NEGATIVE


def of_floats(value: Value, rank: int) -> Interval:
    """The entries of each of a batch of values."""
    axes = tuple(range(-rank, 0))
    if not np.size(value):
        return point(0)
    return Interval(np.fmax(np.min(value, axes), -np.inf), np.fmin(np.max(value, axes), np.inf))


def of_balls(value: Value) -> Interval:
    """The entries of one value."""
    balls = [arb(entry) for entry in np.ravel(value)] or [arb(0)]
    if not all(ball.is_finite() for ball in balls):
        return EVERYTHING
    low, high = min(ball.lower() for ball in balls), max(ball.upper() for ball in balls)
    return Interval(-_at_least(-low), _at_least(high))


def _at_least(end: arb) -> Value:
    nearest = np.float64(float(end))
    return nearest if np.isfinite(nearest) and arb(float(nearest)) >= end else np.nextafter(nearest, np.inf)
