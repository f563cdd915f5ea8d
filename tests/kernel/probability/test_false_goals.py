"""False goals that lie one check away from a rule. Each is rejected, or leaves a subgoal that is false."""

import random

import pytest

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.exact_forms import ExactForms, by_exact_forms
from boundcheck.kernel.rules.probability import IdenticalTerms, Jensen, Pointwise, UnionBound, as_multiple
from boundcheck.kernel.rules.sub_gaussian import SubGaussian, sub_gaussian_bound
from boundcheck.kernel.theorem import apply
from boundcheck.prove.plans import beyond_intervals
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import equal
from tests.kernel.points import extended, fails_at
from tests.kernel.writing import Setting

S = Setting(
    t="real",
    n="int[1, 3]",
    x="randint(-1, 2)",
    y="randint(-1, 2)",
    rare="list(binomial(1, 1/100), 2)",
    signs="rademacher(2)",
    q="chi2(n)",
)
Y_AS_X = (("y", "x"),)
TOTAL = S("sum(P(rare[i] >= 1) for i in range(2))")


def subgoals(conclusion, rule):
    return apply(rule, Goal((), conclusion, defined=True), Meter())


def is_false_somewhere(goal):
    rng = random.Random(0)
    return any(fails_at(goal, extended({}, goal.symbols, rng)) for _ in range(40))


def with_its_bound(text):
    return S(text) <= sub_gaussian_bound(S(text)).value


@pytest.mark.parametrize(
    ("conclusion", "rule"),
    [
        (S("E(2*x - 1) != 0"), Pointwise()),
        (S("E(x^2) <= E(x*y)"), Pointwise(Y_AS_X)),
        (S("P(x >= 0) <= P(x >= 0 and y >= 0)"), UnionBound(Y_AS_X)),
        (S("P(x >= 0) < P(x >= 0)"), UnionBound()),
        (S("P(x >= 1) <= P(x >= 1) - P(x >= 0)"), UnionBound()),
        (S("E(x + 2) <= P(x >= -1)"), UnionBound()),
        (as_multiple(TOTAL) > TOTAL, IdenticalTerms()),
        (S("sum(P(rare[i] >= i) for i in range(2)) == 2*P(rare[0] >= 0)"), IdenticalTerms()),
        (S("E(x - 1)^3 <= E((x - 1)^3)"), Jensen()),
        (S("sqrt(E(x + 1)) <= E(sqrt(x + 1))"), Jensen()),
        (S("P(signs[0] >= 0) <= 1/4"), SubGaussian()),
        (equal(*with_its_bound("P(signs[0] >= 0)").args), SubGaussian()),
    ],
    ids=str,
)
def test_it_is_rejected(conclusion, rule):
    with pytest.raises(Rejected):
        subgoals(conclusion, rule)


@pytest.mark.parametrize(
    ("conclusion", "rule"),
    [
        (S("E(x^2) <= E(x)*E(x)"), Pointwise()),
        (S("P(x >= 0) <= P(x >= 1)"), UnionBound()),
        (with_its_bound("P(signs[0] >= t)"), SubGaussian()),
    ],
    ids=str,
)
def test_a_subgoal_is_false(conclusion, rule):
    assert any(map(is_false_somewhere, subgoals(conclusion, rule)))


def test_an_exact_form_must_be_shown_to_apply():
    goal = Goal((), S("E(1/q) <= 1"), defined=True)
    listed = beyond_intervals(lambda is_apart: by_exact_forms(goal, is_apart))
    condition, *_, rest = subgoals(goal.conclusion, ExactForms(listed))
    assert is_false_somewhere(condition)
    assert not is_false_somewhere(rest)
    with pytest.raises(Rejected):
        subgoals(goal.conclusion, ExactForms(()))


@pytest.mark.parametrize(
    "text",
    ["E(exp(4*rare[0]))", "P(rare[0] + rare[1] >= 1)", "E(max(abs(signs[i]) for i in range(1)))"],
)
def test_a_sub_gaussian_bound_holds_for_a_rare_coin_and_for_a_size(text):
    assert not fails_at(Goal((), with_its_bound(text)), {})
