"""What each scalar law gives in closed form: whole moments, and the means of powers times exponentials."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from flint import fmpz

from boundcheck.moments.randomness import HALF, ONE, ZERO, NoExactForm
from boundcheck.moments.rendering import plus, times
from boundcheck.terms.build import build, joined
from boundcheck.terms.guards import is_evident
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

Closed = tuple[Term, list[Term]]  # a mean, and the conditions for it to exist
_MOST_LOGS = 4


@dataclass(frozen=True)
class Shape:
    """scale |x|^power sign(x)^odd exp(linear x + square x²) log(x)^logs."""

    scale: Term = ONE
    power: Term = ZERO
    odd: Term = ZERO
    linear: Term = ZERO
    square: Term = ZERO
    logs: int = 0

    @property
    def _exponents(self) -> tuple[Term, ...]:
        return self.power, self.odd, self.linear, self.square

    def __mul__(self, other: "Shape") -> "Shape":
        power, odd, linear, square = map(plus, self._exponents, other._exponents)
        return Shape(times(self.scale, other.scale), power, odd, linear, square, self.logs + other.logs)

    def __pow__(self, exponent: Term) -> "Shape":
        if self.odd != ZERO and exponent.sort != INTEGER:
            raise NoExactForm
        if self.logs and exponent.value not in range(1, _MOST_LOGS + 1):
            raise NoExactForm
        power, odd, linear, square = (
            ZERO if part == ZERO else times(part, exponent) for part in self._exponents
        )
        scale = ONE if self.scale == ONE else self.scale**exponent
        return Shape(scale, power, odd, linear, square, self.logs * int(exponent.value or 0))


def exp_of(term: Term) -> Term:
    return ONE if term == ZERO else Term("exp", [term])


def scalar_moment(law: Term, k: int) -> Term:
    """E x^k."""
    match law:
        case Term("normal"):
            return ZERO if k % 2 else number(math.prod(range(1, k, 2)))
        case Term("chi2", (freedom,)):
            return times(*radius_moment(freedom, Fraction(2 * k)))
        case Term("beta_law", (a, b)):
            return times(*((a + j) / (a + b + j) for j in range(k)))
        case Term("uniform", (a, b)):
            return reduce(Term.__add__, (times(*[a] * j, *[b] * (k - j)) for j in range(k + 1))) / (k + 1)
        case Term("binomial_law", (n, p)):
            falling = (times(*(tidy(n - i) for i in range(j)), *[p] * j) for j in range(1, k + 1))
            return reduce(Term.__add__, (times(number(_stirling(k, j)), f) for j, f in enumerate(falling, 1)))
        case Term("randint", (a, b)):
            # With m = b - a + 1, x - a has the falling moments (m - 1)...(m - j) / (j + 1).
            def from_start(i: int) -> Term:
                terms = (
                    Fraction(_stirling(i, j), j + 1) * times(*(b - a - r for r in range(j)))
                    for j in range(i + 1)
                )
                return reduce(Term.__add__, terms)

            terms = (math.comb(k, i) * times(*[a] * (k - i), from_start(i)) for i in range(k + 1))
            return reduce(Term.__add__, terms)
    raise NoExactForm


def mean_of_shape(shape: Shape, law: Term) -> Closed:
    """The conditions are exactly those for the mean to exist."""
    r, a, b = shape.power, shape.linear, shape.square
    is_plain = r == shape.odd == ZERO
    if law.op == "uniform" and a == b == ZERO and shape.logs <= _MOST_LOGS:
        return _over_an_interval(shape, *law.args)
    if shape.logs:
        raise NoExactForm
    match law:
        case Term("normal") if is_plain:
            if b == ZERO:
                return exp_of(a**2 / 2), []
            shift = ONE if a == ZERO else exp_of(a**2 / (2 * (1 - 2 * b)))
            return times(shift, 1 / Term("sqrt", [1 - 2 * b])), [2 * b < 1]
        case Term("normal") if a == b == ZERO:
            size = _absolute_moment(r)
            mean = size if shape.odd == ZERO else _by_parity(shape.odd, size, ZERO)
            return mean, [r > -1]
        case Term("chi2", (k,)) if b == ZERO:
            tilt = ONE if a == ZERO else (1 - 2 * a) ** -plus(k / 2, r)
            conditions = [2 * a < 1] if r == ZERO else [k + 2 * r > 0, 2 * a < 1]
            if (known := tidy(r).value) is None:
                return times(2**r * Term("rising", [k / 2, r]), tilt), conditions
            return times(*radius_moment(k, 2 * known), tilt), conditions
        case Term("beta_law", (p, q)) if a == b == ZERO:
            return Term("rising", [p, r]) / Term("rising", [p + q, r]), [p + r > 0]
        case Term("uniform", (low, high)) if is_plain and b == ZERO:
            mean = (exp_of(a * high) - exp_of(a * low)) / (a * (high - low))
            return Term("if", [build("eq", a, 0), ONE, mean]), []
        case Term("binomial_law", (n, p)) if is_plain and b == ZERO:
            each = 1 - p + p * exp_of(a)
            return each if n == ONE else each**n, []
    raise NoExactForm


def _absolute_moment(r: Term) -> Term:
    """E|x|^r for a standard Gaussian."""
    return Term("sqrt", [2 / Term("pi")]) if r == ONE else 2 ** (r / 2) * Term("rising", [HALF, r / 2])


def _by_parity(count: Term, if_even: Term, if_odd: Term) -> Term:
    return Term("if", [build("eq", count % 2, 0), if_even, if_odd])


def _over_an_interval(shape: Shape, low: Term, high: Term) -> Closed:
    """The mean of a power of a uniform number, times a power of its logarithm."""
    raised, k = tidy(shape.power + 1), shape.logs
    below_zero = -ONE if shape.odd == ZERO else _by_parity(shape.odd, -ONE, ONE)

    def integral(size: Term) -> Term:
        """An antiderivative on the positive numbers, which tends to 0 at 0 if it tends to anything."""
        log = Term("log", [size])
        at_pole = times(*[log] * (k + 1)) / (k + 1)
        parts = (
            (-1) ** j * math.perm(k, j) * times(*[log] * (k - j)) / raised ** (j + 1) for j in range(k + 1)
        )
        regular = size**raised * reduce(Term.__add__, parts)
        if raised.value is not None:
            return at_pole if raised == ZERO else regular
        return Term("if", [build("eq", raised, 0), at_pole, regular])

    def up_to(end: Term) -> Term:
        if end == ZERO:
            return ZERO
        if is_evident(end > 0):
            return integral(end)
        signed = Term("if", [end > 0, ONE, below_zero]) * integral(abs(end))
        return Term("if", [build("eq", end, 0), ZERO, signed])

    ways = [tidy(shape.power) > -1, low > 0, high < 0]
    exists = [] if any(map(is_evident, ways)) else [joined("or", ways[:1] if low == ZERO else ways)]
    return (up_to(high) - up_to(low)) / (high - low), exists


def _stirling(n: int, k: int) -> int:
    """The number of ways to split n things into k blocks."""
    return int(fmpz.stirling_s2(n, k))


def radius_moment(size: Term, power: Fraction) -> list[Term]:
    """The factors of E ‖z‖^power for a Gaussian vector, where size + power is positive."""
    if power % 2 or abs(power) > 24:
        return [number(2) ** (power / 2), Term("rising", [size / 2, number(power / 2)])]
    steps = int(power) // 2
    return [tidy(size + 2 * j) for j in range(steps)] + [ONE / tidy(size + 2 * j) for j in range(steps, 0)]
