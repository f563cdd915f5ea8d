"""True claims about matrices are proved, and their proofs replay."""

import pytest

from boundcheck.kernel.theorem import Theorem
from tests.prove.corpus import attempt, claims_in

IN_CI = 5  # one claim in this many
CLAIMS = [
    pytest.param(claim, id=name, marks=[pytest.mark.acceptance] if position % IN_CI else [])
    for position, (name, claim) in enumerate(claims_in("provable/matrices").items())
]
EXAM = [
    pytest.param(claims_in("exam")[name], id=name)
    for name in ("c007", "c013", "c047", "c081", "c089", "c100", "c118")
]


@pytest.mark.parametrize("claim", [*EXAM, *CLAIMS])
def test_a_true_claim_is_proved(claim):
    proof, _ = attempt(claim)
    assert proof is not None
    Theorem(claim.default, proof)
