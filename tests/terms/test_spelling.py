"""Only spellings of one term share a meaning."""

import pytest

from boundcheck import claim
from boundcheck.terms.parts import parts_of
from boundcheck.terms.spelling import meaning, respelled

VARIABLES = {"n": "int[1, inf)", "x": "real", "y": "real", "A": "sym(n)", "B": "sym(n)"}
LAWS = {"X": "normal(mean=0, sd=1)", "Y": "normal(mean=0, sd=1)", "U": "uniform(0, 1)"}
LETS = {
    "a[0]": "x",
    "a[t + 1] for t in range(n)": "2*a[t]",
    "b[0]": "x",
    "b[1 + s] for s in range(n)": "b[s]*2",
    "c[0]": "x",
    "c[t + 1] for t in range(n)": "3*c[t]",
    "p[0]": "x",
    "q[0]": "y",
    "p[t + 1] for t in range(n)": "q[t]",
    "q[t + 1] for t in range(n)": "-p[t]",
    "u[0]": "x",
    "v[0]": "y",
    "u[t + 1] for t in range(n)": "v[t]",
    "v[t + 1] for t in range(n)": "-u[t]",
}


def term(text):
    return claim(
        "term", f"{text} <= 0", vars=VARIABLES, random=LAWS, let=LETS
    ).default.expanded.conclusion.args[0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x + (y + 1)", "1 + y + x"),
        ("sum(x*k for k in range(n + 1 - 1))", "sum(j*x for j in range(n))"),
        ("E(X^2*U)", "E(Y^2*U)"),
        ("a[n]", "b[n]"),
        ("sum(q[k] for k in range(n))", "sum(v[j] for j in range(n))"),
    ],
)
def test_spellings_of_one_term(one, other):
    assert term(one) != term(other)
    assert meaning(term(one)) == meaning(term(other))
    assert respelled(term(one), tuple(parts_of(term(other)))) == term(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("A*B*A*A + A*A*B*A", "2*A*A*A*B - A*A*A*B + B*A*A*A"),
        ("tr(A*B*A*B)", "tr(A*A*B*B)"),
        ("x + x + y", "x + y + y"),
        ("n + floor(1/x) - floor(1/x)", "n"),
        (
            "sum(sum(j - k for j in range(k)) for k in range(n))",
            "sum(sum(k - j for j in range(k)) for k in range(n))",
        ),
        ("E(X*Y)", "E(X*X)"),
        ("E(X^2)", "E(U^2)"),
        ("a[n]", "c[n]"),
        ("p[n]", "v[n]"),
    ],
)
def test_different_terms(one, other):
    assert meaning(term(one)) != meaning(term(other))


def test_a_member_at_a_new_subscript_joins_the_known_recurrence():
    assert respelled(term("q[0]"), tuple(parts_of(term("u[n]")))) == term("v[0]")
