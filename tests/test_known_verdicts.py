"""Claims that are easy to get wrong, each with the verdict that it must get."""

import json

import pytest

import boundcheck
from boundcheck.claims.storage import result_to_json
from boundcheck.verification import verify_stored
from tests import known


def checked(claim):
    result = boundcheck.check(claim, timeout=known.NO_CAP, effort=0.1)
    verification = verify_stored(json.loads(json.dumps(result_to_json(result))))
    assert verification.ok, verification.problem
    return result


@pytest.mark.parametrize(
    ("file", "name"), [(file, name) for file in ("binding", "sizes") for name in known.claims(file)]
)
def test_a_claim_gets_the_verdict_that_it_expects(file, name):
    result = checked(known.claims(file)[name])
    assert result.passed, result
