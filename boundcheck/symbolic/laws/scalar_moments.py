"""Whole moments of the scalar laws."""

import math
from fractions import Fraction
from functools import reduce

from boundcheck.symbolic.laws.randomness import ONE, ZERO, NoExactForm
from boundcheck.symbolic.laws.rendering import times
from boundcheck.symbolic.sizes import tidy
from boundcheck.symbolic.term import Term, number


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


def _stirling(n: int, k: int) -> int:
    """The number of ways to split n things into k blocks."""
    onto: int = sum((-1) ** (k - j) * math.comb(k, j) * j**n for j in range(k + 1))
    return onto // math.factorial(k)


def radius_moment(size: Term, power: Fraction) -> list[Term]:
    """The factors of E ‖z‖^power for a Gaussian vector, where size + power is positive."""
    if power % 2 or abs(power) > 24:
        return [number(2) ** (power / 2), Term("rising", [size / 2, number(power / 2)])]
    steps = int(power) // 2
    return [tidy(size + 2 * j) for j in range(steps)] + [ONE / tidy(size + 2 * j) for j in range(steps, 0)]
