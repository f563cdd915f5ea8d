"""Every lemma is a claim that withstands the search."""

import random
from fractions import Fraction

import numpy as np
import pytest

from boundcheck import Claim, check, lower
from boundcheck.certify.outcomes import Holds
from boundcheck.kernel.lemma import LEMMAS
from boundcheck.terms.logic import TRUE
from boundcheck.terms.rewriting import conjuncts
from tests.kernel.points import extended, outcome


@pytest.mark.parametrize("name", [name for name, lemma in LEMMAS.items() if not lemma.witnesses])
@pytest.mark.parametrize("effort", [0.06, pytest.param(1, marks=pytest.mark.acceptance)])
def test_the_search_finds_nothing_against_a_lemma(name, effort):
    claim = Claim(name, {"as stated": LEMMAS[name].statement})
    finding = check(claim, prove=False, effort=effort, timeout=600).finding
    # Rounding can cast doubt on an identity, whose sides no precision then tells apart.
    assert finding.verdict == "tested" or "too close to tell apart" in finding.reason


@pytest.mark.parametrize("name", ["largest-term", "smallest-term"])
def test_an_index_that_a_lemma_promises_is_there(name):
    lemma, rng, tried = LEMMAS[name], random.Random(0), 0
    (index,) = lemma.witnesses
    for point in filter(None, (extended({}, lemma.variables, rng) for _ in range(60))):
        if isinstance(outcome(lemma.variables, lemma.assuming, TRUE, point), Holds):
            tried += 1
            wider = ({**point, index: Fraction(k)} for k in range(-2, 6))
            assert any(outcome((*lemma.variables, index), (), lemma.conclusion, p) == Holds() for p in wider)
    assert tried > 20


def eigenvector(S, key):
    values, vectors = np.linalg.eigh(S)
    return vectors[:, np.argmax(key(values))]


VECTORS = {
    "norm-attained": lambda U, **_: np.linalg.svd(U)[2][0],
    "symmetric-norm-attained": lambda S, **_: eigenvector(S, np.abs),
    "eigmin-attained": lambda S, **_: eigenvector(S, np.negative),
    "eigmax-attained": lambda S, **_: eigenvector(S, np.positive),
    "solution": lambda M, v, **_: np.linalg.solve(M, v),
    "coordinate-vector": lambda d, j, **_: np.eye(d)[j],
}


@pytest.mark.parametrize("name", VECTORS)
def test_a_vector_that_a_lemma_promises_is_there(name):
    lemma, rng = LEMMAS[name], np.random.default_rng(0)
    (witness,) = lemma.witnesses
    for n, d in rng.integers(1, 5, (20, 2)).tolist():
        U, M, v = rng.normal(size=(n, d)), rng.normal(size=(d, d)), rng.normal(size=d)
        point = {"n": n, "d": d, "j": int(rng.integers(d)), "U": U, "M": M, "S": M + M.T, "v": v}
        point[witness.name] = VECTORS[name](**point)
        assert witness.args[0].op != "unit" or np.linalg.norm(point[witness.name]) == pytest.approx(1)
        for equation in conjuncts(lemma.conclusion):
            left, right = (lower(side)(**point) for side in equation.args)
            assert left == pytest.approx(right)
