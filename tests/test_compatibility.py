"""What was released keeps working: public signatures, and results stored in each earlier format."""

import inspect
import json
from importlib import import_module

import pytest

from boundcheck.claims.documents import audits_from_json, read_document
from boundcheck.engine.verify.results import verify_stored
from tests.known import DATA

RELEASED = json.loads((DATA / "released/api.json").read_text())


@pytest.mark.parametrize("name", RELEASED)
def test_a_public_name_keeps_its_arguments(name):
    module, _, attribute = name.rpartition(".")
    public = getattr(import_module(module), attribute)
    if RELEASED[name]:
        assert [p for p in inspect.signature(public).parameters if p in RELEASED[name]] == RELEASED[name]


@pytest.mark.parametrize("path", sorted(DATA.glob("released/schema-*.json")), ids=lambda path: path.stem)
def test_stored_results_open_whole_and_verify(path):
    document = read_document(path)
    results = [result for audit in audits_from_json(document) for result in audit.results]
    assert [(r.id, r.verdict) for r in results] == [(c["id"], c["verdict"]) for c in document["claims"]]
    for stored in document["claims"]:
        outcome = verify_stored(stored)
        assert (outcome.problem, outcome.unchecked) == ("", ()), stored["id"]
        if "proof" in stored:
            assert outcome.outcome == ("proved again" if "schema-1" in path.name else "replayed")
