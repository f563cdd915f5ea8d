"""RandomRanges, moments and enclosures by form, against simulations and means known by hand."""

import math
import random

import numpy as np
import pytest
from flint import arb

from boundcheck.evaluate.draws import Draws, NoTailBound
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.floats.outcomes import outcome_values, sample_frames
from boundcheck.evaluate.probability.moments import log_moments
from boundcheck.evaluate.probability.ranges import RandomRanges
from boundcheck.evaluate.rigorous.balls import Balls
from tests.chance import Case

LAWS = {
    "x": "normal()",
    "y": "normal()",
    "u": "uniform(0, 1)",
    "v": "uniform(0, 1)",
    "w": "uniform(-2, 1)",
    "c": "chi2(3)",
    "k": "randint(0, 2)",
    "z": "normal(3)",
    "X": "normal(3, 3)",
}
LEAVES = (
    *("x", "y", "u", "w", "c", "k", "z[0]", "z[k]", "2", "(-1/3)", "norm(z)", "norm(z)^2", "max(z)", "z.T*z"),
    *("tr(X^2)", "det(X)", "opnorm(X)", "inner(z, X*z)", "inv(X.T*X + I(3)/2)[0, 1]", "eigmin(X*X.T)"),
)
FORMS = (
    *("A + B", "A - B", "A*B", "A/B", "max(A, B)", "min(A, B)", "A if A < B else B", "1/A if A > 1 else B"),
    *("-A", "abs(A)", "A^2", "A^3", "A^(-1)", "abs(A)^(-1/4)", "sqrt(abs(A))", "exp(A/4)", "log(abs(A))"),
    *("tanh(A)", "floor(A)", "2^A", "A^2/(A^2 + abs(B))", "sum(i*z[i] + A for i in range(3))"),
    *("max(z[i]*A for i in range(k + 1))", "prod(A + i for i in range(2))"),
)


def _expression(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    first, second = _expression(rng, depth - 1), _expression(rng, rng.randrange(depth))
    return rng.choice(FORMS).replace("A", f"({first})").replace("B", f"({second})")


def _assert_bounds_hold(text):
    case, floats, balls = Case(f"E({text} + 0*u)", LAWS), Floats(), Balls()
    with floats.active(), balls.active():
        samples = sample_frames(case.term, case.frame(floats), Draws(1, 3000))
        values = np.concatenate([outcome_values(case.term, sample) for sample in samples])
        values = values[np.isfinite(values)]
        body, ranges = case.term.args[0].args[0], RandomRanges(case.frame(balls), frozenset())
        limits, orders = ranges(body), np.array([-0.4, 0.5, 1, 2, 5])
        slack = 1e-9 * (1 + abs(values))
        assert np.all((limits.low <= values + slack) & (values - slack <= limits.high)), text
        powers = abs(values[abs(values) > 1e-12, None]) ** orders
        seen = (powers.sum(axis=0) - 5 * np.sqrt((powers**2).sum(axis=0))) / 3000
        assert not np.any(seen > np.exp(log_moments(body, ranges, orders))), text


@pytest.mark.parametrize("count", [80, pytest.param(2000, marks=pytest.mark.acceptance)])
def test_no_sample_breaks_a_range_or_a_moment(count):
    rng = random.Random(count)
    for _ in range(count):
        _assert_bounds_hold(_expression(rng, rng.randint(1, 3)))


@pytest.mark.parametrize(
    "text",
    [
        *("1/u", "x/y", "1/(u + v)^2", "exp(x*y)", "exp(x^2/2)", "1/(c*c)", "1/norm(z)^3", "exp(c/2)"),
        *("1/sqrt(u)/sqrt(u)", "1/min(u, v)", "exp(norm(z)^2/4)^2", "1/(x + 10)", "tr(inv(X.T*X))"),
    ],
)
def test_a_mean_that_diverges_gets_no_bound(text):
    case, balls = Case(f"E({text})", LAWS), Balls()
    with balls.active():
        assert (
            log_moments(case.term.args[0], RandomRanges(case.frame(balls), frozenset()), np.float64(1))
            == np.inf
        )


MEAN_OF_MAX = 1.5 / math.sqrt(math.pi)  # of three Gaussians
VARIANCE_OF_MAX = 1 + math.sqrt(3) / (2 * math.pi) - MEAN_OF_MAX**2
WALK = {"m[0]": "0", "m[t + 1] for t in range(3)": "max(m[t], z[t]) if t > 0 else z[0]"}
BELOW = {
    "inside(a)": "P(max(v, abs(2*w + 1)/3) < a)",
    "below(a)": "P(v*w^2 < 0 or max(v, abs(2*w + 1)/3) < a)",
}


@pytest.mark.parametrize(
    ("text", "expected", "radius"),
    [
        ("E(sqrt(u^2 + v^2))", (math.sqrt(2) + math.asinh(1)) / 3, 0.02),
        ("E(0 if x*y > u else 0)", 0, 1e-100),
        ("E(max(z))", MEAN_OF_MAX, 0.06),
        ("E(m[3])", MEAN_OF_MAX, 0.06),
        ("E(1000 + max(z))", 1000 + MEAN_OF_MAX, 6),
        ("E(log(u + v))", 2 * math.log(2) - 1.5, 0.3),
        ("E(1/(u + v))", 2 * math.log(2), 1.5),
        ("E((max(z) - E(max(z)))^2)", VARIANCE_OF_MAX, 0.25),
        ("E(max(z)/E(max(z)))", 1, 0.2),
        ("E(1 if max(u, v)^2 < E(cos(x*y))^2 else 0)", 1 / 2, 0.15),
        ("E(sum((cos(i*x*y) - E(cos(i*x*y)))^2 for i in range(2)))", (1 + 5**-0.5) / 2 - 1 / 2, 0.2),
        ("E(sqrt(inside(u)))", 1 / 2, 0.03),
        ("E(below(u))", 1 / 3, 0.03),
        ("P(max(u, v) <= E(cos(x*y)))", 1 / 2, 0.1),
        ("P(not (x*y > 0 and max(u, v) > P(x*y > 0)))", 5 / 8, 0.05),
    ],
)
def test_enclosures_hold_the_mean(text, expected, radius):
    ball = Case(text, LAWS, WALK | BELOW).balls(Draws(0, 20_000, 1e-9))
    assert abs(float(ball) - expected) <= float(ball.rad()) < radius


def test_what_truncation_removes_is_counted():
    """Half of this mean lies in draws that come once in a million."""
    case = Case("E(max(u, v) + (1e6*abs(x) if u*v > 0.999 else 0))", LAWS)
    chance = 0.001 + 0.999 * math.log(0.999)
    assert case.balls(Draws(0, 2000, 1e-9)).contains(arb(2 / 3 + 1e6 * chance * math.sqrt(2 / math.pi)))


def test_the_error_of_an_inner_mean_is_carried_outwards():
    """The event turns on the inner mean alone, so an estimate in its place would miss half of the time."""
    case = Case("P(1e-6*x*y + 1/2 <= P(x*y > 0))", LAWS)
    draws = Draws(0, 2000, 1e-9)
    assert case.balls(draws).contains(arb(0.5, 0.49))
    assert draws.looks == 3


def test_an_inner_sample_that_depends_on_the_outer_draw_gives_no_enclosure():
    with pytest.raises(NoTailBound):
        Case("P(f(y) > 1/2)", LAWS, {"f(a)": "E(cos(a*x*u))"}).balls(Draws(0, 1000, 1e-9))
