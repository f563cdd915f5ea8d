"""Unfolding a law, and the lemmas on chi-squares, against SciPy and against plain NumPy."""

import numpy as np
import pytest
from scipy import stats

from boundcheck import lower, variables
from boundcheck.functions import P
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.chi_squares import DOMINANCE, INVERSE_WISHART
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.defined_laws import UnfoldLaw
from boundcheck.kernel.theorem import apply
from boundcheck.rotated import two_tasks, wishart
from boundcheck.support.meter import Meter
from boundcheck.terms.rewriting import expand

n, W, theta, x, X = variables(n="int[1, inf)", W="real", theta="vector(2)", x="normal()", X="normal(n, n)")
CHANCE = P(wishart("S", n, n)[0, 0] >= x)


def unfolded(conclusion, rule):
    (rest,) = apply(rule, Goal((), conclusion, defined=True), Meter())
    return rest


def test_a_wishart_draw_becomes_a_gram_matrix():
    rest = unfolded(CHANCE <= 1, UnfoldLaw(CHANCE, "S", ("X",)))
    assert rest.conclusion == (P((X * X.T)[0, 0] >= x) <= 1)


@pytest.mark.parametrize(
    ("conclusion", "draw", "names", "problem"),
    [
        (CHANCE <= 1, "S", ("x",), "would become one"),
        (CHANCE <= 1, "S", ("G#",), "reserved"),
        (CHANCE <= 1, "x", ("G",), "no definition"),
        (CHANCE <= 1, "T", ("G",), "just one draw"),
        ((n >= 1) | (CHANCE <= 1), "S", ("G",), "not known to be defined"),
    ],
)
def test_a_wrong_unfolding_is_refused(conclusion, draw, names, problem):
    with pytest.raises(Rejected, match=problem):
        unfolded(conclusion, UnfoldLaw(CHANCE, draw, names))


def test_the_choices_of_a_definition_are_new_variables():
    chance = expand(P(two_tasks(theta, n=n, p=n + 2, gamma=1).norm_a <= W))
    rest = unfolded(chance <= 1, UnfoldLaw(chance, "trial", ("Z", "U_1", "U_2", "O")))
    assert {symbol.name for symbol in rest.symbols} == {"n", "W", "theta", "W'", "V", "theta'"}


@pytest.mark.parametrize(("size", "freedom"), [(1, 1), (3, 3), (2, 9), (5, 6)])
@pytest.mark.parametrize("op", INVERSE_WISHART)
def test_the_inverse_wishart_law(op, size, freedom):
    rng, count = np.random.default_rng(0), 20_000
    v, G = rng.normal(size=size), rng.normal(size=(count, size, freedom))
    forms = np.linalg.inv(G @ G.mT) @ v @ v
    level = np.quantile(forms, 0.3)
    _, by_chi_square = INVERSE_WISHART[op].conclusion.args
    exact = lower(by_chi_square)(n=size, k=freedom, v=v, t=level)
    assert exact == pytest.approx(0.7 if op in ("gt", "ge") else 0.3, abs=0.015)


def test_more_degrees_make_a_larger_chi_square():
    a, more, t = np.exp(np.random.default_rng(0).normal(0, 2, (3, 2000)))
    smaller, larger = DOMINANCE.conclusion.args
    assert lower(smaller)(b=a + more, t=t) == pytest.approx(stats.chi2.cdf(t, a + more))
    assert (lower(smaller)(b=a + more, t=t) <= lower(larger)(a=a, t=t) * (1 + 1e-9)).all()
