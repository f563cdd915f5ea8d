"""Plain SymPy keeps its meaning as a term, or is refused."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Dummy, Float, IndexedBase, MatrixSymbol, Product, Rational, Sum, Symbol, exp, log, sqrt
from sympy.core.assumptions import _assume_defined

from boundcheck import InputError, check, claim, from_sympy, lower, to_sympy, variables

x, y, j, k = sympy.symbols("x y j k")
m, n = sympy.symbols("m n", integer=True)
p, d = Symbol("p", positive=True), Symbol("d", integer=True, positive=True)
A, u = MatrixSymbol("A", d, d), MatrixSymbol("u", d, 1)
twin = Dummy("m")
SAMPLES = [-2, -1, Rational(-1, 2), 0, Rational(1, 2), 1, 2, 3, 4, sqrt(2), -sympy.pi]


def verdict(*parts, **keys):
    return check(claim("c", *parts, **keys), effort=0.05, timeout=600).verdict


def test_a_positive_symbol_is_positive():
    assert verdict(p**3 + 1 >= p) in ("proved", "tested")
    assert verdict(x**3 + 1 >= x) == "refuted"


def test_a_claim_gives_sympys_symbols_their_domains():
    assert verdict(x**2 >= x, vars={"x": "real[1, inf)"}) == "proved"
    assert verdict(x**2 >= x, assume=[x >= Rational(1, 2)]) == "refuted"


@pytest.mark.parametrize("truth", [True, False])
@pytest.mark.parametrize("fact", sorted(_assume_defined))
def test_each_assumption_is_honoured_or_refused(fact, truth):
    for also in ({}, {"real": True}, {"integer": True}):
        try:
            symbol = Symbol("s", **also | {fact: truth})
        except sympy.core.facts.InconsistentAssumptions:
            continue
        try:
            domain = from_sympy(symbol).args[0]
        except InputError:
            continue
        low, high = map(to_sympy, domain.args)
        interval = sympy.Interval(low, high, domain.data[0] == "(", domain.data[1] == ")")
        for value in map(sympy.S, SAMPLES):
            is_member = value in interval and (domain.op == "real" or value.is_integer)
            meets = all(getattr(value, f"is_{f}") == t for f, t in symbol.assumptions0.items())
            assert is_member == meets, (symbol.assumptions0, domain, value)


@pytest.mark.parametrize(
    ("assumptions", "domain"),
    [
        ({"positive": True}, "real(0, inf)"),
        ({"nonpositive": True}, "real(-inf, 0]"),
        ({"negative": True, "integer": True}, "int(-inf, -1]"),
        ({"nonnegative": True, "integer": True}, "int[0, inf)"),
        ({"real": True}, "real"),
    ],
)
def test_signs_become_domains(assumptions, domain):
    assert from_sympy(Symbol("s", **assumptions)) is variables(s=domain)[0]


def test_a_domain_may_narrow_a_symbols_assumptions():
    term = from_sympy(Symbol("z", nonzero=True) + p, vars={"z": "real[1, 2]", "p": "real(0, 1/z]"})
    assert {str(variable.args[0]) for variable in term.free} == {"real[1, 2]", "real(0, 1/z]"}


@pytest.mark.parametrize(
    ("expression", "domains", "message"),
    [
        (Symbol("z", nonzero=True), {}, "z != 0"),
        (Symbol("z", even=True), {}, "z % 2 == 0"),
        (Symbol("z", complex=True), {}, "may not be a real number"),
        (Symbol("z", commutative=False), {"z": "real"}, "commutative=False"),
        (p, {"p": "real[0, 1]"}, "positive=True"),
        (n, {"n": "real"}, "integer=True"),
        (IndexedBase("a", positive=True)[n], {"a": "list(real, 3)"}, "positive=True"),
        (IndexedBase("a")[n], {}, "give a a domain"),
        (Dummy("x") <= Dummy("x"), {}, "Dummy"),
        (x <= Symbol("x", real=True), {}, "both named 'x'"),
        (x, {"x": "vector(2)"}, "a Symbol is a number"),
        (A, {"d": "int[1, 5]", "A": "vector(d)"}, "declared as something else"),
        (sqrt(x) ** 2 >= x, {}, "simplifies as it builds"),
        (exp(log(x)) + 1 > x, {}, "simplifies as it builds"),
        (sqrt(n) ** 2 >= n, {}, "already reduced"),
        (Sum(1 / k**2, (k, 1, sympy.oo)), {}, "not finite"),
        (Sum(k, (k, 1, x)), {}, "x must be an integer"),
        (sympy.factorial(p), {}, "p must be an integer"),
        (sympy.Piecewise((1, x > 0)), {}, "last condition"),
        (sympy.I * x, {}, "no such number"),
        (sympy.Function("f")(x), {}, "has no f"),
        (exp(u * u.T), {}, "exp needs a number"),
        (Float("1e-100000"), {}, "at most 1,000"),
        ("x + 1", {}, "expected a SymPy expression"),
        (x, {"x": 3}, "vars.x"),
    ],
)
def test_what_cannot_keep_its_meaning_is_refused(expression, domains, message):
    with pytest.raises(InputError, match=message):
        from_sympy(expression, vars=domains)


def test_symbols_of_one_name_stay_apart_across_a_claim():
    with pytest.raises(InputError, match="claim 'c': show: two different SymPy symbols"):
        claim("c", x >= 1, assume=[Symbol("x", real=True) >= 1])


@pytest.mark.parametrize(
    ("number", "value"),
    [
        (Float(0.1), "0.1"),
        (Float(0.1 + 0.2), "0.30000000000000004"),
        (Float("0.1", 50), "0.1"),
        (Float("1.00000000000000000000000000001", 40), "1.00000000000000000000000000001"),
        (Float("-2.5e-400"), "-2.5e-400"),
        (Float("0.7", 2), "0.7"),
        (Float(0), "0"),
    ],
)
def test_a_float_is_the_decimal_that_it_shows(number, value):
    assert from_sympy(number).value == Fraction(value)


@pytest.mark.parametrize(
    "expression",
    [
        Sum(k**2 + m, (k, m, n)),
        Product(k**2 + 1, (k, m, n)),
        Sum(j * k + 1, (j, k, m), (k, 1, n)),
        Sum(Sum(k, (k, 0, k)), (k, 0, n)),
        Sum(m, (m, 1, m)) + Sum(m * twin, (twin, 0, n)),
        sympy.binomial(n, m),
        sympy.Mod(n, m + Rational(1, 2)) + sympy.floor(n / 2) - sympy.ceiling(m / 3),
        (-2) ** n * m**2 - n / (m - Rational(1, 2)) ** 3 - Rational(2, 3) * m,
        sympy.sign(n) + sympy.Heaviside(m) + sympy.Max(m, n, 1) * abs(n),
        sympy.Piecewise((n, (n > 0) | (m < n)), (m, sympy.Ne(m, 2)), (7, True)),
        sympy.tan(n) + sympy.sinh(m) * sympy.cosh(n) + log(m**2 + 1, 3, evaluate=False) + sympy.E / sympy.pi,
    ],
    ids=str,
)
def test_values_agree_with_sympys(expression):
    function = lower(from_sympy(expression))
    for first, second in itertools.product((-3, -1, 0, 2), repeat=2):
        expected = literally(expression, {m: first, n: second})
        assert function(m=first, n=second) == pytest.approx(float(expected))


def literally(expression, point):
    """SymPy's value. Its `subs` captures indices, so loops are written out by its documented convention."""
    if not isinstance(expression, Sum | Product):
        if not expression.has(Sum, Product):
            return expression.subs(point)
        return expression.func(*(literally(part, point) for part in expression.args))
    *inner, (index, first, last) = expression.limits
    body = expression.func(expression.function, *inner) if inner else expression.function
    first, last = first.subs(point), last.subs(point)
    values = [literally(body, point | {index: at}) for at in range(*sorted([first, last + 1]))]
    sign = 1 if first <= last + 1 else -1
    return sign * sympy.Add(*values) if isinstance(expression, Sum) else sympy.Mul(*values) ** sign


