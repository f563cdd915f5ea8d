"""Normal forms, intervals and derivatives of random terms, against their values in ball arithmetic."""

import random
from fractions import Fraction

import pytest
from flint import arb, fmpq

from boundcheck import variables
from boundcheck.algebra.calculus import cancelled, derivative, factored, is_smooth_in
from boundcheck.algebra.polynomials import simplified
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.kernel.goal import Goal
from boundcheck.support.signals import NoValue
from boundcheck.terms.binders import index
from boundcheck.terms.logic import TRUE
from boundcheck.terms.term import Term, number

x, y, n = variables(x="real[-2, 3]", y="real(0, inf)", n="int[0, 5]")
XS = [-2, -1, Fraction(-1, 3), 0, Fraction(1, 2), 1, 3]
YS = [Fraction(1, 100), Fraction(2, 3), 1, 7]
UNARY = ["neg", "sqrt", "exp", "log", "sin", "cos", "tanh", "abs", "floor", "ceil"]
BINARY = ["add", "sub", "mul", "div", "pow"] * 3 + ["min", "max"]


def random_term(rng, depth, leaves=(x, x, y, n)):
    kind = rng.random()
    if not depth or kind < 0.1:
        return rng.choice(
            [*leaves, number(rng.choice([0, 1, 2, 3, -1, -2, Fraction(1, 2), Fraction(-2, 3)]))]
        )
    if kind < 0.2:
        k = index(f"k{depth}")
        body = random_term(rng, depth - 1, (*leaves, k, k))
        return Term(rng.choice(["sum", "sum", "prod", "maximum"]), [body, k, number(rng.choice([0, 2])), n])
    op = rng.choice(UNARY if kind < 0.45 else BINARY)
    return Term(op, [random_term(rng, depth - 1, leaves) for _ in range(1 + (op in BINARY))])


def value(term, point):
    numbers = Balls(200)
    try:
        with numbers.active():
            ball = arb(Frame(numbers, {symbol: numbers.number(at) for symbol, at in point.items()})(term))
    except NoValue:
        return None
    return ball if ball.is_finite() and abs(ball) < 1e12 else None


def samples(count):
    rng = random.Random(1)
    for _ in range(count):
        term = random_term(rng, 3)
        for _ in range(3):
            point = {x: rng.choice(XS), y: rng.choice(YS), n: rng.randrange(6)}
            if (exact := value(term, point)) is not None:
                yield term, point, exact


@pytest.mark.parametrize("form", [simplified, factored, cancelled])
def test_a_form_keeps_the_value(form):
    compared = 0
    for term, point, exact in samples(500):
        if (other := value(form(term), point)) is not None:
            assert other.overlaps(exact), (term, point)
            compared += 1
    assert compared > 800


def test_an_interval_holds_the_value():
    for term, point, exact in samples(1200):
        span = Goal((term <= term,), TRUE).ranges(term)
        for end, is_open, sign in ((span.low, span.open_low, 1), (span.high, span.open_high, -1)):
            if isinstance(end, Fraction):
                room = sign * (exact - fmpq(end.numerator, end.denominator))
                assert not (room <= 0 if is_open else room < 0), (term, point, span)


def test_a_derivative_is_the_limit_of_differences():
    step, compared = Fraction(1, 10**8), 0
    for term, point, _ in samples(500):
        if is_smooth_in(term, y):
            slope = value(cancelled(derivative(term, y)), point)
            ends = [value(term, point | {y: point[y] + side * step}) for side in (1, -1)]
            if slope is not None and None not in ends:
                assert abs((ends[0] - ends[1]) * 10**8 / 2 - slope) < 1e-4 * (1 + abs(slope)), (term, point)
                compared += 1
    assert compared > 500
