"""What text means, against values worked out by hand."""

from fractions import Fraction

import pytest

import boundcheck
from boundcheck.claims.statement import Malformed
from tests.language.helpers import verdict_at

DOMAINS = {"d": "int[1, inf)", "x": "vector(d)", "A": "matrix(d, d)", "a": "list(real, range(1, 4))"}
POINT = {"d": 2, "x": [3, -4], "A": [[1, 2], [3, 4]], "a": [10, 20, 30]}


def verdict(show, **keys):
    return verdict_at(boundcheck.claim("c", show, vars=DOMAINS, **keys), **POINT)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2", "3/10"),
        ("1e-3", "1/1000"),
        ("0^0", "1"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2**-1*4", "2"),
        ("-7 % 3", "2"),
        ("-7 // 2", "-4"),
        ("2 × 3 · 4 − 1", "23"),
        ("2⁻² + 3²", "37/4"),
        ("sum(i for i in range(5, 2))", "0"),
        ("prod(i for i in range(5, 2))", "1"),
        ("tr(prod(A for i in range(0))) + norm(sum(A for i in range(0)))", "2"),
        ("prod(A + i*A.T for i in range(2))[0, 1]", "21"),
        ("sum(i for i in range(10, 0, -3))", "22"),
        ("sum(sum(i for i in range(i)) for i in range(4))", "4"),
        ("sum(i*j for i in range(3) for j in range(i) if j > 0)", "2"),
        ("sum(w^2 for w in a)", "1400"),
        ("x.T @ A @ x", "13"),
        ("xᵀ*x + inner(x, x)", "50"),
        ("norm(x) + norm(x, 1) + norm(x, inf)", "16"),
        ("norm(A)^2", "30"),
        ("A[1, 0] + A[0][1]", "5"),
        ("A[1, :][1] + x.T[0] + sum(x.T[1:].T)", "3"),
        ("x[-1] + a[-1] + a[1]", "36"),
        ("sum(a[2:]) + sum(a[:2]) + len(a)", "63"),
        ("len(a[3:d]) + len(x[d + 1:]) + len([i for i in range(5, d)])", "0"),
        ("sum(x[2:]) + sum(x[2:1])", "0"),
        ("A[1, :]*x + A[:, 0].T*x", "-16"),
        ("det(A[:1, :1]) + det([[0, 1], [2, 0]])", "-1"),
        ("[i^2 for i in range(2, 5)][0]", "4"),
        ("norm(clip(x, 1)) + sum(clip(x, -1, 2))", "2"),
        ("rank(x*x.T) + pinv(x)*x", "2"),
        ("pinv(x.T*x) + pinv(0) + rank(0) + rank(3)", "26/25"),
        ("binomial(5, 2) + binomial(2, 5) + factorial(0)", "11"),
        ("1 if d == 2 else 1/0", "1"),
        ("sum(x^2) + sum(12/x) + sum(x/x) + sum(x ⊙ x)", "53"),
        ("sum(x/(sqrt(x^2) + 1))", "-1/20"),
        ("sum(20/(abs(x) + 1)*x)", "-1"),
        ("sum(sqrt(abs(x - 2) + 3)) + sum(max(x, 0))", "8"),
        ("sum(abs(x - 1)) + sum((x + 1)^2)", "32"),
    ],
)
def test_values(text, value):
    term = boundcheck.expression(text, *boundcheck.variables(**DOMAINS))
    assert boundcheck.lower(term, "exact")(**POINT) == Fraction(value)
    assert boundcheck.lower(term)(**POINT) == pytest.approx(float(Fraction(value)))


@pytest.mark.parametrize(
    "text",
    [
        "0/0",
        "0*(1/0)",
        "(1/0)^0",
        "0^-1",
        "1 % 0",
        "sqrt(-1)^2",
        "(-8)^(1/3)",
        "log(0)",
        "factorial(1/2)",
        "min(i for i in range(0))",
        "sum(i for i in range(1/2))",
        "a[0]",
        "x[d]",
        "x[d - 3]",
        "sum(x[:3])",
        "tr(inv(x*x.T))",
        "tr(sqrtm(A))",
        "tr(sqrtm(-I(d)))",
        "tr(logm(x*x.T))",
        "eigmax([[0, 1], [-1, 0]])",
    ],
)
def test_undefined_values(text):
    assert verdict(f"{text} <= 1000") == "NotDefined"


@pytest.mark.parametrize(
    "show",
    [
        "x + 1 == x",
        "x*x == x",
        "x[:]*x[:] == x",
        "A + 1 == A",
        "A/A == A",
        "x*A == x",
        "x <= x",
        "x^2 <= 1",
        "x/a == x",
        "sqrt(A) == A",
        "sqrt(x) + A == A",
        "A <= 1",
        "tr(x) == 0",
        "zeros(d, d > 0) == A",
        "A[0] == x",
        "sum(I(i) for i in range(3)) == A",
        "sum(x[i] for i in range(d)) <= x[i]",
    ],
)
def test_shapes_that_disagree_are_ill_posed(show):
    malformed = boundcheck.claim("c", show, vars=DOMAINS).default
    assert isinstance(malformed, Malformed)
    assert malformed.ill_posed
    assert "show, column" in malformed.reason


