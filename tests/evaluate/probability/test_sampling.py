import math

import numpy as np
import pytest
from flint import arb, fmpq

from boundcheck.evaluate.draws import Draws, NoTailBound
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.support.signals import NeedsSampling, Undefined, Unsupported
from tests.chance import Case

TWO_NORMALS = {"x": "normal()", "y": "normal()"}


@pytest.mark.parametrize(
    ("text", "law", "expected"),
    [
        ("x[0]^4", "normal(2)", 3),
        ("x[1]^2", "sphere(4)", 1 / 4),
        ("x[0, 0] + tr(x)^2", "haar(3)", 1),
        ("x[0]*x[1] + x[2]^2", "rademacher(3)", 1),
        ("x", "randint(1, 6)", 3.5),
        ("x", "uniform(1, 6)", 3.5),
        ("x^2", "chi2(3)", 15),
        ("x", "binomial(10, 0.3)", 3),
        ("x[1]*x[2]", "list(chi2(2), range(1, 3))", 4),
        ("inner(x[0][1], x[1][1])^2", "list(list(normal(3), 2), 2)", 3),
    ],
)
def test_samplers_have_the_right_means(text, law, expected):
    mean, error = Case(f"E({text})", {"x": law}).simulated()
    assert abs(mean - expected) < 5 * error


def _in_a_batch(case, **values):
    numbers = Floats()
    numbers.draws.count = 4000
    point = {symbol: np.array(values[symbol.name], float) for symbol in case.point}
    with numbers.active():
        return Frame(numbers, point, np.shape(next(iter(point.values()))))(case.term), numbers.draws


def test_points_share_their_draws_whatever_the_batch():
    case = Case("P(x*y <= t)", TWO_NORMALS, t=0.0)
    many, draws = _in_a_batch(case, t=np.linspace(0, 1, 300))
    assert draws.used
    assert draws.event_ratio > 1
    assert (np.diff(many) >= 0).all()
    assert _in_a_batch(case, t=[1.0])[0] == many[-1]


def test_parameters_may_vary_over_the_batch():
    case = Case("E(sqrt(x[0]*x[1])^2 + 0*sin(x[0]*x[1]))", {"x": "list(chi2(k), 2)"}, k=1.0)
    means, _ = _in_a_batch(case, k=[5, 50, -1])
    np.testing.assert_allclose(means, [25, 2500, np.nan], rtol=0.06)


def test_an_inner_expectation_has_draws_of_its_own():
    case = Case("E(sum((cos(k*x*y) - E(cos(k*x*y)))^2 for k in range(t, t + 1)))", TWO_NORMALS, t=1)
    numbers = Floats()
    numbers.draws.count = 1000
    # E cos(kxy) = 1/sqrt(1 + k^2)
    assert case.value(numbers) == pytest.approx((1 + 5**-0.5) / 2 - 1 / 2, abs=0.05)


def test_a_recurrence_is_run_for_each_draw():
    let = {"w[0]": "0", "w[t + 1] for t in range(3)": "max(w[t], u[t])"}
    mean, error = Case("E(w[3])", {"u": "list(uniform(0, 1), 3)"}, let).simulated()
    assert abs(mean - 3 / 4) < 5 * error


def test_enumeration_is_exact_and_decides_ties():
    a = ("vector(d)", [1] * 6)
    assert Case("P(abs(inner(a, s)) >= norm(a))", {"s": "rademacher(d)"}, d=6, a=a).balls() == fmpq(7, 32)
    case = Case("P(abs(inner(a, s)) >= norm(a))", {"s": "rademacher(2)"}, a=("vector(2)", [0, 0.1]))
    assert case.balls() == 1 == case.floats()
    dice = Case("P(k[0] + k[1] + S == 7)", {"k": "list(randint(1, 6), 2)", "S": "binomial(1, 0.25)"})
    assert dice.balls() == fmpq(3, 4) * fmpq(6, 36) + fmpq(1, 4) * fmpq(5, 36)
    dice.assert_exact_and_right()


def test_enumeration_skips_only_what_cannot_happen():
    assert Case("E(log(S))", {"S": "binomial(1, 1)"}).balls() == 0
    with pytest.raises(Undefined):
        Case("E(log(S))", {"S": "binomial(1, 0.5)"}).balls()
    means, _ = _in_a_batch(Case("E(sqrt(n - S)^2)", {"S": "binomial(n, 0.5)"}, n=1), n=[1, 8, 2000])
    np.testing.assert_allclose(means, [0.5, 4, 1000])


def test_a_long_binomial_sum_keeps_its_digits():
    mean = Case("E(1/(S + 1))", {"S": "binomial(n, p)"}, n=30_000, p=0.537).floats()
    assert mean == pytest.approx(1 / (30_001 * 0.537), rel=1e-13, abs=0)


def test_balls_sample_only_when_allowed():
    with pytest.raises(NeedsSampling):
        Case("P(x*y <= 0)", TWO_NORMALS).balls()


def test_enclosures_miss_no_more_often_than_they_say():
    case = Case("P(x*y <= 0)", TWO_NORMALS)
    misses = sum(not case.balls(Draws(seed, 100, 0.4)).contains(arb(0.5)) for seed in range(200))
    assert 20 < misses < 56  # a first look takes half of the error
    assert case.balls(Draws(0, 100_000, 1e-9)).rad() < 0.011


def test_draws_that_floats_cannot_decide_count_both_ways():
    ball = Case("P(x*y + 1e-30 <= x*y)", TWO_NORMALS).balls(Draws(0, 2000, 1e-9))
    assert ball.contains(0)


