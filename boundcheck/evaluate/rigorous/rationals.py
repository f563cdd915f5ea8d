"""Moving between FLINT's rationals, its balls and Python's fractions."""

from fractions import Fraction
from typing import TypeAlias

from flint import arb, fmpq

from boundcheck.support.signals import Indeterminate

Real: TypeAlias = fmpq | arb
_MAX_EXPONENT = 100_000


def is_exact(value: Real) -> bool:
    return not isinstance(value, arb)


def is_zero(value: Real) -> bool:
    """Whether it is certainly zero. `!=` is not the opposite: it too is false on a ball around zero."""
    return bool(value == 0)


def midpoint(value: Real) -> fmpq:
    """A rational at the centre of a finite ball of ordinary size. Raises `OverflowError` for any other."""
    if is_exact(value):
        return fmpq(value)
    if not value.is_finite():
        raise OverflowError
    mantissa, exponent = value.mid().man_exp()
    if abs(exponent) > _MAX_EXPONENT:
        raise OverflowError
    return mantissa * fmpq(2) ** int(exponent)


def sharpened(value: Real) -> Real:
    """A ball of no width as the rational that it is. Any other value is returned as it is."""
    try:
        return midpoint(value) if isinstance(value, arb) and value.is_exact() else value
    except OverflowError:
        return value


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def exact_root(positive: fmpq, degree: int) -> fmpq | None:
    """The root of a positive rational, if it is rational."""
    if degree > positive.height_bits():
        return None
    root = fmpq(positive.p.root(degree), positive.q.root(degree))
    return root if root**degree == positive else None


def bracket(value: Real) -> tuple[Fraction, Fraction]:
    if is_exact(value):
        return to_fraction(value), to_fraction(value)
    try:
        centre, radius = to_fraction(midpoint(value)), to_fraction(midpoint(value.rad()))
    except OverflowError:
        raise Indeterminate("a threshold that is out of reach") from None
    return centre - radius, centre + radius