@pytest.mark.parametrize("value", ["2*a", "sqrt(a)", "a^2 + 1", "-a/2"])
def test_a_list_indexed_from_one_is_never_renumbered_silently(value):
    with pytest.raises(boundcheck.InputError, match="loses its numbering"):
        verdict("b[1] > 0", let={"b": value})
    assert verdict("norm(b) > 0", let={"b": value}) == "Holds"


def test_a_mistyped_transpose_is_not_an_entrywise_power():
    claim = boundcheck.claim("c", "norm(x^T*x) >= 0", vars={"T": "int", "x": "vector(2)"})
    assert isinstance(claim.default, Malformed)


@pytest.mark.parametrize(
    ("show", "keys", "expected"),
    [
        ("d == 2 or 1/0 > 0", {}, "Holds"),
        ("d == 3 and 1/0 > 0", {}, "Violation"),
        ("1/0 > 0 or d == 2", {}, "NotDefined"),
        ("3 < d < 1/0", {}, "Violation"),
        ("all(x[i] > 0 for i in range(5))", {}, "Violation"),
        ("any(x[i] > 0 for i in range(5))", {}, "Holds"),
        ("all(0 > 1 for i in range(0)) and not any(0 < 1 for i in range(0))", {}, "Holds"),
        ("r > 0", {"assume": ["d != 2", "r > 0"], "let": {"r": "1/(d - 2)"}}, "Outside"),
        ("d > 0", {"let": {"unused": "1/0", "misshapen": "A + x"}}, "Holds"),
        ("f[1] == 1", {"let": {"f[i] for i in range(3)": "1/i"}}, "Holds"),
        ("A >= 0", {}, "NotDefined"),
        ("0 ⪯ A.T*A ≤ 30*I(d)", {}, "Holds"),
        ("x*x.T > 0", {}, "Violation"),
        ("A + A.T >= 0", {}, "Violation"),
        ("(x*x.T)^(1/2) == x*x.T/5", {}, "Holds"),
        ("sum(f(i) for i in range(3)) == 9", {"let": {"f(k)": "sum(k*i for i in range(3))"}}, "Holds"),
        ("f(2, f(3, 1)) == 0", {"let": {"f(d, x)": "d - x"}}, "Holds"),
        ("sum(c for d in range(5)) == 10", {"let": {"c": "d"}}, "Holds"),
    ],
)
def test_statements(show, keys, expected):
    assert verdict(show, **keys) == expected


@pytest.mark.parametrize(
    "name", ["P", "E", "e", "N", "T", "I", "beta", "lambda", "pi", "sum", "inf", "range", "list", "η", "x₁"]
)
def test_a_declared_name_wins_except_where_it_is_called(name):
    show = f"{name} + tr(I(2).T) + sum({name} for k in range(2)) + E(1) + P(0 < 1) == 19"
    assert verdict_at(boundcheck.claim("c", show, vars={name: "real"}), **{name: 5}) == "Holds"
    assert verdict_at(boundcheck.claim("c", show, let={name: "5"})) == "Holds"


def test_a_family_may_call_the_built_in_whose_name_it_takes():
    let = {"norm[k] for k in range(3)": "norm(k*x)"}
    assert verdict("norm[2] == 10", let=let) == "Holds"
    assert all(
        part.op != "system"
        for part in boundcheck.claim("c", "norm[2] > 0", vars=DOMAINS, let=let).default.walk()
    )


@pytest.mark.parametrize("assume", [["n == d"], ["d == n"], ["n > 0 and n == d"], ["m == n", "n == d"]])
def test_sizes_that_are_assumed_equal_fit_together(assume):
    sizes = dict.fromkeys("mnd", "int[1, inf)")
    claim = boundcheck.claim("c", "tr(A) <= 4", vars=sizes | {"A": "matrix(n, d)"}, assume=assume)
    assert verdict_at(claim, m=2, n=2, d=2, A=[[1, 2], [3, 3]]) == "Holds"
    assert verdict_at(claim, m=2, n=2, d=2, A=[[1, 2], [3, 4]]) == "Violation"
    assert verdict_at(claim, m=1, n=1, d=2, A=[[1, 2], [3, 4]]) == "Outside"
    assert verdict_at(claim, m=2, n=2, d=1, A=[[1, 2], [3, 4]]) == "Outside"


@pytest.mark.parametrize("assume", [[], ["n <= d"], ["n == d or n == 1"], ["n == d + 1"]])
def test_sizes_that_may_differ_do_not(assume):
    domains = {"n": "int[1, inf)", "d": "int[1, inf)", "A": "matrix(n, d)"}
    assert isinstance(boundcheck.claim("c", "tr(A) <= 4", vars=domains, assume=assume).default, Malformed)