WIDE = {"X": "normal(2, 3)"}
NEARLY_SINGULAR = {"A": ("matrix(2, 2)", [[1, 0], [0, 1e-14]])}


@pytest.mark.parametrize(
    ("text", "random", "point", "expected"),
    [
        # Underflow and overflow. As k tends to 0, x^(k/2) becomes uniform on (0, 1).
        ("P(x^k*y^k < 1/10000)", {"x": "chi2(k)", "y": "chi2(k)"}, {"k": 0.001}, (1 + math.log(100)) / 100),
        ("P(prod(u[i] for i in range(900))^(1/900) > 1/4)", {"u": "list(uniform(0, 1), 900)"}, {}, 1),
        ("P(exp(-1000 - x*y)^(1/1000) > 1/4)", TWO_NORMALS, {}, 1),
        ("P((1/(exp(400 + x)*exp(400 + y)))^(1/800) > 1/4)", TWO_NORMALS, {}, 1),
        ("E(1 + exp(-800 - 0*x^2*y^2)*1e300*1e48)", TWO_NORMALS, {}, 1 + math.exp(348 * math.log(10) - 800)),
        ("E(1 + (1 if x*y > 0 else 0)*1e-200*1e-200*1e200*1e200)", TWO_NORMALS, {}, 1.5),
        # A side that is zero, but for rounding.
        ("P(norm(X*pinv(X) - I(2)) <= 1e-20)", WIDE, {}, 1),
        ("P(eigmin(X.T*X) >= 1e-30)", WIDE, {}, 0),
        ("P(all(sqrt(abs(det(i*X.T*X))) > 0 for i in range(1, 3)))", WIDE, {}, 0),
        ("P(opnorm(O.T*O - I(3)) <= 1e-20)", {"O": "haar(3)"}, {}, 1),
        # Noise changes nothing in these.
        ("P(rank(X*A) == 2)", {"X": "normal(2, 2)"}, NEARLY_SINGULAR, 1),
        ("P(norm(pinv(X*A)*X*A - I(2)) <= 1/2)", {"X": "normal(2, 2)"}, NEARLY_SINGULAR, 1),
        ("E(tanh(max(a + 1, x*y) - a))", TWO_NORMALS, {"a": 1e17}, math.tanh(1)),
    ],
)
def test_what_floats_get_wrong_gives_no_false_enclosure(text, random, point, expected):
    try:
        ball = Case(text, random, **point).balls(Draws(0, 1000, 1e-9))
    except Unsupported:
        return
    assert ball.overlaps(arb(expected, 1e-9))


def test_only_the_draws_that_rounding_could_tip_are_in_doubt():
    """Two vectors of two signs are parallel half of the time, and then their Gram matrix is singular."""
    gram = "(s[0]*s[0].T/3 + s[1]*s[1].T/7)"
    case = Case(f"P(abs(eigmin({gram}))*x^2 > 1e-30)", {"s": "list(rademacher(2), 2)", "x": "normal()"})
    assert float(case.balls(Draws(0, 20_000, 1e-9)).lower()) == pytest.approx(0.48, abs=0.015)
    assert Case("P(norm(X*pinv(X) - I(2)) < 1e-6)", WIDE).balls(Draws(0, 2000, 1e-9)) > 0.98


def test_a_draw_without_a_value_gives_no_enclosure():
    with pytest.raises(Unsupported):
        Case("P(log(sin(x*y)) <= 0)", TWO_NORMALS).balls(Draws(0, 2000, 1e-9))


@pytest.mark.parametrize(
    ("text", "random", "expected"),
    [
        ("cos(x*y)", TWO_NORMALS, 2**-0.5),
        ("exp(-x^2*y^2/2) if x*y > 100 else 1/2", TWO_NORMALS, 1 / 2),
        ("max(u[0], u[1])", {"u": "list(uniform(0, 1), 2)"}, 2 / 3),
        ("abs(u[0]*u[1])", {"u": "sphere(2)"}, 1 / math.pi),
    ],
)
def test_bounded_expectations_are_enclosed(text, random, expected):
    ball = Case(f"E({text})", random).balls(Draws(0, 50_000, 1e-9))
    assert abs(float(ball) - expected) <= float(ball.rad()) < 0.04


@pytest.mark.parametrize("shift", [400, 800])
def test_a_range_that_underflows_gives_no_tail_bound(shift):
    with pytest.raises(NoTailBound):
        Case(f"E(exp(-{shift} - abs(x*y)))", TWO_NORMALS).balls(Draws(0, 1000, 1e-9))


def test_an_expectation_with_no_known_moment_has_no_tail_bound():
    case = Case("E(abs(x*y*sin(x)/sin(x)))", TWO_NORMALS)
    with pytest.raises(NoTailBound):
        case.balls(Draws(0, 1000, 1e-9))
    ball = case.balls(Draws(0, 50_000, trust_standard_errors=True))
    assert abs(float(ball) - 2 / math.pi) <= float(ball.rad()) < 0.05


@pytest.mark.parametrize(
    ("text", "random", "mean"),
    [
        ("abs(tr(inv(X.T*X)))", {"X": "normal(4, 2)"}, 2),
        ("exp(6*x + 0*sin(x*y))", TWO_NORMALS, math.exp(18)),
        ("max(x - 5 + 0*sin(x*y), 0)", TWO_NORMALS, 5.3e-8),
    ],
)
def test_standard_errors_do_not_cry_wolf(text, random, mean):
    case = Case(f"E({text})", random)
    for seed in range(15):
        try:
            assert case.balls(Draws(seed, 5000, trust_standard_errors=True)).contains(arb(mean))
        except NoTailBound:
            continue
