"""Claims that are easy to get wrong, each with the verdict that it must get."""

import json
from functools import cache

import pytest

import boundcheck
from boundcheck.claims.storage import result_to_json
from boundcheck.engine.verify.results import verify_stored
from boundcheck.functions import E, define, eq
from tests import known


def checked(claim, effort=0.1):
    result = boundcheck.check(claim, timeout=known.NO_CAP, effort=effort)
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


@cache
def faults():
    return {claim.id: claim for claim in boundcheck.load(known.DATA / "faults.toml").checks()}


@pytest.mark.parametrize(
    ("name", "answer"), known.answers("faults").items(), ids=list(known.answers("faults"))
)
def test_a_claim_that_once_went_wrong_gets_its_right_verdict(name, answer):
    right = {True: {"proved", "tested"}, False: {"refuted"}, None: {"ill-posed"}}[answer["truth"]]
    if answer.get("may_be_undecided"):
        right.add("undecided")
    assert checked(faults()[name], effort=0.2).verdict in right


def test_an_inference_from_a_false_reading_is_not_proved():
    assert checked(faults()["mixed-readings/inference"]).verdict != "proved"
