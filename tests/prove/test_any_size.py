"""A large size costs no proof, and generalising it proves nothing false."""

import pytest

from boundcheck import claim
from boundcheck.kernel.theorem import Theorem
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter

LARGE = {"A": "psd(500)", "B": "psd(500)"}


@pytest.mark.parametrize("show", ["tr(A) <= tr(B)", "tr(A) <= 500*eigmax(A)"])
def test_what_holds_for_every_size_is_proved_at_a_large_one(show):
    statement = claim("large", show, vars=LARGE, assume=["A <= B"]).default
    proof = prove(statement.expanded, Meter())
    assert proof is not None
    Theorem(statement, proof)


def test_a_bound_that_only_smaller_sizes_keep_is_not_proved():
    statement = claim("large", "tr(A) <= 499*eigmax(A)", vars=LARGE).default
    assert prove(statement.expanded, Meter(allowance=300_000)) is None
