"""Theorem 2.3: its bound holds at every scale of p, and a bound that is too small is caught."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from boundcheck import Verdict, check, lower
from boundcheck.studies.rotated.estimate import Setting
from boundcheck.studies.rotated.sampler import draw
from proofs.goldfarb2023 import paper
from proofs.goldfarb2023.setting import bound

CLAIMS = {claim.id: claim for claim in paper.claims}
LARGEST_P = 10**12


@st.composite
def models(draw):
    """(d, n, p, γ) that meet the hypotheses, with every order of magnitude about equally likely."""

    def between(least, most):
        return min(most, round(least * (most / least) ** (draw(st.integers(0, 60)) / 60)))

    d = between(1, 60)
    n = between(d, 10**6)
    p = between(17 * n, LARGEST_P)
    return d, n, p, between(2, 10**15) / p


@given(models())
@example((1, 1, 17, 1 / 17))
@example((8, 8, 136, 1.0))
@example((20, 100, 4357 * 100, 1.0))  # just past where the bound falls below the null risk
@example((20, 100, LARGEST_P, 1.0))
@settings(max_examples=100, derandomize=True, database=None, deadline=None)
def test_the_drop_stays_below_the_bound(model):
    d, n, p, gamma = model
    drops = draw(np.random.default_rng(0), d, n, p, gamma, 1000).drop
    assert drops.max() <= lower(bound)(n=n, p=p, gamma=gamma, theta=np.eye(d)[0])


@given(models(), st.integers(1, 1000))
@settings(max_examples=50, derandomize=True, database=None, deadline=None)
def test_the_symbolic_bound_is_the_numeric_one(model, length):
    d, n, p, gamma = model
    symbolic = lower(bound)(n=n, p=p, gamma=gamma, theta=length * np.eye(d)[0])
    assert symbolic == pytest.approx(Setting(d, n, p, gamma, length**2).bound, rel=1e-12)


@pytest.mark.parametrize(
    ("n", "p", "gamma", "theta", "value"),
    [
        (1, 25, Fraction(1, 25), [1], Fraction(126, 5)),  # 66/5 + 12
        (2, 8712, 1, [3, 4], 25 * Fraction(727, 726)),  # p = 4356n: 1 + 1/726
        (100, 10**12, Fraction(1, 10**6), [1, 1], Fraction(1344, 10**6)),  # 2(660 + 12)/10⁶
    ],
)
def test_exact_values_of_the_bound(n, p, gamma, theta, value):
    assert lower(bound, "exact")(n=n, p=p, gamma=gamma, theta=theta) == value


def test_the_repair_promises_something_from_d_8():
    chance, _ = CLAIMS["thm-2.3-repaired"].default.conclusion.args
    assert lower(chance)(d=[7, 8]) == pytest.approx([1 - 3 * (2 / np.e) ** 3.5, 1 - 48 / np.e**4])
    assert list(lower(chance > 0)(d=[7, 8])) == [False, True]


@pytest.mark.parametrize("name", ["thm-2.3", "thm-2.3-repaired"])
def test_the_theorem_stands_and_its_result_says_how_tight_it_is(name):
    result = check(CLAIMS[name], timeout=600, effort=0.4, prove=False)
    coverage = result.finding.coverage
    assert result.verdict == Verdict.TESTED
    assert 0.01 < coverage.event_ratio < 0.3
    assert coverage.sizes["p"][0] == 17
    assert coverage.sizes["p"][1] > 4356


@pytest.mark.parametrize("name", ["thm-2.3-repaired", "norm-2beta"])
def test_the_statement_itself_holds_out_to_the_largest_p(name):
    holds = lower(CLAIMS[name].default.conclusion)
    assert holds(n=30, p=np.geomspace(17 * 30, LARGEST_P, 12).round(), gamma=0.01, theta=np.ones(30)).all()


def test_a_thousandth_of_the_bound_is_refuted():
    repaired = CLAIMS["thm-2.3-repaired"]
    (named,) = (part for part in repaired.default.walk() if part.op == "call" and str(part) == "bound")
    planted = replace(repaired.default, conclusion=repaired.default.conclusion.subs(named, bound / 1000))
    result = check(replace(repaired, readings={"planted": planted}), timeout=600, prove=False)
    assert result.verdict == Verdict.REFUTED
    assert result.finding.violation.method == "statistical"
    assert result.witness["d"] >= 8
