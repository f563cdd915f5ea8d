"""The operators, the bounds and exact forgetting as plain SymPy."""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from boundcheck import InputError, Term, lower, sgd, to_sympy
from boundcheck.studies.sgd.terms.laws import LAWS
from tests.evaluate.trees import seeded

MODEL = sgd.Model(laws=["gaussian"], tasks=2)
ALIGNED = sgd.AlignedModel(laws=["gaussian"], tasks=2)
EVERY_LAW, ANY = sgd.Model(tasks=2), sgd.AnyTask()
OPERATORS = ("cal_M", "cal_M_tilde", "cal_T", "cal_T_tilde", "step", "step_tilde")
TERMS = {
    **{name: getattr(MODEL, name)(2) for name in (*OPERATORS, "Phi", "Phi_hat", "u", "W", "g", "c", "Psi")},
    **{name: getattr(MODEL, name) for name in ("cal_I", "forgetting", "repaired_lower", "repaired_upper")},
    **{name: getattr(ALIGNED, name)(2) for name in ("U", "D1", "D2", "D3", "k_star")},
    **{f"{law} cal_T": sgd.Model(laws=[law], tasks=2).cal_T(1) for law in LAWS},
    **{f"any {name}": getattr(ANY, name) for name in ("cal_M", "cal_T")},
    "Gamma": MODEL.Gamma(1, 2),
    "B": MODEL.B(1, 2),
    "C": MODEL.C(1, 2),
    "aligned Phi": ALIGNED.Phi(2),
    "every law cal_M": EVERY_LAW.cal_M(1),
    "printed_upper": ALIGNED.printed_upper(),
    "printed_lower": ALIGNED.printed_lower(),
}
H1, H2 = [[1, 0], [0, 0.5]], [[1, 0.25], [0.25, 0.5]]
VALUES = {"N": 3, "H": [H1, H2], "omega": [-1, 2], "sigma": Fraction(1, 2)}
eta = to_sympy(MODEL.eta)


def random_point(seed, d, N):
    rng = np.random.default_rng(seed)
    X = rng.integers(-4, 5, (2, 2, d)) / 4
    return {
        "d": d,
        "N": N,
        "n": 2,
        "X": X,
        "H": X.mT @ X,
        "x": X[0],
        "p": [0.25, 0.75],
        "lam": -np.sort(-rng.integers(1, 40, (2, d)) / 8),
        "law": rng.integers(len(LAWS), size=2),
        "eta": rng.uniform(0.02, 0.3),
        "sigma": rng.uniform(0, 2),
        "omega": rng.integers(-3, 4, d),
    }


def assert_close(value, term, point):
    expected = lower(term)(**point)
    assert np.reshape(value, np.shape(expected)) == pytest.approx(expected, rel=1e-8, abs=1e-10)


@cache
def lambdified(term, d, N):
    """With every entry of every array left as a symbol."""
    free = [variable for variable in term.free if variable.name not in ("d", "N", "n")]
    entries = [np.ravel(np.array(to_sympy(variable, d=d, n=2)).astype(object)) for variable in free]
    symbols = list(dict.fromkeys(symbol for each in entries for symbol in each))
    function = sympy.lambdify(symbols, to_sympy(term, d=d, N=N, n=2), "numpy", docstring_limit=0)

    def at(point):
        values = {}
        for variable, each in zip(free, entries, strict=True):
            values.update(zip(each, np.ravel(point[variable.name]), strict=True))
        return function(*map(values.get, symbols))

    return at


@pytest.mark.parametrize("name", [*OPERATORS, "Gamma", "Phi", "Phi_hat", "aligned Phi", "any cal_T"])
@seeded(8)
@given(st.integers(0, 10**6), st.integers(1, 2))
def test_lambdify_agrees_with_lower_on_symbols(name, seed, d):
    point = random_point(seed, d, 1)
    assert_close(lambdified(TERMS[name], d, 1)(point), TERMS[name], point)


def agrees_in_eta(term, point):
    fixed = {name: value for name, value in point.items() if name != "eta"}
    function = sympy.lambdify(eta, to_sympy(term, **fixed), "numpy", docstring_limit=0)
    assert_close(function(point["eta"]), term, point)


