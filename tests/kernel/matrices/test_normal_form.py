"""The normal form against exact evaluation, on random expressions."""

import random
from fractions import Fraction

import numpy as np
import pytest

import boundcheck
from boundcheck import Claim, check
from boundcheck.claims.statement import Statement
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.matrices.signs import POSITIVE
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.logic import equal
from tests.kernel.writing import Setting

DOMAINS = {
    "d": "int[1, inf)",
    "n": "int[1, inf)",
    "N": "int[0, inf)",
    "c": "real(0, inf)",
    "s": "real",
    "A": "pd(d)",
    "S": "sym(d)",
    "G": "matrix(d, d)",
    "P": "projection(d)",
    "Q": "orthogonal(d)",
    "X": "matrix(n, d)",
    "x": "vector(d)",
    "u": "unit(d)",
    "p": "simplex(n)",
    "a": "list(vector(d), n)",
    "B": "list(sym(d), n)",
}
VARIABLES = boundcheck.variables(**DOMAINS)
GRAMMAR = {
    "m": [
        *[
            "A",
            "S",
            "G",
            "P",
            "Q",
            "Q.T",
            "I(d)",
            "X.T*X",
            "inv(A)",
            "pinv(G*P)",
            "pinv(X)*X",
            "A^N",
            "S^(N + 1)",
        ],
        *["inv(A + x*x.T)", "X.T*inv(c*I(n) + X*X.T)*X", "inv(c*I(d) + X.T*X)", "inv(A + S*S)"],
        *["{m}*{m}", "{m}*{m}", "{m} + {m}", "{m} - {m}", "{m}.T", "{r}*{m}", "{v}*{v}.T", "{m}^2"],
        *["sum({m}*B[i]*{m} for i in range(n))", "sum(p[i]*inner(a[i], {v})*a[i]*{v}.T for i in range(n))"],
        *["sum(S^i*{m} for i in range(N + 1))", "sum(B[i]*sum(B[j] for j in range(i)) for i in range(n))"],
    ],
    "v": ["x", "u", "{m}*{v}", "{v} - {v}", "{r}*{v}", "sum(p[i]*a[i]*(a[i].T*{v}) for i in range(n))"],
    "r": [
        *["c", "s", "1/c", "3", "det(Q)^2", "det(A + u*x.T*x*u.T)", "det(I(n) + X*A*X.T)"],
        *[
            "tr({m})",
            "tr({m}*{m})",
            "inner({m}, {m})",
            "{v}.T*{m}*{v}",
            "norm({v})^2",
            "det({m}*{m})",
            "{r}*{r}",
        ],
        *[
            "sum(a[i].T*{m}*a[i] for i in range(n))",
            "sum(inner(a[i], {v})^2*p[i] for i in range(n))",
            "abs({r})",
        ],
    ],
}
IRRATIONAL = ["norm({v})", "norm({r}*{m})", "opnorm({m})", "opnorm({r}*Q*{m})", "sqrt(c*{r}^2)*abs({r})"]
IRRATIONAL += ["tr(sqrtm(A)*{m}*sqrtm(A))", "tr(expm(S)*{m}*expm(Q*S*Q.T)*Q)", "log(c*det(A)*det(A + P))"]


def generated(rng, template, depth):
    while "{" in template:
        start = template.index("{")
        rules = [rule for rule in GRAMMAR[template[start + 1]] if depth > 0 or "{" not in rule]
        template = (
            f"{template[:start]}({generated(rng, rng.choice(rules), depth - 1)}){template[start + 3 :]}"
        )
    return template


def point(rng, d=3, n=2):
    def matrix(*shape):
        entries = [Fraction(rng.randint(-3, 3)) for _ in range(np.prod(shape))]
        return np.array(entries, dtype=object).reshape(shape)

    def reflection():
        normal = matrix(d, 1) + Fraction(1, 2)
        return identity - 2 * normal @ normal.T / (normal.T @ normal).item()

    identity = np.eye(d, dtype=int) * Fraction(1)
    root, rotation = matrix(d, d), reflection() @ reflection()
    symmetric = [each + each.T for each in matrix(n + 1, d, d)]
    return {
        "d": d,
        "n": n,
        "N": rng.randint(0, 2),
        "c": Fraction(rng.randint(1, 5), 2),
        "s": rng.randint(-2, 1),
        "A": root @ root.T + identity,
        "S": symmetric[0],
        "G": matrix(d, d),
        "X": matrix(n, d),
        "P": (identity + reflection()) / 2,
        "Q": rotation,
        "x": matrix(d),
        "u": reflection()[0],
        "p": [Fraction(1, 3), Fraction(2, 3)],
        "a": matrix(n, d),
        "B": np.array(symmetric[1:]),
    }


