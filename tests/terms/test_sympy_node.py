"""A SymPy function that is given a term is right, or raises and points to `to_sympy`."""

import copy
import inspect
import warnings
from functools import partial

import pytest
import sympy

import boundcheck
from boundcheck import Term, to_sympy
from boundcheck.functions import Sum

x, y, n = boundcheck.variables(x="real", y="real", n="int[1, inf)")
TERM = x**2 - y
X, PLAIN = to_sympy(x), to_sympy(TERM)
# They act on the session or the screen, or never look at their argument as mathematics.
NOT_MATHEMATICS = {
    *("test", "doctest", "init_session", "init_printing", "interactive_traversal", "var", "seterr"),
    *("preview", "plot", "plot_implicit", "plot_parametric", "textplot", "pager_print", "print_gtk"),
    *("pprint_use_unicode", "pprint_try_use_unicode", "SympifyError", "cartes", "filldedent"),
    *("EX", "IndexedBase", "polarify"),
}
PRINTERS = {"latex", "multiline_latex", "pretty", "sstr", "sstrrepr", "dotprint"}
# They check the class of an argument, and refuse in their own words.
OWN_MESSAGE = {"AccumBounds", "collect", "maximum", "minimum", "real_root", "maple_code", "tensorproduct"}
CALLS = [
    lambda f, term, symbol: f(term),
    lambda f, term, symbol: f(term, symbol),
    lambda f, term, symbol: f(term, X),
    lambda f, term, symbol: f(X, term),
    lambda f, term, symbol: f(term, X, 0),
    lambda f, term, symbol: f(term, (X, 1, 3)),
    lambda f, term, symbol: f([term], [X]),
]


def plain(value):
    """With what is a polynomial expanded, whether it is a term or not, so that results can be compared."""
    if isinstance(value, Term):
        return sympy.expand(to_sympy(value))
    if isinstance(value, dict):
        return plain(list(value.items()))
    if isinstance(value, list | tuple | sympy.MatrixBase):
        return [plain(part) for part in value]
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    if isinstance(value, sympy.Add | sympy.Mul | sympy.Pow):
        return sympy.expand(value)
    if isinstance(value, sympy.Basic) and value.args:
        return type(value), sorted(map(plain, value.args), key=str)
    is_opaque = inspect.isgenerator(value) or type(value).__eq__ is object.__eq__
    return type(value) if is_opaque else value


def test_sympys_public_functions_are_right_or_raise():
    wrong, unhelpful, refused = [], [], 0
    for name in sorted(set(sympy.__all__) - NOT_MATHEMATICS - PRINTERS):
        function = getattr(sympy, name)
        if not callable(function) or isinstance(function, sympy.Basic):
            continue
        for position, call in enumerate(CALLS):
            found, error = outcome(partial(call, function, TERM, x))
            if error is not None and "to_sympy" in str(error):
                refused += 1
                continue
            expected, also_fails = outcome(partial(call, function, PLAIN, X))
            if also_fails is not None:
                continue
            if error is not None:
                if name not in OWN_MESSAGE and "Cannot assign" not in str(error):
                    unhelpful.append((name, position, error))
            elif plain(found) != plain(expected):
                wrong.append((name, position, found))
    assert (wrong, unhelpful) == ([], [])
    assert refused > 1000


def outcome(call):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return call(), None
        except Exception as error:
            return None, error


@pytest.mark.parametrize(
    "call",
    [
        "diff(TERM, x)",
        "TERM.diff(X)",
        "summation(TERM, (X, 1, 3))",
        "solve(TERM, x)",
        "integrate(TERM, X)",
        "limit(TERM, X, 0)",
        "series(TERM, X)",
        "limit(X**2, x, 0)",
        "fps(exp(X), x)",
        "series(exp(X), x)",
        "limit_seq(1 / X, x)",
        "exp(X).is_constant(x)",
        "simplify(x / x)",
        "expand(TERM)",
        "lambdify([x, y], TERM)",
        "sqrt(x) ** 2",
        "exp(log(x))",
        "Matrix([TERM]).diff(X)",
        "Matrix([[x, 1], [1, x]]).eigenvals()",
        "diff(exp(x, evaluate=False), X)",
        "solve(Rational(1, 2) <= x, X)",
        "float(TERM)",
    ],
)
def test_what_would_take_a_term_for_a_constant_raises(call):
    with pytest.raises(TypeError, match="to_sympy"):
        eval(call, vars(sympy) | {"TERM": TERM, "x": x, "y": y, "X": X})


def test_sympy_holds_and_prints_a_term():
    assert isinstance(TERM, sympy.Expr)
    assert sympy.sympify(TERM) is copy.deepcopy(TERM) is TERM.func(*TERM.args) is TERM
    assert TERM.free_symbols == {x, y}
    assert sympy.latex(TERM) == "x^{2} - y"
    assert "x^{2} - y" in TERM._repr_latex_()
    assert "x^{2} - y" in sympy.latex(sympy.Matrix([TERM, x]))
    assert sympy.pretty(TERM) == sympy.sstr(TERM) == "x^2 - y"


def test_a_sympy_number_may_stand_on_the_left():
    assert str(sympy.sqrt(2) * x + sympy.Integer(2) ** x) == "sqrt(2)*x + 2^x"
    holds = boundcheck.lower(sympy.Rational(1, 3) <= x, "exact")
    assert (holds(x=1), holds(x=0)) == (True, False)


@pytest.mark.parametrize("key", [n, "n", sympy.Symbol("n"), to_sympy(n)])
@pytest.mark.parametrize("method", ["subs", "xreplace"])
def test_a_variable_is_replaced_by_any_of_its_names(method, key):
    assert boundcheck.lower(getattr(Sum(lambda k: k, 1, n), method)({key: 4}), "exact")() == 10


def test_xreplace_captures_no_index():
    inner = Sum(lambda k: k * x, 1, 2)
    assert boundcheck.lower(Sum(lambda k: inner.xreplace({x: k}), 1, 3), "exact")() == 3 * 6
    assert inner.xreplace({inner.bound[0]: 5}) is inner


def test_a_list_of_pairs_is_substituted_in_turn_as_in_sympy():
    pairs = [(x, y), (y, 2)]
    assert str(TERM.subs(pairs)) == "2^2 - 2"
    assert str(TERM.subs(pairs, simultaneous=True)) == str(TERM.subs(dict(pairs))) == "y^2 - 2"
