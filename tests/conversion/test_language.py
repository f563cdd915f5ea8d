"""`to_sympy` keeps the meaning of the whole language."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import boundcheck
from boundcheck import InputError, from_sympy, lower, to_sympy
from tests.evaluate.trees import VARIABLES, batches, expressions, plain_value, seeded

KNOWN = (*VARIABLES, *boundcheck.variables(VARIABLES[0], S="psd(d)", g="normal(d)", z="normal()"))
n, x, y = (to_sympy(variable) for variable in VARIABLES[1:4])


def term(text):
    return boundcheck.expression(text, *KNOWN)


def exactly(value):
    if isinstance(value, sympy.MatrixBase):
        return [[exactly(entry) for entry in row] for row in value.tolist()]
    return Fraction(value.p, value.q) if value.is_Rational else bool(value) if value.is_Boolean else value


def agrees_with_python(tree, point, free):
    try:
        expected = plain_value(tree[1], point)
    except (ZeroDivisionError, IndexError, ValueError):
        if not free:
            with pytest.raises(ArithmeticError):
                to_sympy(term(tree[0]), **point)
        return
    try:
        value = to_sympy(term(tree[0]), **{name: point[name] for name in point if name not in free})
    except InputError as error:
        assert any(f"{name}=..." in str(error) for name in free)  # noqa: PT017
        return
    at = {symbol: sympy.Rational(point[symbol.name]) for symbol in (n, x, y)}
    assert exactly(written_out(value, at)) == expected


def written_out(value, at):
    """From the outside in, since SymPy's own `subs` evaluates the branches that a guard skips."""
    if isinstance(value, sympy.MatrixBase):
        return value.applyfunc(lambda entry: written_out(entry, at))
    if isinstance(value, sympy.Piecewise):
        return next(written_out(then, at) for then, guard in value.args if written_out(guard, at))
    if isinstance(value, sympy.Sum | sympy.Product):
        *inner, (index, *ends) = value.limits
        first, last = (written_out(end, at) for end in ends)
        assert first <= last + 1  # or SymPy would negate it
        body = value.func(value.function, *inner) if inner else value.function
        parts = [written_out(body, at | {index: sympy.Integer(k)}) for k in range(first, last + 1)]
        return (sympy.Add if isinstance(value, sympy.Sum) else sympy.Mul)(*parts)
    return value.func(*(written_out(part, at) for part in value.args)) if value.args else at.get(value, value)


FREE = st.sampled_from([(), ("x", "y"), ("n",), ("n", "x")])
TREES = st.sampled_from("SVMT").flatmap(expressions)


@seeded(100)
@given(TREES, batches(), st.integers(0, 3), FREE)
def test_random_expressions_agree_with_plain_python(tree, points, which, free):
    agrees_with_python(tree, points[which], free)


@pytest.mark.acceptance
@seeded(3000)
@given(TREES, batches(), st.integers(0, 3), FREE)
def test_many_random_expressions_agree_with_plain_python(tree, points, which, free):
    agrees_with_python(tree, points[which], free)


MATRICES = [[[2, 1], [1, 3]], [[2, 0], [0, 2]], [[2, 1, 0], [1, 3, 1], [0, 1, 5]]]
SPECTRAL = ["eigmin(S)", "eigmax(S)", "opnorm(S - 4*I(d))", "inv(S)", "S >= 2*I(d)", "S > I(d)", "det(S)"]
FUNCTIONS = ["sqrtm(S)", "expm(S)", "logm(S)", "S^(1/3)"]


@pytest.mark.parametrize("text", SPECTRAL + FUNCTIONS)
def test_functions_of_a_matrix_of_symbols(text):
    for size in (2, 3) if text in SPECTRAL[:2] else (2,):
        matrix = to_sympy(term("S"), d=size)
        symbols = list(dict.fromkeys(matrix))
        function = sympy.lambdify(symbols, to_sympy(term(text), d=size), "numpy")
        for S in [each for each in MATRICES if len(each) == size] + [3 * np.eye(size)]:
            values = dict(zip(matrix, np.ravel(S).astype(float), strict=True))
            with np.errstate(all="ignore"):  # NumPy computes both branches
                assert function(*map(values.get, symbols)) == pytest.approx(lower(term(text))(S=S))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("eigmax(S)", {"S": [[2, 1, 0, 1], [1, 3, 1, 0], [0, 1, 5, 1], [1, 0, 1, 7]]}),
        ("eigmin(S)", {"S": MATRICES[2]}),
        ("sqrtm(S)", {"S": [[2, 1, 0], [1, 2, 0], [0, 0, 3]]}),
        ("expm(A)", {"A": [[0, 1], [-2, 0]]}),
        ("opnorm(A) + rank(A)", {"A": [[1, 2], [3, 6]]}),
        ("pinv(A)", {"A": [[1, 2], [3, 6]]}),
    ],
)
def test_functions_of_a_matrix_of_numbers(text, values):
    value = sympy.lambdify([], to_sympy(term(text), **values))()
    assert value == pytest.approx(lower(term(text))(**values))