def read(text):
    term = boundcheck.expression(text, *VARIABLES)
    return term, NormalForm(Goal((), equal(term, term), defined=True), Meter(allowance=60_000))


def cases(count, templates, depth):
    rng = random.Random(0)
    for _ in range(count):
        try:
            term, reader = read(generated(rng, rng.choice(templates), depth))
            form = reader.form(term)
        except TooLarge:
            continue
        yield term, reader, reader.written(form), point(rng)


@pytest.mark.parametrize("count", [120, pytest.param(3000, marks=pytest.mark.acceptance)])
def test_the_normal_form_has_the_value_of_its_expression(count):
    checked = 0
    for term, _, normal, values in cases(count, ["{m}", "{v}", "{r}", "{m}*{m}", "tr({m}*{m})"], 2):
        before, after = (boundcheck.lower(each, "exact")(**values) for each in (term, normal))
        assert np.array_equal(before, after), (term, normal)
        checked += 1
    assert checked > count * 0.7


@pytest.mark.parametrize("count", [50, pytest.param(1000, marks=pytest.mark.acceptance)])
def test_roots_and_norms_keep_their_values(count):
    for term, _, normal, values in cases(count, IRRATIONAL, 1):
        floats = {name: np.array(value, dtype=float) for name, value in values.items()}
        before, after = (boundcheck.lower(each)(**floats) for each in (term, normal))
        assert after == pytest.approx(before, rel=1e-6, abs=1e-6), (term, normal)


@pytest.mark.parametrize("count", [100, pytest.param(2000, marks=pytest.mark.acceptance)])
def test_what_is_positive_by_its_form_is_positive(count):
    positive = 0
    for term, reader, _, values in cases(count, ["{m}", "{m}*{m}", "{m}*A*{m}", "{m} + {m}"], 1):
        reader.meter.allowance = float("inf")
        if level := reader.level(term):
            value = np.array(boundcheck.lower(term, "exact")(**values))
            least = np.linalg.eigvalsh(value.astype(float))[0]
            assert np.array_equal(value, value.T), term
            assert least > (1e-12 if level == POSITIVE else -1e-7), term
            positive += 1
    assert positive > count / 10


KNOWN = Setting(**DOMAINS, H="psd(d)", Y="matrix(d, n)")
LAWS = {
    "trace is cyclic": ["tr(X*Y) == tr(Y*X)"],
    "determinant of a product": ["det(G*S) == det(G)*det(S)"],
    "Sylvester": ["det(I(n) + X*Y) == det(I(d) + Y*X)"],
    "Sherman and Morrison": [
        "inv(G + x*u.T) == inv(G) - inv(G)*x*u.T*inv(G)/(1 + u.T*inv(G)*x)",
        "det(G) != 0",
        "det(G + x*u.T) != 0",
    ],
    "Penrose, outer": ["X*pinv(X)*X == X"],
    "Penrose, inner": ["pinv(X)*X*pinv(X) == pinv(X)"],
    "Penrose, left": ["(X*pinv(X)).T == X*pinv(X)"],
    "Penrose, right": ["(pinv(X)*X).T == pinv(X)*X"],
    "functions commute": ["sqrtm(X*X.T)*X == X*sqrtm(X.T*X)"],
    "rank of a projection": ["rank(P) == tr(P)"],
    "congruence": ["X*H*X.T >= 0"],
    "trace of a product": ["tr(A*H) >= 0"],
    "commuting product": ["A*H >= 0", "A*H == H*A"],
}


@pytest.mark.parametrize("name", LAWS)
def test_the_normal_form_knows_a_law_that_withstands_the_search(name):
    goal = KNOWN.goal(*LAWS[name])
    assert NormalForm(goal, Meter()).shows(goal.conclusion)
    claim = Claim(name, {"as stated": Statement(goal.symbols, goal.facts, goal.conclusion)})
    finding = check(claim, prove=False, effort=0.03, timeout=600).finding
    assert finding.verdict == "tested" or "too close to tell apart" in finding.reason
