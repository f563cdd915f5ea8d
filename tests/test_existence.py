"""Unnamed constants: in domains, where the claim is undefined, in premises, and in a proof."""

import json
from fractions import Fraction

import pytest

from boundcheck import claim, load
from boundcheck.certify.constants import defeat_every_value, is_undefined_for_every_value
from boundcheck.claims.evidence import Drift
from boundcheck.claims.points import as_point
from boundcheck.claims.storage import result_to_json
from boundcheck.lowering.signals import Meter
from boundcheck.prove import replay
from boundcheck.verification import verify_stored
from tests.known import DATA, claims, search

CONSTANTS = claims("constants")
REASONING = {each.id: each for each in load(DATA / "reasoning.toml").checks()}
QUICK = ("sqrt", "large-int", "emptied-int", "never-large", "always-pole-2", "always-far")
GROWS = {"x": Drift("0", 1)}


def checked(stated, effort=0.1):
    result = search(stated, prove=True, effort=effort)
    stored = json.loads(json.dumps(result_to_json(result)))
    assert verify_stored(stored).problem == ""
    return result, stored


@pytest.mark.parametrize(
    "key", [key if key in QUICK else pytest.param(key, marks=pytest.mark.acceptance) for key in CONSTANTS]
)
def test_a_claim_with_constants_gets_its_verdict(key):
    result, _ = checked(CONSTANTS[key], 0.1 if key in QUICK else 0.5)
    assert result.passed, result


def test_the_proved_constants_are_the_proofs_and_not_the_best_seen():
    strict = claim("c", "x < C", vars={"x": "real[0, 1]"}, exists={"C": "real(0, inf)"})
    result, stored = checked(strict)
    assert result.constants["C"] == pytest.approx(1, rel=1e-3)
    assert result.proved_constants["C"] > 1
    assert Fraction(stored["proved_constants"]["C"]) == result.proved_constants["C"]
    assert result.finding.proof.goal == f"C = {result.proved_constants['C']}"


@pytest.mark.parametrize(
    ("domain", "show", "x", "family", "fault"),
    [
        ("real", "sqrt(C - x) >= 0", 5, {}, None),
        ("real", "sqrt(C - x) >= 0", 5, GROWS, "undefined"),
        ("real", "C > 3 or 1/x > 0", 0, {}, None),
        ("real", "C > 0 and 1/x > 0", 0, {}, "undefined"),
        ("real", "(1/x if C < 3 else 1) > 0", 0, {}, None),
        ("real", "1/(C*x) > 0", 0, {}, "undefined"),
        ("real", "1/(C - x) > 0", 1, {}, None),
        ("real", "all(log(x - k) <= C for k in range(3))", 0, {}, "undefined"),
        ("real", "any(log(x - k) <= C for k in range(3))", 1, {}, None),
        ("real[C, inf)", "x <= 5", 9, {}, None),
        ("real[C, inf)", "x <= 5", 9, GROWS, "false"),
        ("real[C, inf)", "1/(x - 9) <= 5", 9, {}, None),
        ("real[0, C]", "x <= 5", 9, GROWS, None),
        ("real[0, C]", "x > 0", 0, {}, "false"),
        ("real", "not abs(x) >= C", 1, GROWS, "false"),
        ("real", "(x - C)^2 >= 1", 1, {}, None),
    ],
)
def test_a_point_counts_only_if_it_defeats_every_value(domain, show, x, family, fault):
    statement = claim("c", show, vars={"x": domain}, exists={"C": "real(0, inf)"}).default
    place = statement, as_point({"x": x}, statement.expanded.variables), family, Meter()
    assert (defeat_every_value(*place) is not None) == (fault == "false")
    assert is_undefined_for_every_value(*place) == (fault == "undefined")


@pytest.mark.parametrize(
    ("key", "verdict"),
    [
        ("unbounded/inference", "refuted"),
        ("no-constant/inference", "refuted"),
        ("as-variable/inference", "refuted"),
        ("square/inference", "refuted"),
        ("large-false/inference", "refuted"),
        ("same/inference", "proved"),
        ("double/inference", "proved"),
        ("sum/inference", "proved"),
        ("induction/base", "proved"),
        ("induction/step", "proved"),
        ("empty-range/inference", "refuted"),
        ("empty-interval/inference", "refuted"),
        ("empty-sphere/inference", "refuted"),
        ("empty-pair/inference", "refuted"),
        ("undefined-end/inference", "refuted"),
        ("mixed/inference", "undecided"),
        pytest.param("mixed-by-name/inference", "undecided", marks=pytest.mark.acceptance),
        ("matched/inference", "proved"),
        pytest.param("needs-strong/inference", "proved", marks=pytest.mark.acceptance),
        ("two-inductions/step", "undecided"),
        pytest.param("large/inference", "proved", marks=pytest.mark.acceptance),
        pytest.param("small/inference", "undecided", marks=pytest.mark.acceptance),
        pytest.param("exponential/inference", "undecided", marks=pytest.mark.acceptance),
    ],
)
def test_reasoning_gets_its_verdict(key, verdict):
    assert checked(REASONING[key])[0].verdict == verdict


def test_each_premise_has_its_own_constant_on_which_the_claims_may_depend():
    result, stored = checked(REASONING["sum/inference"])
    assert stored["statement"]["exists"] == {"K(C, C_1)": "real(0, inf)"}
    assert result.proved_constants == {"K": "C + C_1"}


def test_a_family_may_not_move_a_premises_constant():
    statement = REASONING["same/inference"].default
    point = as_point({"T": 1, "s": 0, "C_1": 1, "x": [0, 1]}, statement.expanded.variables)
    assert defeat_every_value(statement, point, GROWS | {"C_1": Drift("0", 1)}, Meter()) is None


@pytest.mark.parametrize("exists", [{}, {"C": "real[1, 2]"}])
def test_a_proof_that_does_not_replay_is_not_a_proof(monkeypatch, exists):
    monkeypatch.setattr(replay, "_rederived", lambda *_: 1 / 0)
    stated = claim("c", f"x^2 + {'C' if exists else 1} > 0", vars={"x": "real"}, exists=exists)
    result = search(stated, prove=True, effort=0.02)
    assert (result.verdict, result.finding.proof) == ("tested", None)
    assert "does not replay" in result.finding.reason
