"""What a sample is not trusted with: laws out of range, cutoffs and infinite means. And ties, which it is."""

import math

import numpy as np
import pytest
from flint import arb

from boundcheck.certify.sides import why_no_value
from boundcheck.evaluate.confidence import checked_sample
from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.support.signals import NeedsSampling, Undefined, Unsupported
from tests.chance import Case

LAWS = {
    "x": "normal()",
    "y": "normal()",
    "u": "uniform(0, 1)",
    "v": "uniform(0, 1)",
    "c": "chi2(1)",
    "s": "rademacher(16)",
    "z": "normal(4)",
    "X": "normal(2, 2)",
    "W": "normal(3, 2)",
    "G": "normal(8, 2)",
}


def _estimate(case, seed=0):
    numbers = Floats()
    numbers.draws = Draws(seed)
    return case.value(numbers), numbers.draws.refusal


@pytest.mark.parametrize(
    "law",
    [
        *("binomial(10^16, 1/3)", "chi2(1/1000)", "chi2(10^40)", "randint(10^17, 10^17 + 5)"),
        *("randint(0, 10^12)", "uniform(1, 1 + 1e-12)", "uniform(0, 1e-320)"),
    ],
)
def test_a_sampler_gives_nothing_outside_its_range(law):
    case = Case("P(sin(S*u) < 1/2)", {**LAWS, "S": law})
    estimate, refusal = _estimate(case)
    assert np.isnan(estimate)
    assert "sampler" in refusal
    with pytest.raises(Unsupported, match="sampler"):
        case.balls(Draws(0, 100, 1e-9))


@pytest.mark.parametrize("trials", ["2^32", "10^12", "10^19"])
def test_the_binomial_sampler_is_right_for_many_trials(trials):
    case = Case("P(S + u/2 < 79)", {**LAWS, "S": f"binomial({trials}, 99/{trials})"})
    ball = case.balls(Draws(0, 100_000, 1e-9))
    poisson = sum(math.exp(k * math.log(99) - 99 - math.lgamma(k + 1)) for k in range(79))
    assert abs(float(ball) - poisson) < float(ball.rad()) < 0.003


def test_a_sample_does_not_decide_a_statement_about_every_matrix():
    """The event is false at every draw, but only for matrices that floats never try."""
    case = Case("P(all(tr(S) <= 100 + u*v for S in psd(2)))", LAWS)
    with pytest.raises(Unsupported, match="every matrix"):
        case.balls(Draws(0, 100, 1e-9))


def test_the_parameters_of_a_law_are_rounded_only_once():
    case = Case("P(S + u/2 < 1)", {**LAWS, "S": "binomial(1, (1 + 1e-20 - 1)*1e19)"})
    assert abs(float(case.balls(Draws(0, 5000, 1e-9))) - 0.9) < 0.02


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(rank(X^16) == 2)", 1),
        ("P(norm(pinv(X^16)*X^16 - I(2)) < 1/2)", 1),
        ("P(det(sqrtm((X.T*X)^8)) > det(X)^8/2)", 1),
        ("P(det(((X.T*X)^8)^(1/16)) > abs(det(X))/2)", 1),
        ("P(rank(W*W.T) == 2)", 1),
        ("P(rank(W*W.T + 1e-14*I(3)) == 3)", 1),
    ],
)
def test_no_cutoff_changes_a_draw(text, expected):
    case = Case(text, LAWS)
    assert case.balls(Draws(0, 200, 1e-9)).contains(arb(expected))
    assert _estimate(case)[0] == expected


def test_a_matrix_that_is_only_nearly_symmetric_is_not_taken_for_symmetric():
    case = Case("P(X.T*X + 1e-10*X >= -I(2))", LAWS)
    assert np.isnan(_estimate(case)[0])
    with pytest.raises(Unsupported):
        case.balls(Draws(0, 200, 1e-9))


TIES = [
    ("min(x*y, 0) == 0", 1 / 2),
    ("(x if x*y > 0 else 0)*y > 0", 1 / 2),
    ("max(z) == z[0]", 1 / 4),
    ("sum(max(z[i], 0) for i in range(2)) > 0", 3 / 4),
    ("floor(max(2*u*(1 if x*y > 0 else 0), 0)) == 0", 3 / 4),
    ("clip(x*y, 1e-4, 0.9) < 1e-4", 0),
    ("sum(s)*x > 0", (1 - math.comb(16, 8) / 2**16) / 2),
    ("sum(s)/20 + 0*x >= 0", (1 + math.comb(16, 8) / 2**16) / 2),
    ("sum(s)/20 + 0*x == 1/10", math.comb(16, 9) / 2**16),
]


