"""Files that are edited with care, checksum included, so as to show a false statement as proved."""

import json

import pytest
import typer

from boundcheck import InputError, claim
from boundcheck.claims.reasoning import reasoning_claims
from boundcheck.claims.storage import checksum, result_from_json, result_to_json
from boundcheck.claims.typesetting import as_text
from boundcheck.cli import verify as command
from boundcheck.engine.verify.files import entries, verify, verify_entry
from boundcheck.engine.verify.results import verify_stored
from tests.known import search

SHADOWED = {"h": "x + 1", "g(x)": "h*x"}


def proved(show, **declarations):
    result = search(claim("c", show, **declarations), prove=True, effort=0.02)
    return json.loads(json.dumps(result_to_json(result)))


def renamed(stored, old, new):
    forged = stored | {"terms": json.loads(json.dumps(stored["terms"]).replace(f'"{old}"', f'"{new}"'))}
    forged["statement"] = as_text(result_from_json(forged).statement)
    return forged | {"checksum": checksum(forged)}


@pytest.mark.parametrize(
    ("show", "declarations", "old", "new"),
    [
        ("all(x >= 1 for k in range(1))", {"vars": {"x": "real[1, 2]"}}, "k", "x"),
        ("g(2) <= 1", {"vars": {"x": "real[0, 1]"}, "let": {"g(t)": "x"}}, "t", "x"),
        ("all(f >= 1 for k in range(1))", {"let": {"f": "1"}}, "k", "f"),
        ("e >= 2", {"vars": {"x": "real[0, 1]"}}, "x", "e"),
        ("abs(-1) > g(-1)", {"let": {"g(t)": "t"}}, "g", "abs"),
        ("all(1 >= 1 for k in range(1))", {}, "k", "k in range(1)) and all(0 >= 1 for j"),
    ],
)
def test_a_name_cannot_make_a_true_statement_print_as_a_false_one(show, declarations, old, new):
    forged = renamed(proved(show, **declarations), old, new)
    assert forged["verdict"] == "proved"
    found = verify_stored(forged)
    assert found.outcome in ("wrong", "opened, not re-checked")
    assert f"the name {new!r} has two meanings, so the text misleads" in (found.problem, *found.unchecked)


def test_a_function_of_two_shapes_is_printed_with_both_bodies():
    lets = {"f(t)": "t[-1]", "g(t)": "f(t)^2", "f_2": "0"}
    stored = proved("g(u) + g(v) >= f_2", vars={"u": "vector(2)", "v": "vector(3)"}, let=lets)
    assert verify_stored(stored).outcome == "replayed"
    written = claim("c", "g(u) + g(v) >= f_2", vars=stored["statement"]["vars"], let=lets).default
    assert claim("c", **stored["statement"]).default.expanded == written.expanded


def test_two_lets_of_one_name_cannot_be_shown_as_one():
    forged = renamed(proved("f <= g - 1", let={"f": "1", "g": "2"}), "g", "f")
    assert forged["statement"] == {"let": {"f": "1", "f_2": "2"}, "show": "f <= f_2 - 1"}
    forged["statement"] = {"let": {"f": "1"}, "show": "f <= f - 1"}
    assert "not the one that was checked" in verify_stored(forged | {"checksum": checksum(forged)}).problem


@pytest.mark.parametrize("name", ["f", "y"])
def test_an_inference_keeps_apart_the_names_of_its_claims(name):
    premise = claim("p", f"{name} >= 1", vars={"x": "real"}, let={name: "x^2 + 1"})
    user = claim("q", "f + y^2 >= 2", vars={"x": "real", "y": "real"}, let={"f": "x^2 + 2"})
    (inference,) = reasoning_claims(user, [premise])
    assert verify_stored(result_to_json(search(inference, prove=True, effort=0.02))).outcome == "replayed"


def test_a_name_may_be_used_again_where_its_other_meaning_does_not_show():
    stored = proved("g(1) >= 1 and all(h >= x for x in range(2))", vars={"x": "real[0, 1]"}, let=SHADOWED)
    assert verify_stored(stored).outcome == "replayed"


def test_a_key_cannot_show_one_value_and_hold_another(tmp_path):
    text = json.dumps({"schema": 2, "claims": [proved("1 <= 2")]})
    (tmp_path / "p.json").write_text(text.replace('"show": ', '"show": "2 <= 1", "show": '))
    with pytest.raises(InputError, match="has the key 'show' twice"):
        verify(tmp_path / "p.json")


def test_a_proof_that_names_its_rules_cannot_pass_for_old_text():
    stored = proved("1 <= 2")
    stored["proof"] |= {"unchecked": True, "steps": []}
    assert "names a rule" in verify_stored(stored | {"checksum": checksum(stored)}).problem


def test_a_false_verdict_that_passes_for_an_old_one_is_not_called_verified(tmp_path, monkeypatch, capsys):
    stored = proved("n > 0", vars={"n": "int[1, inf)"})
    false = result_to_json(search(claim("c", "n < 0", vars={"n": "int[1, inf)"}), effort=0.01))
    stored |= {key: false[key] for key in ("statement", "tree", "terms")}
    stored["proof"] = {"method": "arithmetic", "goal": "", "unchecked": True}
    path = tmp_path / "p.json"
    path.write_text(json.dumps({"schema": 2, "claims": [stored | {"checksum": checksum(stored)}]}))
    # As when the counterexample is too rare for a short search.
    monkeypatch.setattr("boundcheck.engine.verify.proofs.is_installed", lambda package: False)
    verified = verify(path)
    monkeypatch.setattr(command, "_verified", lambda *_: verified)
    for as_json in (True, False):
        with pytest.raises(typer.Exit):
            command.verify([path], jobs=1, as_json=as_json)
        shown = capsys.readouterr().out
        if as_json:
            assert json.loads(shown)["unverified"] == ["c"]
        else:
            assert shown.splitlines()[-1].startswith("NOT VERIFIED: the file calls c proved")


def test_a_subscript_out_of_range_cannot_pass_for_the_last_entry():
    stored = proved("a[7] == a[7]", vars={"a": "list(real, 2)"})
    assert (stored["verdict"], verify_stored(stored).outcome) == ("ill-posed", "replayed")
    forged = renamed(stored, "7", "-1")
    assert forged["statement"]["show"] == "a[-1] == a[-1]"
    assert verify_stored(forged).outcome == "opened, not re-checked"


def test_an_idle_value_does_not_spare_an_inference_from_its_claim():
    premise = claim("p", "x >= 0", vars={"x": "real[0, 1]"})
    false = claim("q", "x >= 1/2", vars={"x": "real[0, 1]"}, follows_from=["p"])
    *others, inference = (
        result_to_json(search(each, effort=0.02))
        for each in (premise, false, *reasoning_claims(false, [premise]))
    )
    forged = proved("1 <= 2") | {key: inference[key] for key in ("id", "role", "uses")}
    claims = [each | {"at": {"z": 1}} for each in json.loads(json.dumps([*others, forged]))]
    *_, entry = entries({"claims": [each | {"checksum": checksum(each)} for each in claims]})
    assert "it is not the inference" in verify_entry(entry).problem
