"""Words in matrices, alone and in sums, against NumPy."""

import random
from functools import reduce

import numpy as np
import pytest

import boundcheck
from boundcheck.algebra.products import (
    cols,
    flipped,
    joints,
    projection_rank,
    rows,
    same_trace,
    shortened,
    shortened_trace,
    split,
    transposed,
)
from boundcheck.algebra.ratios import Ratio
from boundcheck.algebra.words import Algebra
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term

DOMAINS = {
    "d": "int[1, inf)",
    "n": "int[1, inf)",
    "A": "matrix(d, d)",
    "S": "sym(d)",
    "Q": "orthogonal(d)",
    "R": "projection(d)",
    "X": "matrix(n, d)",
    "u": "unit(d)",
    "v": "vector(n)",
}
VARIABLES = d, n, A, S, Q, R, X, u, v = boundcheck.variables(**DOMAINS)
_normal = np.random.default_rng(0).standard_normal
_rotation = np.linalg.qr(_normal((3, 3))).Q
VALUES = {
    d: 3,
    n: 4,
    A: _normal((3, 3)),
    S: _rotation + _rotation.T,
    Q: _rotation,
    R: np.eye(3) - np.ones((3, 3)) / 3,
    X: _normal((4, 3)),
    u: np.array([[2], [-1], [2]]) / 3,
    v: _normal((4, 1)),
}
OPERATIONS = {
    "transpose": np.transpose,
    "inv": np.linalg.inv,
    "pinv": np.linalg.pinv,
    "rank": np.linalg.matrix_rank,
    "tr": np.trace,
    "I": np.eye,
    "neg": np.negative,
    "add": np.add,
    "sub": np.subtract,
    "mul": lambda a, b: a @ b if np.size(a) > 1 < np.size(b) else a * b,
    "pow": lambda a, k: np.linalg.matrix_power(a, k) if np.ndim(a) else a**k,
}
LETTERS = [A, S, Q, R, X, u, v, Term("inv", [A]), Term("inv", [X.T * X])]
LETTERS += [flipped(letter) for letter in LETTERS]


def value(term):
    if term in VALUES or term.op == "number":
        return VALUES[term] if term in VALUES else int(term.value)
    return OPERATIONS[term.op](*map(value, term.args))


def matrix(word, size=None):
    return reduce(np.matmul, map(value, word)) if word else np.eye(value(size))


def random_words(count, letters=LETTERS):
    rng = random.Random(0)
    for _ in range(count):
        word = [rng.choice(letters)]
        for _ in range(rng.randrange(6)):
            fitting = [letter for letter in letters if rows(letter) == cols(word[-1])]
            word.append(rng.choice([*fitting, flipped(word[-1]), flipped(word[-1])]))
        yield tuple(word)


def loops(count):
    return [word for word in random_words(count) if rows(word[0]) == cols(word[-1])]


def test_a_transposed_word_is_the_transpose():
    for word in random_words(100):
        assert matrix(transposed(word)) == pytest.approx(matrix(word).T)


def test_the_numbers_in_a_word_come_out_of_it():
    for word in random_words(300):
        rest, numbers = split(word, joints(word))
        factor = np.prod([matrix(each).item() for each in numbers])
        assert factor * matrix(rest, rows(word[0])) == pytest.approx(matrix(word))


def test_cancelling_keeps_the_value():
    saved = 0
    for word in random_words(500):
        short = shortened(word, lambda letter: True)
        assert matrix(short, rows(word[0])) == pytest.approx(matrix(word), abs=1e-9), word
        saved += len(word) - len(short)
    assert saved > 100


def test_a_letter_that_must_stay_is_not_cancelled():
    word = (Q.T, Q, A, Term("inv", [A]))
    assert shortened(word, lambda letter: False) == word
    assert shortened(word, lambda letter: True) == ()


def test_rotating_and_cancelling_keep_the_trace():
    for loop in loops(400):
        trace, short = np.trace(matrix(loop)), shortened_trace(loop, lambda letter: True)
        assert (value(short) if isinstance(short, Term) else np.trace(matrix(short))) == pytest.approx(trace)
        for turned in same_trace(loop, transposed(loop)):
            assert np.trace(matrix(turned)) == pytest.approx(trace)


@pytest.mark.parametrize("text", ["R", "I(d) - R", "u*u.T", "X*inv(X.T*X)*X.T", "pinv(X)*X", "X*pinv(X)"])
def test_a_projection_has_its_rank(text):
    term = boundcheck.expression(text, *VARIABLES)
    assert value(term) @ value(term).T == pytest.approx(value(term))
    assert value(projection_rank(term)) == pytest.approx(np.trace(value(term)))


@pytest.mark.parametrize("text", ["S", "I(d) - S", "v*v.T", "X*inv(A)*X.T", "2*R", "X*pinv(A)"])
def test_other_matrices_are_no_projections(text):
    assert projection_rank(boundcheck.expression(text, *VARIABLES)) is None


def test_sums_of_words_keep_their_values_under_true_relations():
    algebra = Algebra(lambda ratio: bool(ratio.constant), Meter())
    forms = {each: algebra.letter(each, symmetric=each in (S, R)) for each in (A, S, Q, R, X, u, v)}
    forms |= {flipped(letter): form.T for letter, form in forms.items()}
    algebra.relate(forms[Q].T @ forms[Q], algebra.identity(d))
    algebra.relate(forms[R] @ forms[R], forms[R])
    for word in random_words(150, list(forms)):
        form, expected = reduce(lambda a, b: a @ b, map(forms.get, word)), matrix(word)
        gram = form.T @ form - algebra.identity(form.cols) * Ratio.of(times=2)
        trace = np.sum(expected**2) - 2 * expected.shape[1]
        assert value(gram.trace().as_term()) == pytest.approx(trace), word
        if expected.size > 1:
            assert value(form.as_term()) == pytest.approx(expected, abs=1e-9), word
