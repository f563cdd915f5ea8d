"""P(X <= x) and P(X > x) in each number system, for every law whose record says that it has tails."""

from collections.abc import Callable
from typing import NamedTuple

from mpmath import mp
from mpmath.libmp import NoConvergence

from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.evaluate.probability import ball_tails, float_tails
from boundcheck.evaluate.probability.ball_tails import Tails
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.support.signals import TooLarge

_MPMATH_SHAPE = 200_000


class Rational(NamedTuple):
    """Tails that take only arithmetic, so that the formula for floats serves every system."""

    floats: Callable[..., Tails]


class Special(NamedTuple):
    """Each takes x and the law's parameters. `balls` takes the number system before them."""

    floats: Callable[..., Tails]
    balls: Callable[..., Tails]
    mpmath: Callable[..., Tails]


def _require_small(*parameters: Value) -> None:
    if any(parameter > _MPMATH_SHAPE for parameter in parameters):
        raise NoConvergence


def _gamma(x: Value, shape: Value) -> Tails:
    return mp.gammainc(shape, 0, x, regularized=True), mp.gammainc(shape, x, regularized=True)


def _beta(x: Value, a: Value, b: Value) -> Tails:
    _require_small(a, b)
    return mp.betainc(a, b, 0, x, regularized=True), mp.betainc(b, a, 0, 1 - x, regularized=True)


TAILS: dict[str, Rational | Special] = {
    "uniform": Rational(float_tails.uniform),
    "randint": Rational(float_tails.randint),
    "normal": Special(float_tails.normal, ball_tails.normal, lambda x: (mp.ncdf(x), mp.ncdf(-x))),
    "chi2": Special(
        lambda x, degrees: float_tails.gamma(x / 2, degrees / 2),
        lambda numbers, x, degrees: ball_tails.gamma(numbers, x / 2, degrees / 2),
        lambda x, degrees: _gamma(x / 2, degrees / 2),
    ),
    "beta_law": Special(float_tails.beta, ball_tails.beta, _beta),
    "binomial_law": Special(
        float_tails.binomial, ball_tails.binomial, lambda k, n, p: _beta(p, k + 1, n - k)[::-1]
    ),
}


def precise_tails(numbers: Numbers, law: str, x: Value, *parameters: Value) -> Tails:
    """At a rational x strictly inside the support."""
    tails = TAILS[law]
    if isinstance(tails, Rational):
        return tails.floats(x, *parameters)
    numbers.meter.charge(200)
    if isinstance(numbers, Balls):
        return tails.balls(numbers, x, *parameters)
    try:
        _require_small(*parameters)
        return tails.mpmath(x, *parameters)
    except (NoConvergence, ValueError):
        raise TooLarge("a tail that mpmath cannot sum") from None
