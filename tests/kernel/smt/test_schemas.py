"""Whatever instance a schema accepts is true at points, as the evaluator of counterexamples finds."""

import random
from itertools import product

import pytest

from boundcheck.certify.outcomes import Holds
from boundcheck.claims.evidence import Violation
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.smt.schemas import SCHEMAS, SchemaAt
from boundcheck.kernel.theorem import FAILURES
from boundcheck.language.claims import claim
from boundcheck.report.proofs.arithmetic import PHRASES
from boundcheck.terms.binders import index
from boundcheck.terms.term import Term
from tests.kernel.points import extended, outcome
from tests.kernel.writing import Setting

S = Setting(
    x="real",
    y="real[0, inf)",
    n="int[0, inf)",
    m="int",
    a="list(real, 5)",
    b="list(real(0, 2], 5)",
    p="simplex(n + 1)",
    u="unit(n + 1)",
    v="vector(n + 1)",
)
RANGES = S.goal("x + m <= y + n").ranges  # of the domains alone
POINTS = 12


def terms(*texts):
    return [S(text) for text in texts]


def folds(ops, bodies, ranges):
    return [S(f"{op}({body} for k in range({ends}))") for op, body, ends in product(ops, bodies, ranges)]


def members():
    let = {"s[0]": "1", "s[t + 1] for t in range(0, 3)": "2*s[t] + t", "r[t] for t in range(0, 4)": "t"}
    parts = claim("members", "s[m] + s[0] + s[2] <= r[2]", vars={"m": "int"}, let=let).default.expanded.walk()
    return [part for part in parts if part.op == "member"]


ATOMS = terms(
    *("x", "y", "n", "a[m]", "b[m]", "b[n]", "p[0]", "x*y", "factorial(n)", "factorial(m)"),
    *("sqrt(x)", "y^(1/3)", "x^(2/3)", "x^y", "abs(x)", "min(x, y, 1)", "max(x, m)", "floor(x)", "ceil(x)"),
    *("m % n", "x % y", "x if x < y else m"),
)
ROOTS = terms(
    "sqrt(4*y^2*n)",
    "sqrt(9*y/n)",
    "sqrt(4*y^2)",
    "sqrt(n^3)",
    "sqrt(x^2)",
    "sqrt(-m^2)",
    "sqrt(y + 1)",
    "abs(y)",
)
COMPARISONS = terms("y >= 0", "y > 0", "x >= 0", "exp(x) > 0", "exp(y) <= 2", "b[m] <= 2", "n < 0")
KEYS = terms("0", "1", "n", "m", "n - 1", "x", "1/2")
SHIFTS = terms("0", "1", "-1", "1/2")
BODIES = ["2*k - 3", "k^2", "(k + 1)^2", "(k + 1/2)^2"]
FOLDS = [
    *folds(["sum", "prod", "min", "max"], ["2*k - 3", "k^2", "x"], ["n", "m, n"]),
    *folds(["all", "any"], ["k != 1", "k <= x"], ["n", "m, n"]),
]
PAIRED = [
    *folds(["sum", "max"], BODIES, ["n", "1, n + 1"]),
    *folds(["sum", "prod", "min"], BODIES[:1], ["n", "m, n", "m + 2, n - 1", "m"]),
]
SPLIT = folds(["sum"], BODIES[:2], ["n", "m", "m, n", "m + 1, n"])
MEMBERS = members()
CONDITIONS = terms("m == 0", "m == 1", "0 <= m - 1 < 3", "2 == 0", "0 == 0", "0 <= 1 < 3", "0 <= 2 < 4")
CHOICES = {
    "definition": [ATOMS],
    "root-of-product": [ROOTS],
    "interval": [COMPARISONS],
    "integer": [KEYS, KEYS],
    "domain": [ATOMS],
    "unit-total": [terms("p", "u", "v", "b", "x")],
    "equal-subscripts": [ATOMS + MEMBERS] * 2,
    "clause": [MEMBERS + ATOMS[:1], CONDITIONS],
    "empty": [FOLDS],
    "equal-factors": [FOLDS],
    "one-term": [FOLDS, KEYS[2:]],
    "witness": [FOLDS, [index("w")]],
    "nearby-ranges": [PAIRED, PAIRED, SHIFTS],
    "nested-ranges": [PAIRED, PAIRED, SHIFTS],
    "adjacent-ranges": [SPLIT] * 3,
    "mean": [PAIRED, PAIRED],
}


def accepted(name):
    for chosen in product(*CHOICES[name]):
        try:
            yield SchemaAt(name, chosen).statement(RANGES)
        except FAILURES:
            continue


@pytest.mark.parametrize("name", SCHEMAS)
def test_an_instance_is_true(name):
    rng, held = random.Random(name), 0
    for statement in accepted(name):
        if name == "witness":
            statement = Term("any", [statement, index("w"), S("-2"), S("6")])
        symbols = Goal((), statement).symbols
        assert set(symbols) <= set(S.variables)
        for _ in range(POINTS):
            point = extended({}, symbols, rng)
            found = outcome(symbols, (), statement, point)
            assert not isinstance(found, Violation), f"{statement} fails at {point}"
            held += isinstance(found, Holds)
    assert held >= POINTS // 2


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("root-of-product", ["sqrt(x*m)"]),
        ("root-of-product", ["sqrt(-y)"]),
        ("definition", ["u if x < y else v"]),
        ("equal-subscripts", ["y^x", "y^m"]),
        ("clause", ["a[m]", "m == 0"]),
        ("wishful", ["x"]),
    ],
)
def test_what_no_point_would_expose_is_refused(name, texts):
    """A root of a negative factor has no value, so the evaluator cannot find it false."""
    with pytest.raises(Rejected):
        SchemaAt(name, tuple(terms(*texts))).statement(RANGES)


def test_each_schema_has_words():
    assert PHRASES.keys() == SCHEMAS.keys()
