"""Functions that leave the rationals, against SciPy, at the matrices that trouble eigenvalue routines."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg

import boundcheck
from boundcheck.certify.examination import frame_at
from boundcheck.claims.points import as_point
from boundcheck.evaluate.multiprecision import Multiprecision
from boundcheck.support.signals import Indeterminate, Undefined
from tests.evaluate.trees import seeded

d, G, x = boundcheck.variables(d="int[1, inf)", G="matrix(d, d)", x="real")


def spectral(matrix, function):
    values, vectors = linalg.eigh(matrix)
    return vectors * function(np.where(abs(values) < 1e-12, 0, values)) @ vectors.T


def shifted(g):
    return g.T @ g + np.eye(len(g))


ON_MATRICES = {
    "sqrtm(G.T*G)": lambda g: spectral(g.T @ g, np.sqrt),
    "(G.T*G)^(2/3)": lambda g: spectral(g.T @ g, lambda v: v ** (2 / 3)),
    "sqrtm(pi*(G.T*G + I(d)))": lambda g: spectral(np.pi * shifted(g), np.sqrt),
    "logm(sqrtm(G.T*G + I(d)))": lambda g: spectral(shifted(g), np.log) / 2,
    "(G.T*G + I(d))^-pi": lambda g: spectral(shifted(g), lambda v: v**-np.pi),
    "inv(e*(G.T*G + I(d)))": lambda g: linalg.inv(np.e * shifted(g)),
    "expm(G)": linalg.expm,
    "pinv(G)": lambda g: linalg.pinv(g, atol=1e-9),
    "rank(G)": np.linalg.matrix_rank,
    "det(G)": linalg.det,
    "opnorm(G) + opnorm(pi*G)": lambda g: (1 + np.pi) * linalg.norm(g, 2),
    "eigmin(G + G.T)": lambda g: linalg.eigvalsh(g + g.T)[0],
    "eigmax(pi*(G + G.T))": lambda g: np.pi * linalg.eigvalsh(g + g.T)[-1],
    "eigmax(G.T*G*(G*G.T + I(d)))": lambda g: linalg.eigvals(g.T @ g @ shifted(g.T)).real.max(),
}
ON_NUMBERS = {
    "exp(x) - sin(x)*cos(x) + tanh(x)": lambda x: np.exp(x) - np.sin(x) * np.cos(x) + np.tanh(x),
    "log(1 + x^2) + sqrt(abs(x))": lambda x: np.log(1 + x**2) + np.sqrt(abs(x)),
    "abs(x)^pi + 2^x": lambda x: abs(x) ** np.pi + 2**x,
    "floor(pi*x) + ceil(e*x) + x % pi": lambda x: np.floor(np.pi * x) + np.ceil(np.e * x) + x % np.pi,
    "max(sqrt(2), x) - min(x, pi, 1)": lambda x: max(np.sqrt(2), x) - min(x, 1),
}


def assert_all_agree(text, expected, **point):
    term, numbers = boundcheck.expression(text, d, G, x), Multiprecision(200)
    with numbers.active():
        precise = frame_at(numbers, as_point(point, term.free))(term)
    for value in (boundcheck.lower(term)(**point), boundcheck.lower(term, "ball")(**point), precise):
        assert list(map(float, np.ravel(value))) == pytest.approx(np.ravel(expected), abs=1e-7), text


@st.composite
def matrices(draw):
    """Often singular, or with repeated eigenvalues."""
    size = draw(st.integers(1, 3))
    row = st.lists(st.sampled_from([0, 0, 1, -1, 2]), min_size=size, max_size=size)
    return draw(st.lists(row, min_size=size, max_size=size))


@seeded(15)
@given(matrices())
def test_matrix_functions(rows):
    for text, function in ON_MATRICES.items():
        assert_all_agree(text, function(np.array(rows, dtype=float)), d=len(rows), G=rows)


@pytest.mark.parametrize("value", [Fraction(0), Fraction(1), Fraction(-7, 3), Fraction(9, 4)])
def test_functions_of_a_number(value):
    for text, function in ON_NUMBERS.items():
        assert_all_agree(text, function(float(value)), x=value)


@pytest.mark.parametrize("rows", [[[0, 1], [0, 1]], [[0, 0], [0, 0]], [[1, 2, 3], [2, 4, 6], [0, 0, 0]]])
def test_mpmath_copes_with_singular_matrices(rows):
    assert_all_agree("det(G)", 0, d=len(rows), G=rows)
    numbers = Multiprecision(200)
    with numbers.active(), pytest.raises(Undefined):
        frame_at(numbers, as_point({"d": len(rows), "G": rows}, [d, G]))(G**-1)


@pytest.mark.parametrize("column", [[1, 3], [2, 3], [3, 5], [5, 7], [1, 2, 3]])
def test_rounding_never_makes_a_singular_psd_matrix_look_indefinite(column):
    root = boundcheck.lower(boundcheck.expression("sqrtm(sqrt(2)*G)", d, G), "ball")
    with pytest.raises(Indeterminate):
        root(G=np.outer(column, column).tolist())


def test_powers_of_a_ball_around_zero():
    assert boundcheck.lower(x**2, "ball")(x=arb(0, 1)) < 2
    with pytest.raises(Indeterminate):
        boundcheck.lower(1 / x, "ball")(x=arb(0, 1))


def test_floats_do_not_overflow_like_integers():
    (k,) = boundcheck.variables(k="int")
    assert boundcheck.lower(k**20 + 2**k)(k=np.array([70])) == pytest.approx([70**20 + 2**70])


def test_one_bad_matrix_leaves_the_rest_of_its_batch_alone():
    batch = np.array([[[4, 0], [0, 9]], [[1, 5], [0, 1]], [[0, 0], [0, 0]], [[np.nan, 0], [0, 1]]])
    values = boundcheck.lower(boundcheck.expression("tr(inv(sqrtm(G)))", d, G))(G=batch)
    assert values == pytest.approx([5 / 6, np.nan, np.nan, np.nan], nan_ok=True)