def test_a_range_that_cannot_be_reversed_is_one_loop():
    term = from_sympy(Sum(sympy.binomial(k, j), (j, 0, k), (k, 1, d)))
    assert str(term) == "sum(sum(binomial(k, j) for j in range(k + 1)) for k in range(1, d + 1))"


def test_a_guard_goes_before_what_it_guards():
    guarded = from_sympy(sympy.Or(x**4 + x**2 + x**6 <= 0, 1 / x > 0))
    assert lower(guarded, "exact")(x=0) is True


def test_matrices_and_lists():
    a = IndexedBase("a")
    expression = sympy.Trace(A.T * A**2 - 2 * A.I) + (u.T * A * u)[0, 0] + Sum(a[k], (k, 1, d)) + A.det()
    term = from_sympy(expression, vars={"d": "int[1, inf)", "A": "pd(d)", "a": "list(real, range(1, d + 1))"})
    M, v = np.array([[2.0, 1], [1, 3]]), np.array([1.0, -2])
    expected = np.trace(M.T @ M @ M - 2 * np.linalg.inv(M)) + v @ M @ v + 12 + 5
    assert lower(term)(A=M, u=v, a=[5, 7]) == pytest.approx(expected)
    assert lower(sympy.Matrix([[x, 1], [2, y]]))(x=3, y=4).tolist() == [[3, 1], [2, 4]]


def test_symbols_of_one_name_stay_apart_across_operators():
    (t,), real = variables(t="real"), Symbol("y", real=True)
    for merging in (lambda: t + y - real, lambda: t + real - y, lambda: t + Dummy("y") - Dummy("y")):
        with pytest.raises(InputError):
            merging()
    with pytest.raises(InputError, match="both named 'y'"):
        claim("c", t + real - Symbol("y", positive=True) <= t)
    assert check(claim("c", t + real <= t)).verdict == "refuted"


def test_a_negative_subscript_of_a_matrix_counts_from_the_end():
    assert lower(from_sympy(MatrixSymbol("B", 2, 3)[-1, -3]), "exact")(B=[[1, 2, 3], [4, 5, 6]]) == 4
