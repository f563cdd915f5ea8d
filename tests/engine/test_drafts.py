"""Nothing that fails under a guess, or by way of an opaque term, is refuted or ill-posed."""

import json
import tomllib

import pytest

import boundcheck
from boundcheck.claims.audit import Audit
from boundcheck.claims.graph import ProofGraph
from boundcheck.claims.storage import checksum, result_from_json, result_to_json
from boundcheck.engine.verify.results import verify_stored
from boundcheck.language.claim_files import paper_from
from boundcheck.report.drafts import in_order, inventory
from boundcheck.report.files import document
from tests.known import search

MARKS = {
    "draft": 'draft = true\nvars.x = "real"',
    "guesses": 'guesses = ["that x is real"]\nvars.x = "real"',
    "domain": 'draft = false\nvars.x = { guess = "real" }',
    "opaque": 'vars.x = { opaque = "f(y)", domain = "real" }',
}
FAULTS = {"x <= 1": "refuted", "1/x^2 > 0": "ill-posed", "x <= [x, x]*[x, x]": "ill-posed"}


def results(*claims, **options):
    text = "".join(f'[[claim]]\nid = "c{position}"\n{claim}\n' for position, claim in enumerate(claims))
    return [search(claim, effort=0.05, **options) for claim in paper_from(tomllib.loads(text), "p").checks()]


def stored(result):
    return json.loads(json.dumps(result_to_json(result)))


@pytest.mark.parametrize("show", FAULTS)
@pytest.mark.parametrize("mark", MARKS)
def test_a_failure_needs_context_and_keeps_its_witness(mark, show):
    confirmed, draft = results(f'vars.x = "real"\nshow = "{show}"', f'{MARKS[mark]}\nshow = "{show}"')
    assert (confirmed.verdict, draft.verdict) == (FAULTS[show], "undecided")
    assert draft.finding.reason.startswith("needs context")
    assert draft.witness == confirmed.witness
    assert verify_stored(stored(draft)).ok
    assert stored(result_from_json(stored(draft))) == stored(draft)


def test_at_fixed_values_too():
    (draft,) = results(f'{MARKS["draft"]}\nshow = "x <= 1"', at={"x": 2})
    assert (draft.verdict, draft.witness) == ("undecided", {"x": 2})


def test_a_proof_with_an_opaque_term_is_a_proof():
    assert results(f'{MARKS["opaque"]}\nshow = "x^2 >= 0"', prove=True)[0].verdict == "proved"


def test_verify_checks_a_drafts_witness_and_refuses_to_call_it_refuted():
    entry = stored(results(f'{MARKS["draft"]}\nshow = "x <= 1"')[0])
    for change, problem in [
        ({"verdict": "refuted"}, "rests on a guess"),
        ({"witness": {"x": 0}}, "no counterexample"),
    ]:
        forged = entry | change
        assert problem in verify_stored(forged | {"checksum": checksum(forged)}).problem
    promoted = {key: value for key, value in entry.items() if key != "draft"} | {"verdict": "refuted"}
    assert "checksum" in verify_stored(promoted).problem


def test_a_draft_marks_no_claim_that_uses_it_and_refutes_no_inference():
    found = results(
        f'{MARKS["draft"]}\nshow = "x <= 2"',
        'vars.x = "real"\nshow = "x^2 >= 0"\nuses = ["c0"]',
        'vars.x = "real"\nshow = "x <= 1"\nfollows_from = ["c0"]',
    )
    assert [result.verdict for result in found] == ["undecided", "tested", "refuted", "undecided"]
    assert list(ProofGraph(found).standing.values()) == ["open", "sound", "unplaced"]
    assert document([Audit("p", found)])["papers"][0]["findings"]["root_causes"] == []


@pytest.mark.parametrize(
    ("variables", "show", "conditions"),
    [
        ('{ eta = "real(0, inf)" }', "eta^2 <= eta", ["eta <= 1"]),
        ('{ x = "real", y = "real" }', "x^2*y <= x*y", ["x > 0", "x <= 1", "y > 0"]),
        ('{ n = "int" }', "log(n) >= 0", ["n >= 1"]),
        ('{ a = "list(real, 3)" }', "sum(a) >= max(a)", ["min(a) > 0"]),
        ('{ A = "sym(2)" }', "tr(A) >= eigmax(A)", ["A is positive semidefinite"]),
        ('{ x = "real" }', "x + 1 <= x", []),
        ('{ x = "real(0, inf)" }', "1 + x^2 <= 2*x", []),
    ],
)
def test_narrower_guesses_are_reported_and_not_adopted(variables, show, conditions):
    (draft,) = results(f'draft = true\nvars = {variables}\nshow = "{show}"')
    assert (draft.verdict, list(draft.finding.holds_if)) == ("undecided", conditions)


def test_then_the_cited_claims_are_assumed():
    shared = 'draft = true\nvars = { a = "real", b = "real" }\n'
    _, draft = results(shared + 'show = "a <= b"', shared + 'show = "a^3 <= b^3"\nuses = ["c0"]')
    assert draft.finding.holds_if == ("c0 is assumed",)


def test_failures_with_the_same_symbols_on_both_sides_come_first():
    shared = 'draft = true\nvars = { a = "real", b = "real" }\n'
    found = results(
        'draft = true\nneeds = "sets"',
        shared + 'show = "a*b <= a^2 + b^2"',
        shared + 'show = "a <= b"',
        shared + 'show = "(a + b)^2 <= a^2 + b^2"',
    )
    assert [result.id for result in in_order(found)] == ["c3", "c2", "c1", "c0"]
    assert (
        inventory(found)
        == "4 links of the paper: 1 checked (1 under guesses), 2 need context, 1 could not be read."
    )


def test_a_stored_refutation_is_not_reused_once_the_claim_is_a_draft(tmp_path):
    path = tmp_path / "p.claims.toml"
    for mark, verdict in (("", "refuted"), ("draft = true", "undecided"), ("", "refuted")):
        path.write_text(f'[[claim]]\nid = "c"\n{mark}\nvars.x = "real"\nshow = "x <= 1"')
        audit = boundcheck.audit(path, out=tmp_path / "out", effort=0.05, timeout=600, jobs=1)
        assert audit.results[0].verdict == verdict
