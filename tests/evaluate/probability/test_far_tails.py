"""Tails that are very small, or that have too many terms to sum."""

import pytest
from flint import arb, ctx, fmpq

from boundcheck.evaluate.rigorous import tails as module
from boundcheck.evaluate.rigorous.balls import Balls


@pytest.mark.parametrize("x", [10, 10**6, 10**40])
def test_a_far_gaussian_tail_lies_between_its_classical_bounds(x):
    numbers = Balls(512)
    with numbers.active():
        above, below = (
            numbers.tails("normal", fmpq(x))[1],
            numbers.tails("normal", fmpq(-x))[0],
        )
    with ctx.workprec(2000):
        density = (-arb(x * x) / 2).exp() / (2 * arb.pi()).sqrt()
        assert all(density * x / (x * x + 2) < tail < density / x for tail in (above, below))


def test_a_huge_symmetric_binomial_splits_at_its_middle_term():
    numbers, half = Balls(), 10**10
    with numbers.active():
        below = numbers.tails("binomial", fmpq(half - 1), fmpq(2 * half), fmpq(1, 2))[0]
    with ctx.workprec(300):
        middle = (arb(2 * half + 1).lgamma() - 2 * arb(half + 1).lgamma() - 2 * half * arb(2).log()).exp()
        assert below.overlaps((1 - middle) / 2)
    assert below.rad() < 1e-30


@pytest.mark.parametrize("k", [1_099_500, 1_100_700])
def test_an_integrated_binomial_tail_agrees_with_the_sum_of_its_terms(k, monkeypatch):
    numbers, arguments = Balls(), (fmpq(k), fmpq(11 * 10**6), fmpq(1, 10))
    with numbers.active():
        integrated = numbers.tails("binomial", *arguments)[0]
        monkeypatch.setattr(module, "_SLOW_RATIO", 2)
        summed = numbers.tails("binomial", *arguments)[0]
    assert integrated.overlaps(summed)
    assert integrated.rad() < 1e-30
