"""What `verify` makes of a proof that it cannot replay."""

import json

import pytest

from boundcheck import claim
from boundcheck.claims.migration import migrated
from boundcheck.claims.storage import checksum, result_to_json
from boundcheck.engine.verify.results import verify_stored
from tests.known import DATA, search


def old(name):
    claims = json.loads((DATA / "wrong-results.json").read_text())["claims"]
    return next(stored for stored in claims if stored["id"] == name)


def test_an_old_proof_is_proved_again_with_its_own_constants():
    stored = old("premise-constant")
    assert verify_stored(migrated(stored)).outcome == "proved again"
    for value, problem in (("1/2", "`x <= 0.5` is refuted at x = "), ("-1", "`0 < -1` is refuted")):
        stored["proof"]["certificate"]["C"] = value
        assert problem in verify_stored(migrated(stored)).problem


def test_without_a_new_proof_an_old_one_is_opened_unless_its_statement_is_false(monkeypatch):
    monkeypatch.setattr("boundcheck.engine.proving.prove", lambda *_, **__: None)
    true, false = (verify_stored(migrated(old(name))) for name in ("premise-constant", "let-capture-proved"))
    assert (true.outcome, true.ok, true.damaged, true.checked) == ("opened, not re-checked", True, False, ())
    assert (false.outcome, false.ok) == ("wrong", False)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda stored: stored["proof"].pop("rule"), "there is no rule"),
        (lambda stored: stored["proof"].pop("steps"), "does not replay"),
        (lambda stored: stored["proved_constants"].update(C=7), "not the proof's"),
        (lambda stored: stored.pop("proved_constants"), "not the proof's"),
    ],
)
def test_a_fresh_proof_of_a_true_statement_is_not_proved_again(change, problem):
    true = claim("c", "x <= C", vars={"x": "real[0, 1]"}, exists={"C": "real(0, inf)"})
    stored = result_to_json(search(true, prove=True, effort=0.02))
    change(stored)
    outcome = verify_stored(stored | {"checksum": checksum(stored)})
    assert (outcome.outcome, problem in outcome.problem) == ("wrong", True)
