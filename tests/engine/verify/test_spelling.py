"""Shown text may be printed in any way that means the same, and in no other."""

import pytest

from boundcheck import claim, variables
from boundcheck.claims.storage import checksum, result_to_json
from boundcheck.engine.verify.results import verify_stored
from boundcheck.functions import let, operator, tr
from tests.known import search


@pytest.fixture(scope="module")
def results():
    show = "all(S*k <= 0.5 for k in range(3))"
    text = claim("text", show, vars={"x": "real[0, 1]", "y": "real"}, let={"S": "x + y"}, assume=["y >= 0"])
    (H,) = variables(H="psd(2)")
    python = claim("python", tr(let("M", operator(lambda A: H * A * H, 2))(H)) <= 1)
    return {each.id: search(each, effort=0.02) for each in (text, python)}


@pytest.mark.parametrize(
    ("name", "key", "change", "is_the_same"),
    [
        ("text", "statement", {"show": "all(1/2 ≥ (S)·k for k in range(0, 3))"}, True),
        ("text", "statement", {"vars": {"y": "real(-inf, inf)", "x": "real[0,1]"}}, True),
        ("text", "violation", {"fails": "(x + y)*k ≤ 1/2"}, True),
        ("text", "statement", {"show": "all(S*k <= 0.5 for k in range(2))"}, False),
        ("text", "statement", {"let": {"S": "x - y"}}, False),
        ("text", "statement", {"vars": {"x": "real[0, 1)", "y": "real"}}, False),
        ("text", "statement", {"assume": []}, False),
        ("text", "statement", {"show": "no such thing"}, False),
        ("text", "violation", {"fails": "x + y*k <= 0.5"}, False),
        ("python", "statement", {"show": "(tr(M( H ))) ≤ 1", "let": {"M": "A->(H*A)*H"}}, True),
        ("python", "statement", {"show": "tr(M(H)) <= 2"}, False),
        ("python", "statement", {"let": {"M": "A -> H*A"}}, False),
        ("python", "statement", {"vars": {"H": "sym(2)"}}, False),
        ("python", "violation", {"fails": "tr(M(H)) < 1"}, False),
    ],
)
def test_text_is_held_to_its_meaning(results, name, key, change, is_the_same):
    stored = result_to_json(results[name])
    assert stored[key] | change != stored[key]
    stored[key] |= change
    outcome = verify_stored(stored | {"checksum": checksum(stored)}).outcome
    assert outcome == ("replayed" if is_the_same else "wrong")
