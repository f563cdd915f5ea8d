import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, fmpq
from mpmath import mp

from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.multiprecision import Multiprecision
from boundcheck.support.signals import Undefined
from tests.chance import Case

LAWS = ["normal()", "chi2(3)", "uniform(-1, 2)", "binomial(7, 0.3)", "randint(-2, 3)"]
EVENTS = [
    "x >= t",
    "x < t",
    "x == t",
    "t*x <= 1",
    "abs(x - 1) > t",
    "(x - t)^2 <= 1",
    "x^2 - x >= t*x + 1",
    "t*x^2 >= x",
    "x^3 < t",
    "exp(t*x) >= 2",
    "1/(x - 0.5) <= t",
    "-1 <= x <= t or not x < 2",
    "max(x, 1) <= t",
    "x > 0 and log(x) <= t",
    "sqrt(abs(x)) >= t",
    "2^x > t and tanh(x) < 0.99",
    "x >= t*x",
]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("event", EVENTS)
def test_events_in_one_number_agree_with_simulation(law, event):
    for t in (-1.5, 0.0, 1.0, 2.0):
        case = Case(f"P({event})", {"x": law}, t=t)
        case.assert_exact_and_right()
        assert float(case.value(Multiprecision(200))) == pytest.approx(case.floats(), abs=1e-12)


def test_a_batch_gives_what_its_points_give():
    case = Case("P(abs(S - n*p) >= t)", {"S": "binomial(n, p)"}, n=1, p=0.5, t=1.0)
    points = {"n": [1, 10, 400, 6, 6], "p": [0.5, 0.3, 0.01, 0.0, 1.5], "t": [0.5, 1.0, 30.0, 0.0, 1.0]}
    numbers = Floats()
    with numbers.active():
        batch = Frame(numbers, {s: np.array(points[s.name], float) for s in case.point}, (5,))(case.term)
    for at in range(4):
        single = Case(str(case.term), {"S": "binomial(n, p)"}, **{name: v[at] for name, v in points.items()})
        assert batch[at] == pytest.approx(float(arb(single.balls())), rel=1e-10)
    assert np.isnan(batch[4])


def _binomial_above(k, n, p):
    return mp.fsum(mp.binomial(n, j) * p**j * (1 - p) ** (n - j) for j in range(k, k + 200))


@pytest.mark.parametrize(
    ("event", "law", "expected"),
    [
        ("x >= 600", "binomial(200000, 0.001)", lambda: _binomial_above(600, 200000, mp.mpf(1) / 1000)),
        ("x <= 199400", "binomial(200000, 0.999)", lambda: _binomial_above(600, 200000, mp.mpf(1) / 1000)),
        ("not x < 30", "normal()", lambda: mp.ncdf(-30)),
        ("20 <= x <= 21", "normal()", lambda: mp.ncdf(-20) - mp.ncdf(-21)),
        ("x > 1000", "chi2(2)", lambda: mp.exp(-500)),
        ("x > 12000", "chi2(9001)", lambda: mp.gammainc(4500.5, 6000, regularized=True)),
        ("x < 7000", "chi2(9001)", lambda: mp.gammainc(4500.5, 0, 3500, regularized=True)),
    ],
)
def test_far_tails_keep_their_digits(event, law, expected):
    case = Case(f"P({event})", {"x": law})
    with mp.workprec(200):
        reference = float(expected())
    assert case.floats() == pytest.approx(reference, rel=1e-9, abs=0)
    assert float(case.balls()) == pytest.approx(reference, rel=1e-14, abs=0)
    assert case.balls().rel_accuracy_bits() > 60


@pytest.mark.parametrize(
    ("law", "mean", "spread"),
    [
        ("chi2(10^7)", 10**7, 4472),
        ("binomial(10^7, 0.25)", 2_500_000, 1369),
        ("binomial(10^12, 10^-6)", 10**6, 1000),
    ],
)
@pytest.mark.parametrize("distance", [-25, -6, 0, 1, 25])
def test_floats_stay_accurate_for_large_shapes(law, mean, spread, distance):
    case = Case(f"P(x {'>' if distance > 0 else '<='} t)", {"x": law}, t=mean + distance * spread)
    assert case.floats() == pytest.approx(float(case.balls()), rel=1e-8, abs=0)


def test_rational_probabilities_are_exact():
    expected = sum(
        math.comb(10, k) * Fraction(3, 10) ** k * Fraction(7, 10) ** (10 - k) for k in range(3, 11)
    )
    assert Case("P(S >= 10*0.3)", {"S": "binomial(10, 0.3)"}).balls() == fmpq(*expected.as_integer_ratio())
    assert Case("P(z >= 0)", {"z": "normal()"}).balls() == fmpq(1, 2)
    assert Case("P(u^2 <= 1/9)", {"u": "uniform(-1, 1)"}).balls() == fmpq(1, 3)
    assert Case("P(x >= -1)", {"x": "chi2(5)"}).balls() == fmpq(1)


@pytest.mark.parametrize(
    ("event", "law"),
    [
        ("log(x) <= 1", "normal()"),
        ("1/x <= 1", "binomial(3, 0.5)"),
        ("x <= 1/t", "normal()"),
        ("x <= 1", "chi2(t)"),
    ],
)
def test_undefined_with_positive_probability_is_undefined(event, law):
    case = Case(f"P({event})", {"x": law}, t=0.0)
    assert np.isnan(case.floats())
    with pytest.raises(Undefined):
        case.balls()


@pytest.mark.parametrize(("law", "expected"), [("normal()", 0.5), ("binomial(3, 1)", 1)])
def test_defined_almost_surely_is_enough(law, expected):
    case = Case("P(1/x >= 0)", {"x": law})
    assert case.floats() == expected == float(case.balls())
