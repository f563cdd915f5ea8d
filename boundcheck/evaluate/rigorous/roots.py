"""The real roots of a polynomial, at a cost that the meter can stop."""

from itertools import pairwise

from flint import acb_poly, arb, ctx, fmpq, fmpq_poly

from boundcheck.support.meter import Meter

_SHORT = 128  # bits: the roots of such coefficients are far enough apart for FLINT


def real_roots(polynomial: fmpq_poly, meter: Meter) -> list[arb] | None:
    """Disjoint balls around the roots of an irreducible polynomial, or None if they are not all real."""
    if not _are_apart(polynomial):
        return _by_bisection(polynomial, meter)
    # FLINT isolates the roots, and gives the real ones an imaginary part of exactly zero.
    roots = [root for root, _ in polynomial.complex_roots()]
    return [root.real for root in roots] if all(root.imag.is_zero() for root in roots) else None


def _are_apart(polynomial: fmpq_poly) -> bool:
    """FLINT's iteration cannot be interrupted, and can take hours on roots that agree to many digits."""
    if polynomial.numer().height_bits() <= _SHORT:
        return True
    try:
        acb_poly(polynomial.coeffs()).roots(maxprec=2 * _SHORT)
    except ValueError:
        return False
    return True


def _by_bisection(polynomial: fmpq_poly, meter: Meter) -> list[arb] | None:
    """Sturm's theorem counts the roots in each interval. No end is a root, since no root is rational."""
    chain = [polynomial, polynomial.derivative()]
    while chain[-1].degree() > 0:
        meter.charge(_cost(chain[-1], fmpq(1)))
        chain.append(-(chain[-2] % chain[-1]))

    def changes(x: fmpq) -> int:
        meter.charge(len(chain) * _cost(polynomial, x))
        signs = [value > 0 for value in (each(x) for each in chain) if value != 0]
        return sum(a != b for a, b in pairwise(signs))

    *lower, leading = polynomial.coeffs()
    reach = fmpq(2) ** (1 + max(abs(each / leading) for each in lower)).ceil().bit_length()
    waiting, roots = [(-reach, changes(-reach), reach, changes(reach))], []
    if waiting[0][1] - waiting[0][3] < polynomial.degree():
        return None
    while waiting:
        low, at_low, high, at_high = waiting.pop()
        if at_low - at_high == 1:
            roots.append(_narrowed(polynomial, low, high, meter))
        elif at_low > at_high:
            at_middle = changes(middle := (low + high) / 2)
            waiting += [(middle, at_middle, high, at_high), (low, at_low, middle, at_middle)]
    return roots


def _narrowed(polynomial: fmpq_poly, low: fmpq, high: fmpq, meter: Meter) -> arb:
    """The one root between two ends, to the working precision and strictly between them."""
    ends, rises = (low, high), polynomial(high) > 0
    while low == ends[0] or high == ends[1] or (high - low) * 2**ctx.prec > min(abs(low), abs(high)):
        middle = (low + high) / 2
        meter.charge(_cost(polynomial, middle))
        low, high = (low, middle) if (polynomial(middle) > 0) == rises else (middle, high)
    with ctx.workprec(max(low.height_bits(), high.height_bits()) + 8):
        return arb(low).union(arb(high))


def _cost(polynomial: fmpq_poly, x: fmpq) -> float:
    degree = polynomial.degree()
    return float(3 + degree * (polynomial.numer().height_bits() + degree * x.height_bits()) / 3000)
