"""Every lemma is a claim that withstands the search."""

import random
from fractions import Fraction

import pytest

from boundcheck import Claim, check
from boundcheck.certify.outcomes import Holds
from boundcheck.kernel.lemma import LEMMAS
from boundcheck.terms.logic import TRUE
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
