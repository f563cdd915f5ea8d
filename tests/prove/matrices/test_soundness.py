"""No near miss is proved."""

from pathlib import Path

import pytest

import boundcheck
from boundcheck.language.claim_files import read_claim_file
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter

NEAR_MISSES = read_claim_file(Path(__file__).with_name("near_misses.toml")).claims


@pytest.mark.parametrize("claim", NEAR_MISSES, ids=lambda claim: claim.id)
@pytest.mark.parametrize("work", [100_000, pytest.param(float("inf"), marks=pytest.mark.acceptance)])
def test_a_near_miss_is_not_proved(claim, work):
    assert prove(claim.default.expanded, Meter(allowance=work), screen=False) is None


@pytest.mark.acceptance
@pytest.mark.parametrize("claim", NEAR_MISSES, ids=lambda claim: claim.id)
def test_a_near_miss_is_indeed_wrong(claim):
    assert boundcheck.check(claim, prove=False, timeout=600).verdict in ("refuted", "ill-posed")
