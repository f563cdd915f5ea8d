from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx, fmpq, fmpq_poly

import boundcheck
from boundcheck.evaluate.rigorous.roots import real_roots
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge

TINY = fmpq(1, 10**300)


def around_one(*coefficients):
    """A polynomial whose roots are 1 + TINY times those of the one given."""
    return fmpq_poly(list(coefficients))(fmpq_poly([-1 / TINY, 1 / TINY]))


def test_roots_that_agree_to_300_digits_are_told_apart():
    with ctx.workprec(1200):
        found = [(root - 1) / TINY for root in real_roots(around_one(1, -3, 0, 1), Meter())]
    expected = sorted(2 * mpmath.cos(2 * mpmath.pi * k / 9) for k in (1, 2, 4))  # of x³ − 3x + 1
    assert [float(root) for root in found] == pytest.approx(expected)
    assert all(root.rad() < 1e-30 for root in found)


def test_close_roots_that_are_not_real_are_noticed():
    assert real_roots(around_one(-2, 0, 0, 1), Meter()) is None


def test_the_meter_stops_the_search_for_close_roots():
    with pytest.raises(TooLarge):
        real_roots(around_one(1, -3, 0, 1), Meter(allowance=1000))


def test_an_eigenvalue_just_past_one_is_refuted():
    claim = boundcheck.claim("c", "eigmax([[1, t, 0], [t, 1, t], [0, t, 1 + t]]) <= 1", let={"t": "10^-300"})
    assert boundcheck.check(claim, timeout=600).verdict == "refuted"


def test_threads_keep_their_own_precision():
    term = boundcheck.expression("sum(sqrt(k + x) for k in range(400))", *boundcheck.variables(x="real"))

    def accuracies(bits):
        ball = boundcheck.lower(term, "ball", precision=bits)
        return {arb(ball(x=Fraction(1, 3))).rel_accuracy_bits() for _ in range(20)}

    alone, before = [accuracies(64), accuracies(2000)], ctx.prec
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(accuracies, (64, 2000))) == alone
    assert ctx.prec == before
