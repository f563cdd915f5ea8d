"""Results of schema 1 lose no field on being read, nor on being written again."""

import json

import pytest

from boundcheck.claims.documents import audits_from_json, read_document
from boundcheck.claims.migration import migrated
from boundcheck.claims.storage import checksum, result_from_json
from boundcheck.report.files import document
from boundcheck.report.markdown import markdown
from tests.known import DATA

FILES = [*sorted(DATA.glob("released/schema-1*.json")), DATA / "released/folder/mine.json"]


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


def stored_in(name, claim):
    return next(each for each in json.loads((DATA / name).read_text())["claims"] if each["id"] == claim)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_field_is_kept_and_each_step_is_marked(path):
    old, read = json.loads(path.read_text()), read_document(path)
    before = {place: value for place, value in leaves(old["claims"]) if place[-1] != "checksum"}
    marks = {(*place[:-1], "unchecked"): True for place in before if "proof" in place and place[-1] == "goal"}
    assert marks
    for claims in (read["claims"], document(audits_from_json(read))["claims"]):
        assert {place: value for place, value in leaves(claims) if place[-1] != "checksum"} == before | marks
        assert [claim["checksum"] for claim in claims] == list(map(checksum, claims))
    assert read["papers"] == old["papers"]


def test_the_chosen_constants_are_taken_from_the_old_certificate():
    result = result_from_json(migrated(stored_in("wrong-results.json", "premise-constant")))
    assert {name: str(value) for name, value in result.proved_constants.items()} == {"C": "668/667"}


def test_an_edit_to_an_old_result_still_shows():
    old = json.loads((DATA / "released/schema-1-any-size.json").read_text())["claims"][0]
    edited = old | {"coverage": old["coverage"] | {"points": 10**6}}
    assert migrated(edited)["checksum"] != checksum(migrated(edited))
    del edited["checksum"]
    assert "checksum" not in migrated(edited)


def test_damage_is_left_for_the_reader_to_report():
    damaged = stored_in("released/schema-1.json", "proof") | {"proof": 7}
    with pytest.raises(ValueError, match="at proof"):
        result_from_json(migrated(damaged))


def test_a_report_says_that_old_steps_are_unchecked():
    (audit,) = audits_from_json(read_document(DATA / "released/schema-1-any-size.json"))
    assert "**Unchecked:** its steps are text from an earlier release" in markdown(audit)
