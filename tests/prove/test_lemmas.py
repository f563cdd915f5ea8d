"""Every lemma is a claim that withstands the search, and the docs list them all."""

import pytest

from boundcheck import check
from boundcheck.prove.catalogue import LEMMAS, METHODS
from tests.prove.lemma_table import PAGE, page


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.name)
@pytest.mark.parametrize("effort", [0.06, pytest.param(2, marks=pytest.mark.acceptance)])
def test_the_search_finds_nothing_against_a_lemma(lemma, effort):
    finding = check(lemma.claim, prove=False, effort=effort, timeout=600).finding
    # Rounding can cast doubt on an identity, whose sides no precision then tells apart.
    assert finding.verdict == "tested" or "too close to tell apart" in finding.reason


def test_names_are_unique():
    for named in (LEMMAS, METHODS):
        assert len({each.name for each in named}) == len(named)


def test_the_docs_show_every_lemma_and_method():
    text = PAGE.read_text(encoding="utf-8")
    assert text == page(), "run python -m tests.prove.lemma_table"
    assert [method.name for method in METHODS if f"`{method.name}`" not in text] == []
