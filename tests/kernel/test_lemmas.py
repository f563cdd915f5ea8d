"""Every lemma is a claim that withstands the search."""

import pytest

from boundcheck import Claim, check
from boundcheck.kernel.lemma import LEMMAS


@pytest.mark.parametrize("name", LEMMAS)
@pytest.mark.parametrize("effort", [0.06, pytest.param(1, marks=pytest.mark.acceptance)])
def test_the_search_finds_nothing_against_a_lemma(name, effort):
    claim = Claim(name, {"as stated": LEMMAS[name].statement})
    finding = check(claim, prove=False, effort=effort, timeout=600).finding
    # Rounding can cast doubt on an identity, whose sides no precision then tells apart.
    assert finding.verdict == "tested" or "too close to tell apart" in finding.reason