@pytest.mark.parametrize(("event", "expected"), TIES)
def test_floats_alone_decide_exact_ties(event, expected, monkeypatch):
    monkeypatch.setattr(checked_sample, "_RECOMPUTING_WORK", 0)
    ball = Case(f"P({event})", LAWS).balls(Draws(0, 5000, 1e-9))
    assert abs(float(ball) - expected) <= float(ball.rad()) < 0.05


@pytest.mark.parametrize(
    "event",
    [
        "max((x*y + 1e-30) - x*y, 0) > 0",
        "x*y + 2e-30 > x*y + 1e-30",
        "max(-abs(x*y), 1e-400) > 0",
        "max(x*y, 100 + 1e-30) > 100",
        "abs(x*y)*1e-200*1e-200 > 0",
        "tanh(40 + abs(x*y)) < 1",
        "floor(min(1 + abs(x*y), 1 - 1e-30)) == 0",
        "1e17 + abs(sum(s)) + 1 + 0*x > 1e17",
        "s[0]^2*2^(-2000 - abs(sum(s))) + 0*x > 0",
    ],
)
def test_a_tie_that_rounding_made_is_no_tie(event, monkeypatch):
    monkeypatch.setattr(checked_sample, "_RECOMPUTING_WORK", 0)
    assert Case(f"P({event})", LAWS).balls(Draws(0, 5000, 1e-9)).contains(1)


def test_rationals_decide_the_ties_that_floats_cannot():
    ball = Case("P(abs(x*y) == x*y)", LAWS).balls(Draws(0, 1000, 1e-9))
    assert abs(float(ball) - 1 / 2) <= float(ball.rad()) < 0.11


@pytest.mark.parametrize(("event", "expected"), [("floor(2^60*u) % 2 == 0", 0.5), ("(2^70*x) % 1 == 0", 0)])
def test_the_grid_of_floats_is_no_part_of_a_law(event, expected):
    assert Case(f"P({event})", LAWS).balls(Draws(0, 300, 1e-9)).contains(arb(expected))


DIVERGENT = [
    *("1/u^2", "1/(1 - u)", "1/(3*u - 1)", "log(u)^2/u", "1/(u*v)", "x^2 + 1e-6/u", "abs(x/y)", "1/(x + 10)"),
    *("max(1/u, x)", "1/c + sin(x*y)", "(v/sqrt(u))^2", "y*exp(x^2)"),
    *("1/(x*y + 10)", "1/(max(z) + 10)", "1/(sum(z) + 5)", "1/(1000 - x^3)"),
]


@pytest.mark.parametrize("text", DIVERGENT)
def test_a_mean_that_diverges_by_its_form_is_undefined(text):
    with pytest.raises(Undefined):
        Case(f"E({text})", LAWS).balls()


@pytest.mark.parametrize(
    "text",
    [
        *DIVERGENT,
        *("1/(u + v)^2", "1/abs(u - v)", "exp(x*y)", "exp(x^3/100)", "1/abs(det(X))", "y + 1e-9/min(u, v)"),
        *("opnorm(inv(W.T*W))", "sin(x*y)/(x + y/2 + 20)", "1/(norm(z) - 8)", "1/(x^2 + y^2 - 60)"),
        *("2^(x^3/100)", "1/(opnorm(X) - 9)"),
    ],
)
def test_a_mean_that_diverges_has_no_estimate(text):
    case = Case(f"E({text})", LAWS)
    assert all(np.isnan(_estimate(case, seed)[0]) for seed in range(3))


