"""Polynomials and their ratios against fractions at random points."""

import math
import operator
import random
from fractions import Fraction
from typing import NamedTuple

import pytest

from boundcheck.numbers.polynomials import Polynomial, monomial
from boundcheck.numbers.ratios import Ratio
from boundcheck.support.signals import TooLarge


class Letter(NamedTuple):
    digest: bytes


LETTERS = [Letter(name.encode()) for name in "wxyz"]


def random_polynomial(rng, most):
    summands = [
        (monomial(rng.choices(LETTERS, k=rng.randrange(4))), Fraction(rng.randint(-3, 3), rng.randint(1, 2)))
        for _ in range(rng.randint(0, most))
    ]
    return Polynomial.total(summands)


def samples(count, size, most):
    """Tuples of polynomials, each with a point at which none that has a term is likely to be zero."""
    rng = random.Random(most)
    for _ in range(count):
        point = {letter: Fraction(rng.randint(-(10**6), 10**6), 1009) for letter in LETTERS}
        yield [random_polynomial(rng, most) for _ in range(size)], point


def value(polynomial, point):
    if isinstance(polynomial, Ratio):
        return value(polynomial.top, point) / value(polynomial.bottom, point)
    return sum((c * math.prod(map(point.get, atoms)) for atoms, c in polynomial.items()), Fraction(0))


@pytest.mark.parametrize("most", [3, 30])  # FLINT multiplies the long ones
@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul])
def test_arithmetic_keeps_values_and_has_one_form(operation, most):
    for (a, b), point in samples(60, 2, most):
        result = operation(a, b)
        assert value(result, point) == operation(value(a, point), value(b, point))
        assert all(c and atoms == monomial(atoms) for atoms, c in result.items())


def test_factors_multiply_back():
    for (a, b), _ in samples(100, 2, 3):
        whole = a * a * b
        for order in ((), LETTERS[::-1]):
            unit, factors = whole.factors(order)
            powers = [factor for factor, times in factors for _ in range(times)]
            assert math.prod(powers, start=Polynomial.of(times=unit)) == whole
            assert not whole or a.constant is not None or max(times for _, times in factors) >= 2


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_ratios_keep_values(operation):
    for (a, b, c, d), point in samples(150, 4, 4):
        if b and c and d:
            result = operation(Ratio(a, b), Ratio(c, d))
            left, right = value(a, point) / value(b, point), value(c, point) / value(d, point)
            assert value(result, point) == operation(left, right)


def test_equal_ratios_have_equal_parts():
    for (a, b, c), _ in samples(150, 3, 4):
        if b and c:
            assert Ratio(a * c, b * c) == Ratio(a, b)
            assert hash(Ratio(a * c, b * c)) == hash(Ratio(a, b))
            assert (Ratio(b, c) ** -2 * Ratio(b, c) ** 2).constant == 1


def test_a_ratio_refuses_to_divide_by_zero():
    with pytest.raises(TooLarge):
        Ratio.of(LETTERS[0]) / Ratio.of(times=0)
