"""Exact intervals against the values at their points, in fractions and in mpmath."""

import math
import operator
import random
from fractions import Fraction
from itertools import product

import pytest
from flint import arb
from mpmath import mp

from boundcheck.numbers.intervals import NONNEGATIVE, POSITIVE, Interval, pi

POINTS = [Fraction(k, 2) for k in range(-7, 8)] + [Fraction(-1, 2**500), Fraction(3**400, 7), Fraction(-50)]
ENDS = [-math.inf, math.inf, *POINTS, Fraction(0), Fraction(0)]


def holds(interval, x):
    above = x > interval.low if interval.open_low else x >= interval.low
    below = x < interval.high if interval.open_high else x <= interval.high
    return above and below


def samples(count, seed=0):
    """Intervals, each with the points that it holds."""
    rng = random.Random(seed)
    for _ in range(count):
        interval = Interval(*sorted(rng.sample(ENDS, 2)), rng.random() < 0.5, rng.random() < 0.5)
        if points := sorted(x for x in POINTS if holds(interval, x)):
            yield interval, {points[0], points[-1], rng.choice(points), min(points, key=abs)}


def exact(value):
    sign, mantissa, exponent, _ = value._mpf_
    return (-1) ** sign * int(mantissa) * Fraction(2) ** int(exponent)


def real(x):
    return mp.mpf(x.numerator) / x.denominator


@pytest.mark.parametrize(
    ("on_intervals", "on_points"),
    [
        (operator.add, operator.add),
        (operator.sub, operator.sub),
        (operator.mul, operator.mul),
        (Interval.minimum, min),
        (Interval.maximum, max),
    ],
)
def test_an_operation_on_two_holds_every_value(on_intervals, on_points):
    for (a, xs), (b, ys) in zip(samples(300), samples(300, seed=1), strict=False):
        result = on_intervals(a, b)
        assert all(holds(result, on_points(x, y)) for x, y in product(xs, ys)), (a, b)


def test_an_operation_on_one_holds_every_value():
    for interval, xs in samples(300):
        for x in xs:
            assert holds(abs(interval), abs(x))
            assert holds(interval.floor(), math.floor(x))
            assert holds(interval.rounded(8), x)
            assert all(holds(interval**n, x**n) for n in range(6))
            assert x == 0 or holds(interval.reciprocal(), 1 / x)
            assert x % 1 or holds(interval.integers(), x)


def test_irrational_values_are_enclosed():
    with mp.workprec(1200):
        assert holds(pi(), exact(+mp.pi))
        for (interval, xs), (exponents, ys) in zip(samples(150), samples(150, seed=1), strict=False):
            for x in (x for x in xs if abs(x) < 100):
                assert holds(interval.under_increasing(arb.exp), exact(mp.exp(real(x))))
                assert holds(interval.under(arb.sin, arb.cos), exact(mp.sin(real(x))))
                assert holds(interval.under(arb.cos), exact(mp.cos(real(x))))
                if x > 0:
                    assert holds(interval.sqrt(), exact(mp.sqrt(real(x))))
                    powers = (real(x) ** real(y) for y in ys if abs(y) < 100)
                    assert all(holds(interval.power(exponents), exact(power)) for power in powers)


def test_an_open_end_decides_what_lies_within():
    assert POSITIVE.is_within(NONNEGATIVE)
    assert not NONNEGATIVE.is_within(POSITIVE)
    assert Interval.open(-1, 1).is_within(Interval.open(-1, 1))
    assert not Interval.closed(0, 1).is_within(Interval.open(-1, 1))
    assert not NONNEGATIVE.is_within(Interval.closed(0, 1))


def test_a_domain_with_an_end_that_is_not_whole_is_an_error():
    with pytest.raises(ValueError, match="not whole numbers"):
        Interval.closed(0, Fraction(1, 2)).conditions(1)
