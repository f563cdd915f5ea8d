"""`verify` on whole files: edited ones, damaged ones, and the wrong verdicts of an earlier release."""

import copy
import json
import re

import pytest

from boundcheck import InputError, Paper, claim
from boundcheck.claims.audit import Audit
from boundcheck.claims.documents import audits_from_json, read_document
from boundcheck.claims.storage import checksum
from boundcheck.engine.verify.files import verify, verify_summaries
from boundcheck.engine.verify.results import verify_stored
from boundcheck.report.files import document
from tests.commands import run
from tests.known import DATA, search

UNIT, POSITIVE = {"x": "real[0, 1]"}, {"C": "real(0, inf)"}
PAPER = Paper(
    "p",
    [
        claim("proof", "x^2 <= x", vars=UNIT),
        claim("ball", "exp(x) <= 2*x + 1/2", vars=UNIT, uses=["proof"]),
        claim("loop", "all(k*x <= 1 for k in range(3))", vars=UNIT, readings={"r": {"show": "2*x <= 1"}}),
        claim("matrix", "A*A <= A", vars={"A": "psd(2)"}),
        claim("sample", "P(y + u^2 >= 1) <= 1/10", random={"y": "normal()", "u": "uniform(0, 1)"}),
        claim("pole", "x/x <= 1", vars=UNIT),
        claim("constant", "3*x <= C", vars=UNIT, exists=POSITIVE),
        claim("family", "x <= C*x^2", vars=UNIT, exists=POSITIVE),
        claim("never-defined", "sqrt(C - x) >= 0", vars={"x": "real"}, exists=POSITIVE),
        claim("shapes", "x + y == x", vars={"x": "vector(2)", "y": "vector(3)"}),
    ],
)
LABELS = r"/(id|paper|uses/\d+)"
# What only a new search could confirm, or what is still true once it is changed.
ACCOUNT = (
    r".*/(coverage/.*|remedy|reading|name|mend/(growing/.*|suspected)|sampling/(seed|draws|error)|precision)"
    r"|(constant/constants/C|constant/attained_at/x|shapes/statement/.*|sample/violation/.*)"
    r"|(family|never-defined)/(witness/x|.*/x/(anchor|power))|.*/mend/witness/.*"
    r"|.*/reason|.*/proof/(.*/)?(method|goal|latex|note|routine|(lemmas|typeset)/.*)"  # words for the reader
    r"|(sample|never-defined)/terms/9/1"  # any text marks a comparison as written from right to left
)


@pytest.fixture(scope="module")
def written():
    results = [search(each, prove=True, effort=0.05) for each in PAPER.claims]
    results.append(search(claim("at", "x*y <= 1", vars=UNIT | {"y": "real"}), at={"x": 1, "y": 2}))
    return json.loads(json.dumps(document([Audit("p", results)])))


def altered(value, path=""):
    """For each leaf, its path and a copy of the value in which it alone is different."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for place, other in altered(value[key], f"{path}/{key}"):
                changed = copy.copy(value)
                changed[key] = other
                yield place, changed
    elif isinstance(value, str):
        other = re.sub(r"\d", lambda digit: str((int(digit[0]) + 3) % 10), value, count=1)
        yield path, other if other != value else value + "x"
    else:
        yield path, not value if value is None or isinstance(value, bool) else value / 2 - 1


def test_all_that_is_written_is_accepted(written, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(written))
    verified = verify(str(tmp_path / "p.json"))
    assert [(check.id, check.problem) for check in verified if not check.checked] == []
    assert verified.ok
    assert verified.papers[0].checked == ("findings", "theorems")


def test_only_labels_can_be_changed(written):
    accepted = [
        stored["id"] + path
        for stored in written["claims"]
        for path, changed in altered(stored)
        if not re.fullmatch(LABELS, path) and verify_stored(changed).ok
    ]
    assert accepted == []


def test_evidence_is_held_to_the_statement_and_not_only_to_its_checksum(written):
    bare = [{key: stored[key] for key in stored if key != "checksum"} for stored in written["claims"]]
    accepted = [
        stored["id"] + path
        for stored in bare
        for path, changed in altered(stored)
        if not re.fullmatch(LABELS, path)
        and not re.fullmatch(ACCOUNT, stored["id"] + path)
        and verify_stored(changed | {"checksum": checksum(changed)}).ok
    ]
    assert accepted == []


def test_a_summary_must_be_the_one_that_the_claims_give(written):
    (paper,) = written["papers"]
    summary = {key: paper[key] for key in ("findings", "theorems")}
    for path, changed in list(altered(summary))[::3]:
        (check,) = verify_summaries(written | {"papers": [paper | changed]})
        assert not check.ok, path
    (check,) = verify_summaries(written | {"claims": written["claims"][2:]})
    assert not check.ok


def test_each_edited_result_fails_unless_it_is_true_and_only_its_old_steps_are_at_fault():
    verified = verify(DATA / "altered-results.json")
    passing = {check.id: check.outcome for check in verified if check.outcome != "wrong"}
    assert len(verified.claims) == 14
    assert passing == dict.fromkeys(
        ("2-domain-changed-in-both", "3-steps-dropped", "4-note-changed"), "proved again"
    )


def test_the_wrong_verdicts_of_an_earlier_release_open_whole_and_fail():
    stored = read_document(DATA / "wrong-results.json")
    (audit,) = audits_from_json(stored)
    assert [(r.id, r.verdict) for r in audit.results] == [(c["id"], c["verdict"]) for c in stored["claims"]]
    assert {check.id for check in verify(DATA / "wrong-results.json") if check.outcome != "wrong"} == {
        *("premise-constant", "inference-constant", "premise-empty", "inference-empty"),
        *("two-readings", "mixed-readings", "verify-rejects-own-witness", "bounded-factor"),
    }


def test_a_damaged_result_is_bad_input(written, tmp_path):
    damaged = written["claims"][0] | {"terms": []}
    (tmp_path / "p.json").write_text(json.dumps(written | {"claims": [damaged]}))
    with pytest.raises(InputError, match=r"p\.json, 'proof': the result is damaged"):
        verify(tmp_path / "p.json")
    done = run("verify", tmp_path / "p.json", "--json", "--jobs", "1")
    assert (done.returncode, json.loads(done.stdout)["claims"][0]["damaged"]) == (2, True)
