import json
import math
from dataclasses import replace

import pytest

from boundcheck import InputError, claim
from boundcheck.claims.audit import Audit
from boundcheck.claims.documents import read_document
from boundcheck.claims.evidence import Mend
from boundcheck.claims.result import Result
from boundcheck.claims.storage import result_from_json, result_to_json
from boundcheck.report.files import document
from tests.known import search


@pytest.fixture(scope="module")
def refuted():
    return search(claim("c", "x^2 <= x", vars={"x": "real"}), effort=0.02)


@pytest.mark.parametrize(
    ("key", "change", "problem"),
    [
        ("violation", {"precision": "128"}, "'128' is not an integer, at violation.precision"),
        ("violation", {"precision": 1.5}, "1.5 is not an integer, at violation.precision"),
        ("violation", {"link": -1}, "no row -1, at violation.link"),
        ("violation", {"left": 4}, "4 is not text, at violation.left"),
        ("violation", {"method": "guess"}, "at violation.method"),
        ("violation", {"indices": {"k": True}}, "True is not an integer, at violation.indices"),
        ("tree", {"conclusion": 0}, "not a statement"),
        ("witness", {"x": "1/0"}, "not an integer or a fraction, at violation.witness"),
    ],
)
def test_damage_is_named_with_its_place(refuted, key, change, problem):
    stored = result_to_json(refuted)
    with pytest.raises(ValueError, match=problem):
        result_from_json(stored | {key: stored[key] | change})


def test_a_result_survives_other_programs_and_later_fields(refuted):
    result = Result(refuted.claim, {refuted.reading: replace(refuted.finding, mend=Mend(math.inf))})
    (stored,) = json.loads(json.dumps(document([Audit("p", [result])]), allow_nan=False))["claims"]
    stored["violation"] |= {"precision": float(stored["violation"]["precision"]), "later": 1}
    assert result_from_json(stored).finding == result.finding


@pytest.mark.parametrize("schema", [3, "2", None, [1]])
def test_an_unknown_schema_is_refused(schema, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps({"schema": schema, "claims": []}))
    with pytest.raises(InputError, match="reads schemas 1 and 2"):
        read_document(tmp_path / "r.json")
