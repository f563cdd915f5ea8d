import copy
import json
import tomllib

import pytest

from boundcheck import claim
from boundcheck.claims.reasoning import reasoning_claims
from boundcheck.claims.storage import checksum, result_from_json, result_to_json
from boundcheck.engine.verify.results import verify_stored
from boundcheck.evaluate.multiprecision import Multiprecision
from boundcheck.language.claim_files import paper_from
from tests.commands import PAPER, run
from tests.known import search


@pytest.fixture(scope="module")
def results():
    return {
        claim.id: search(claim, prove=True, effort=0.05)
        for claim in paper_from(tomllib.loads(PAPER), "p").claims
    }


@pytest.fixture
def stored(results):
    return json.loads(json.dumps({key: result_to_json(result) for key, result in results.items()}))


def test_results_survive_storage_and_verify(results, stored):
    assert {key: result_from_json(entry).findings for key, entry in stored.items()} == {
        key: result.findings for key, result in results.items()
    }
    checked = {key: verify_stored(entry).checked for key, entry in stored.items()}
    assert checked == {
        "square": ("proof",),
        "monotone": ("witness (exact, mpmath agrees)",),
        "pole": ("undefined point",),
    }


@pytest.mark.parametrize(
    ("key", "path", "value", "problem"),
    [
        ("monotone", ["witness", "A"], [[0, 0], [0, 0]], "the statement holds there"),
        ("monotone", ["witness", "A"], [[-9, 0], [0, 0]], "A is not in psd(d)"),
        ("monotone", ["witness", "A"], [[99, 0], [0, 0]], "the assumption A <= B is false"),
        ("monotone", ["witness", "A"], [[1, 0], [0]], "differ in length"),
        ("monotone", ["witness", "d"], 3, "does not have the shape"),
        ("monotone", ["witness", "d"], "1/0", "not an integer or a fraction"),
        ("monotone", ["worst", "witness", "A"], [[-1]], "the worst violation is no counterexample"),
        ("monotone", ["violation", "left", 1, 1], "7/2", "do not have the values given"),
        ("monotone", ["violation", "right"], "3", "do not have the values given"),
        ("monotone", ["violation", "link"], 0, "another part of the statement"),
        ("monotone", ["statement", "show"], "A <= B", "not the one that was checked"),
        ("monotone", ["verdict"], "proved", "without the evidence"),
        ("square", ["verdict"], "refuted", "its evidence is for proved"),
        ("square", ["proof", "rule"], "trust-me", "does not replay"),
        ("square", ["proof", "note"], "Trust me.", "checksum does not match"),
        ("square", ["terms"], [], "damaged"),
        ("pole", ["witness", "x"], 1, "not undefined"),
    ],
)
def test_changed_evidence_fails(stored, key, path, value, problem):
    owner = stored[key]
    for step in path[:-1]:
        owner = owner[step]
    owner[path[-1]] = value
    outcome = verify_stored(stored[key])
    assert not outcome.ok
    assert problem in outcome.problem


def test_a_proof_does_not_carry_over_to_a_changed_statement(stored):
    changed = copy.deepcopy(stored["square"])
    changed["terms"] = [["number", "1/2"] if row == ["number", "1"] else row for row in changed["terms"]]
    changed["statement"]["show"] = "x^2 >= 2*x - 0.5"
    assert "does not replay" in verify_stored(changed).problem


def test_a_second_opinion_that_differs_fails(stored, monkeypatch):
    monkeypatch.setattr(Multiprecision, "matmul", lambda self, left, right: 2 * left @ right)
    assert "mpmath finds other values" in verify_stored(stored["monotone"]).problem


def test_the_command_gives_status_1_for_failing_evidence_and_2_for_another_file(stored, tmp_path):
    stored["pole"]["witness"]["x"] = 1
    (tmp_path / "results.json").write_text(json.dumps({"schema": 2, "claims": list(stored.values())}))
    done = run("verify", tmp_path / "results.json", "--json", "--jobs", "1")
    assert (done.returncode, [claim["ok"] for claim in json.loads(done.stdout)["claims"]]) == (
        1,
        [True, True, False],
    )
    (tmp_path / "other.json").write_text("[1, 2")
    done = run("verify", tmp_path / "other.json")
    assert (done.returncode, "other.json, line 1, column 6" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"points": -1}, "cannot be right"),
        ({"points": 3, "ties": 4}, "cannot be right"),
        ({"ranges": {"x": [0, 7]}}, "cannot have covered"),
        ({"sizes": {"d": [1, 64]}}, "no variable"),
    ],
)
def test_an_impossible_coverage_fails_whatever_its_checksum(change, problem):
    stored = result_to_json(search(claim("c", "x^2 <= x", vars={"x": "real[0, 1]"}), effort=0.01))
    assert verify_stored(stored).ok
    stored["coverage"] |= change
    assert problem in verify_stored(stored | {"checksum": checksum(stored)}).problem


def test_a_tested_verdict_is_only_opened_though_another_reading_has_a_witness():
    both = claim("c", "x^2 <= x", vars={"x": "real[0, 1]"}, readings={"wide": {"vars": {"x": "real"}}})
    outcome = verify_stored(result_to_json(search(both, effort=0.02)))
    assert (outcome.verdict, outcome.outcome) == ("tested", "opened, not re-checked")
    assert outcome.checked == ("witness (exact, mpmath agrees)",)


def test_a_checksum_cannot_just_be_removed(stored):
    stored["square"]["coverage"]["points"] *= 10
    del stored["square"]["checksum"]
    assert "checksum is gone" in verify_stored(stored["square"]).problem


def test_shapes_must_disagree_whatever_the_words_for_it():
    stored = result_to_json(search(claim("c", "x + y == x", vars={"x": "vector(2)", "y": "vector(3)"})))
    stored["reason"] = "the vectors differ in length"
    assert "checksum does not match" in verify_stored(stored).problem
    assert verify_stored(stored | {"checksum": checksum(stored)}).ok
    stored["statement"]["vars"]["y"] = "vector(2)"
    assert "its shapes agree" in verify_stored(stored | {"checksum": checksum(stored)}).problem


def test_an_inference_whose_premise_has_a_draw_at_each_index_prints_two_draws():
    setting = {"vars": {"n": "int[2, 3]"}, "random": {"k": "binomial(n, 1/3)"}}
    premise = claim("premise", "E(2^k) >= 1", **setting)
    (inference,) = reasoning_claims(
        claim("c", "E(2^k) <= 64/27", follows_from=["premise"], **setting), [premise]
    )
    stored = result_to_json(search(inference, prove=True, effort=0.02))
    assert stored["statement"]["random"] == {"k": "binomial(n, 1/3)", "k_2": "binomial(n_2, 1/3)"}
    outcome = verify_stored(stored)
    assert (outcome.problem, outcome.unchecked) == ("", ())