@pytest.mark.parametrize(
    "text",
    [
        *("1/(u + v)", "exp(max(z))", "exp(x*y/4)", "log(sum(exp(z)))", "opnorm(inv(G.T*G))", "sin(x*y)/x"),
        *("opnorm(inv(X.T*X + I(2)/100))^4", "1/(x*y) if x*y > 1 else 0", "m[4]^6"),
        *("1/(x^2 - x + 1)", "1/(norm(z) + u)", "(1/2)^(x^4)"),
    ],
)
def test_a_finite_mean_has_an_estimate(text):
    let = {"m[0]": "1", "m[t + 1] for t in range(4)": "m[t]*z[t]/(sqrt(m[t]^2) + 1) + z[t]"}
    case = Case(f"E({text})", LAWS, let)
    with pytest.raises(NeedsSampling):
        case.balls()
    assert np.isfinite(_estimate(case)[0])


@pytest.mark.parametrize(("power", "expected"), [(1, False), (1.3, False), (2.5, True)])
def test_only_a_clearly_heavy_tail_looks_infinite(power, expected):
    numbers = Floats()
    Case("E(1/(u + v)^a)", LAWS, a=power).value(numbers)
    assert numbers.draws.looks_infinite == expected


@pytest.mark.parametrize(
    "text",
    [
        *(
            "1/u - 1/(u + u^2*v)",
            "1/(x*x + 10)",
            "1/(0*x*y + 10 + sin(x))",
            "1/(sum(z[0:0]) + 10 + sin(x*y))",
        ),
        *("log(1 + x/10) if x > 0 else 0", "sqrt(max(x*y, 0))", "log(abs(x*y + 1))", "sqrt(x^2 + y^4)"),
    ],
)
def test_a_pole_that_is_cancelled_or_guarded_leaves_a_mean_defined(text):
    with pytest.raises(NeedsSampling):
        Case(f"E({text})", LAWS).balls()


@pytest.mark.parametrize("text", ["E(sqrt(x + 10))", "E(u*log(1 + x/10)^2)", "P(sqrt(x*y + 30) > 1)"])
def test_a_mean_is_undefined_if_rare_draws_leave_a_domain(text):
    with pytest.raises(Undefined, match="is negative under"):
        Case(text, LAWS).balls()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("E(1/u)", "E(1/u) has no finite value"),
        ("E(exp(x^2))", "E(exp(x^2)) has no finite value"),
        ("E(a/u)", "E(a/u) has no finite value unless a == 0"),
        ("E(u^a)", "E(u^a) has no finite value unless a > -1"),
        ("E(1/(x + 10))", "a mean that diverges in E(1/(x + 10))"),
    ],
)
def test_the_reason_names_the_mean_that_diverges(text, reason):
    with pytest.raises(Undefined) as caught:
        Case(text, LAWS, a=-2.0).balls()
    assert why_no_value(caught.value) == reason


@pytest.mark.parametrize(
    ("text", "law", "expected"),
    [
        ("1/sqrt(u)", "uniform(0, 4)", 1),
        ("1/u", "uniform(1, 3)", math.log(3) / 2),
        ("1/u", "uniform(-3, -1)", -math.log(3) / 2),
        ("1/u^2", "uniform(-3, -1)", 1 / 3),
        ("abs(u)^(-1/2)", "uniform(-1, 4)", 6 / 5),
        ("abs(u)*u", "uniform(-1, 2)", 7 / 9),
        ("log(1/u)", "uniform(0, 1)", 1),
        ("log(u)^3", "uniform(0, 1)", -6),
        ("u*log(u)", "uniform(0, 1)", -1 / 4),
        ("log(u)/u", "uniform(1, 2)", math.log(2) ** 2 / 2),
        ("log(2 - u)", "uniform(0, 1)", 2 * math.log(2) - 1),
        ("3/(1 + 2*u)", "uniform(0, 1)", 1.5 * math.log(3)),
    ],
)
def test_powers_and_logarithms_of_a_uniform_number_are_exact(text, law, expected):
    case = Case(f"E({text})", {"u": law})
    assert float(arb(case.balls())) == pytest.approx(expected, rel=1e-14)
    assert case.floats() == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(("power", "low", "expected"), [(-1, 1, math.log(2)), (-2, 1, 1 / 2), (3, -2, 0)])
def test_a_power_of_a_uniform_number_may_be_a_variable(power, low, expected):
    case = Case("E(u^n)", {"u": "uniform(a, 2)"}, n=power, a=float(low))
    assert float(arb(case.balls())) == pytest.approx(expected)
    with pytest.raises(Undefined):
        Case("E(u^n)", {"u": "uniform(a, 2)"}, n=-1, a=0.0).balls()
