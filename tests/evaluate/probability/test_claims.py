"""Whole claims about probabilities, through the search and certification."""

from pathlib import Path

import pytest

import boundcheck
from boundcheck.language.claim_files import read_claim_file

ROOT = Path(__file__).parents[3]
UNSEEN = read_claim_file(ROOT / "tests/data/unseen/probability.toml").claims
EXAMPLE = {claim.id: claim for claim in read_claim_file(ROOT / "examples/minimum-norm.claims.toml").claims}


@pytest.mark.acceptance
@pytest.mark.parametrize("claim", [*UNSEEN, *EXAMPLE.values()], ids=lambda claim: claim.id)
def test_claims_get_the_verdict_expected(claim):
    verdict = boundcheck.check(claim, timeout=120).verdict
    assert verdict == claim.expect if claim.expect else verdict in ("proved", "tested")


def test_a_tail_bound_that_fails_only_for_many_rows_is_refuted():
    (claim,) = (claim for claim in UNSEEN if claim.id == "johnson-lindenstrauss")
    assert boundcheck.check(claim, timeout=600, prove=False).witness["k"] > 25


def test_the_wrong_noise_term_is_refuted_exactly():
    result = boundcheck.check(EXAMPLE["forgetting-off-by-one"], timeout=600, prove=False)
    assert (result.verdict, result.finding.violation.method) == ("refuted", "exact")