@pytest.mark.parametrize("name", TERMS)
def test_lambdify_agrees_with_lower_in_eta(name):
    agrees_in_eta(TERMS[name], random_point(len(name), 2, 2))


@pytest.mark.acceptance
@pytest.mark.parametrize("name", TERMS)
@seeded(10)
@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 3))
def test_lambdify_agrees_with_lower_at_any_size(name, seed, d, N):
    agrees_in_eta(TERMS[name], random_point(seed, d, N))


def test_forgetting_is_a_polynomial_in_eta():
    F = to_sympy(MODEL.forgetting, **VALUES)
    assert not any(isinstance(part, Term) for part in sympy.preorder_traversal(F))
    assert sympy.degree(sympy.expand(F), eta) == 12
    assert F.subs(eta, sympy.Rational(1, 10)) == lower(MODEL.forgetting, "exact")(eta=0.1, **VALUES)
    # By hand: F(0) = ωᵀH̄ω/2, and F'(0) = −N ωᵀH̄(H₁ + H₂)ω.
    assert F.subs(eta, 0) == sympy.Rational(5, 4)
    assert sympy.diff(F, eta).subs(eta, 0) == -sympy.Rational(255, 32)


def test_a_bound_has_a_series():
    bound = to_sympy(MODEL.repaired_lower, **VALUES | {"N": 1})
    assert sympy.series(bound, eta, 0, 2).removeO() == sympy.Rational(5, 4) - eta * 85 / 32


def test_a_bound_with_a_root_in_it_has_a_derivative():
    values = {"N": 2, "H": [H1, H2], "omega": [-1, 2]}
    slope = sympy.diff(to_sympy(MODEL.repaired_upper, **values), eta)
    below, above = lower(MODEL.repaired_upper)(eta=[0.1 - 1e-6, 0.1 + 1e-6], sigma=1, **values)
    assert slope.subs({eta: 0.1, to_sympy(MODEL.sigma): 1}).n() == pytest.approx((above - below) / 2e-6)


def test_the_eigenvalues_of_an_operator():
    h = sympy.Symbol("h", positive=True)
    # By hand, at H = hI: 2h − 4ηh² on I itself, and 2h − 2ηh² on what has no trace.
    eigenvalues = to_sympy(MODEL.cal_T(1), H=[h * sympy.eye(2)] * 2).eigenvals(multiple=True)
    assert Counter(map(sympy.expand, eigenvalues)) == {2 * h - 4 * eta * h**2: 1, 2 * h - 2 * eta * h**2: 3}


def test_equal_eigenvalues_cross_the_cutoff_together():
    agrees_in_eta(ALIGNED.D1(1), {"N": 2, "lam": [[3, 3], [2, 1]], "eta": 0.2})


def test_a_bound_keeps_its_coefficients_in_the_range_of_floats():
    agrees_in_eta(MODEL.repaired_upper, random_point(0, 3, 3))


def test_a_high_power_keeps_its_form_and_so_its_accuracy():
    values = {"N": 200, "lam": [[1, 0.5], [2, 0.25]], "eta": 0.4}
    agrees_in_eta(ALIGNED.Phi(2), values)


def test_free_sizes_give_matrix_symbols():
    assert sympy.latex(to_sympy(MODEL.Gamma(1, 1))) == r"\left(- \eta H_{1} + \mathbb{I}\right)^{2 N}"


@pytest.mark.parametrize(
    ("term", "values", "size"),
    [
        (MODEL.cal_T(1), {}, "d"),
        (MODEL.forgetting, {"H": [H1, H2]}, "N"),
        (sgd.Model(laws=["gaussian"]).Gamma(1, sgd.Model().M), {"d": 2, "N": 1}, "M"),
    ],
)
def test_an_error_says_which_size_to_fix(term, values, size):
    with pytest.raises(InputError, match=f"^fix {size}, "):
        to_sympy(term, **values)


def test_what_is_too_large_is_refused():
    with pytest.raises(ArithmeticError, match="more than"):
        to_sympy(MODEL.forgetting, d=3, N=9)
