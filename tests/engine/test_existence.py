"""Unnamed constants: in domains, where the claim is undefined, in premises, and in a proof."""

import json
from fractions import Fraction

import pytest

from boundcheck import claim, load
from boundcheck.certify.constants import defeat_every_value, is_undefined_for_every_value
from boundcheck.claims.evidence import Drift
from boundcheck.claims.points import as_point
from boundcheck.claims.reasoning import reasoning_claims
from boundcheck.claims.storage import result_to_json
from boundcheck.engine.verify.results import verify_stored
from boundcheck.kernel import theorem
from boundcheck.support.meter import Meter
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
    monkeypatch.setattr(theorem, "apply", lambda *_: 1 / 0)
    stated = claim("c", f"x^2 + {'C' if exists else 1} > 0", vars={"x": "real"}, exists=exists)
    result = search(stated, prove=True, effort=0.02)
    assert (result.verdict, result.finding.proof) == ("tested", None)
    assert "does not replay" in result.finding.reason


HALVING = {"x[0]": "s", "x[t + 1] for t in range(T)": "x[t]/2"}
SETTING = {"T": "int[1, 2]", "s": "real[0, inf)"}


def inference(conclusion, premise):
    (derived,) = reasoning_claims(conclusion, [premise])
    return checked(derived, 0.03)[0]


@pytest.mark.acceptance
@pytest.mark.parametrize(
    ("own", "premises"),
    [("real(0, 100]", "real(0, inf)"), ("real(0, inf)", "real[0, inf)")],
)
def test_a_premises_constant_is_tried_at_its_ends_and_far_out(own, premises):
    # The first fails at C = 1000, and the second at C = 0.
    form = "x[T] <= {}*x[0]" if own.endswith("]") else "{}*x[T] <= x[0]"
    shared = {"vars": SETTING, "let": HALVING, "assume": ["x[0] > 0"]}
    premise = claim("p", form.format("C"), exists={"C": premises}, **shared)
    result = inference(claim("c", form.format("K"), exists={"K": own}, **shared), premise)
    assert not result.verdict.stands


def test_a_premise_keeps_an_assumption_that_the_claim_makes_of_a_constant():
    shared = {"let": HALVING, "assume": ["j >= 1"]}
    premise = claim("p", "x[j] <= x[0]/2", vars=SETTING | {"j": "int[0, 1]"}, **shared)
    conclusion = claim("c", "x[0] <= 0", vars=SETTING, exists={"j": "int[0, 1]"}, **shared)
    assert not inference(conclusion, premise).verdict.stands


@pytest.mark.parametrize(("domain", "verdict"), [("real[1, 2]", "refuted"), ("real", "undecided")])
def test_a_false_lemma_is_no_general_truth(domain, verdict):
    lemma = claim("p", "y^2 >= y", vars={"y": domain})
    assert inference(claim("c", "a^2 >= a", vars={"a": "real[0, 2]"}), lemma).verdict == verdict


@pytest.mark.parametrize(("show", "verdict"), [("E(w[T]^2) <= 1", "refuted"), ("E(2*w[T]) <= 2", "tested")])
def test_the_free_values_of_a_random_recurrence_are_random(show, verdict):
    walk = {"w[0]": "0", "w[t + 1] for t in range(T)": "w[t] + z[t]"}
    shared = {"vars": {"T": "int[1, 2]"}, "random": {"z": "list(normal(), T)"}, "let": walk}
    result = inference(claim("c", show, **shared), claim("p", "abs(E(w[T])) <= 1", **shared))
    assert result.verdict == verdict
    assert ("special case" in result.finding.reason) == (verdict == "tested")


def test_a_bounded_constant_is_defeated_by_a_point_that_is_not_the_simplest():
    bounded = {"assume": ["x[0] > 0", "x[1] <= 2000*x[0]"], "exists": {"K": "real(0, 100]"}}
    result, _ = checked(claim("c", "x[1] <= K*x[0]", vars={"x": "list(real, 2)"}, **bounded), 0.05)
    assert result.verdict == "refuted"
    assert result.witness["x"][1] > 100 * result.witness["x"][0]


def test_a_constant_may_need_the_closed_end_of_its_domain():
    stated = claim("c", "C*x >= x", vars={"x": "real(0, inf)"}, exists={"C": "real(0, 1]"})
    assert checked(stated, 0.03)[0].proved_constants == {"C": 1}


def test_a_constant_that_serves_only_within_the_reach_of_floats_is_not_tested():
    stated = claim("c", "log(log(x)) <= C", vars={"x": "real[2, inf)"}, exists={"C": "real(0, inf)"})
    assert not checked(stated, 0.05)[0].verdict.stands