def test_a_rank_is_not_taken_for_full():
    assert to_sympy(term("rank(diag([x, 1]))")).subs(x, 0) == 1
    with pytest.raises(InputError, match="fix A"):
        to_sympy(term("rank(A)"), d=2)


def test_a_reversed_range_stays_empty():
    assert to_sympy(term("sum(i for i in range(5, n))")).subs(n, 2).doit() == 0
    assert to_sympy(term("prod(i for i in range(5, n))")).subs(n, 2).doit() == 1


def test_an_index_is_kept_apart_from_a_symbol_in_a_value():
    i = sympy.Symbol("i", integer=True, nonnegative=True)
    assert to_sympy(term("sum(x*i for i in range(n))"), x=i).subs(n, 3).doit() == 3 * i


def test_free_sizes_agree_with_numpy():
    expression = term("u.T*inv(A)*v + tr(A^2*B.T) + det(A) + norm(u)^2 + inner(A, B) + (A*u)[1]")
    symbols = [to_sympy(term(name)) for name in "duvAB"]
    point = {"u": [1, 2], "v": [3, -1], "A": [[1, 2], [0, 3]], "B": [[2, 5], [1, 1]]}
    arrays = [np.reshape(value, (2, -1)).astype(float) for value in point.values()]
    modules = [{"Trace": np.trace, "Determinant": np.linalg.det}, "numpy"]
    value = sympy.lambdify(symbols, to_sympy(expression), modules)(2, *arrays)
    assert value == pytest.approx(lower(expression)(**point))


def test_symbols_carry_their_domains():
    a, b, c, S = boundcheck.variables(a="real(0, 1)", b="int[0, 5]", c="real[-2, -a]", S="pd(2)")
    assert to_sympy(a) == sympy.Symbol("a", positive=True)
    assert to_sympy(b) == sympy.Symbol("b", integer=True, nonnegative=True)
    assert to_sympy(c) == sympy.Symbol("c", negative=True)
    matrix = to_sympy(S)
    assert (matrix.T, matrix[0, 0].is_positive, matrix[0, 1].is_positive) == (matrix, True, None)


def test_an_entry_is_kept_apart_from_a_variable_of_its_name():
    w, w_0 = boundcheck.variables(w="vector(1)", w_0="real")
    assert len(to_sympy(w[0] - w_0).free_symbols) == 2


def test_a_recurrence_is_written_out():
    let = {"w[0]": "x", "w[t + 1] for t in range(T)": "w[t] - y*w[t]"}
    claim = boundcheck.claim("c", "w[T] <= 1", vars={"x": "real", "y": "real", "T": "int[0, inf)"}, let=let)
    last = claim.readings["as written"].conclusion.args[0]
    assert to_sympy(last, T=20) == sympy.expand(x * (1 - y) ** 20)
    assert to_sympy(last, T=1200, x=1, y=2) == 1
    with pytest.raises(InputError, match="fix T"):
        to_sympy(last)


def test_a_mean_converts_where_it_has_an_exact_form():
    assert to_sympy(term("E(exp(x*z))")) == sympy.exp(x**2 / 2)
    assert to_sympy(term("E(norm(A*g)^2)"), A=[[1, 2], [3, 4]]) == 30
    with pytest.raises(InputError, match="no form for P"):
        to_sympy(term("P(z > x)"))


def test_a_mean_has_no_value_where_it_diverges():
    k, c = boundcheck.variables(k="int[1, inf)", c="chi2(k)")
    mean = to_sympy(boundcheck.expression("E(1/c)", c))
    assert [mean.subs(to_sympy(k), freedom) for freedom in (1, 4)] == [sympy.nan, sympy.S.Half]


def test_values_are_exact():
    assert to_sympy(term("x + y"), x=0.1, y="1/3") == sympy.Rational(13, 30)
    assert to_sympy(term("x"), x=sympy.Float(0.1) * y) == y / 10


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"A": [[1, 2]]}, "must have the shape"),
        ({"A": [[1]], "d": 2}, "must have the shape"),
        ({"A": [[1, 2], [3]]}, "must be a d × d matrix"),
        ({"x": "print(1)"}, "not a real number"),
        ({"x": float("nan")}, "not a real number"),
        ({"x": sympy.I}, "not a real number"),
    ],
)
def test_a_bad_value_is_named(values, message):
    with pytest.raises(InputError, match=message):
        to_sympy(term("x*A"), **values)


@pytest.mark.parametrize(
    "text", ["x^2/(1 + y^2) >= exp(-x)", "sum(x^i for i in range(1, n))", "max(x, y) % 2"]
)
def test_a_round_trip_keeps_the_value(text):
    back = from_sympy(to_sympy(term(text)))
    for point in ({"x": 0.5, "y": -2, "n": 4}, {"x": 3, "y": 1, "n": -2}):
        assert lower(back)(**point) == pytest.approx(lower(term(text))(**point))


def test_two_variables_of_one_name_do_not_cancel():
    (first,), (second,) = boundcheck.variables(x="real[0, 1]"), boundcheck.variables(x="real[0, 2]")
    with pytest.raises(InputError, match="both named 'x'"):
        to_sympy(first - second)
