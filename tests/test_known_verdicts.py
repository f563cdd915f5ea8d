"""Claims that are easy to get wrong, each with the verdict that it must get."""

import json

import pytest

import boundcheck
from boundcheck.claims.storage import result_to_json
from boundcheck.functions import E, define, eq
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


def test_a_python_function_does_not_capture_its_argument_either():
    x, y = boundcheck.variables(x="normal()", y="normal()")
    by_name = boundcheck.claim(
        "c", "E(risk(y)^2) == 6", random=[x, y], let={"risk": lambda w: E((x - w) ** 2)}
    )
    defined = boundcheck.claim("c", eq(E(define("risk", lambda w: E((x - w) ** 2))(x) ** 2), 6))
    assert checked(by_name).verdict == checked(defined).verdict == "proved"
