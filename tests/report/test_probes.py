import json
from dataclasses import asdict

import pytest

from boundcheck.report.probes import probes
from boundcheck.studies.probe import Outcome
from tests.report.samples import paper, write_reports

FAILED = asdict(
    Outcome(
        id="too-tight",
        outcome="failed",
        examples=3,
        counterexample={"eta": 0.25},
        message="forgetting is above <b>it</b>, in this scenario:\n\neta = 0.25",
        expected="held",
        paper="squares",
        claim="It is small.",
    )
)


def store(folder, text):
    (folder / "probes").mkdir()
    (folder / "probes" / "probes.json").write_text(text)


def test_a_paper_shows_its_own_probes(tmp_path):
    held = FAILED | {"id": "loose", "outcome": "held", "examples": 100, "message": None}
    stored = [FAILED, held, FAILED | {"id": "foreign", "paper": "cubes"}]
    store(tmp_path, json.dumps({"schema": 1, "probes": stored, "seed": 7, "examples": 100}))
    write_reports([paper()], tmp_path)
    for name in ("index.html", "squares.md"):
        text = (tmp_path / name).read_text(encoding="utf-8").lower()
        for words in ("failed after 3 examples, which is not expected", "held at 100 examples", "eta = 0.25"):
            assert words in text
        assert "boundcheck probe --examples 100 --seed 7" in text
        assert "foreign" not in text
        assert "<b>it" not in text


def test_they_may_stand_in_the_folder_itself(tmp_path):
    stored = {"schema": 1, "probes": [FAILED], "seed": 0, "examples": 1}
    (tmp_path / "probes.json").write_text(json.dumps(stored))
    assert [probe.id for probe in probes(tmp_path, "squares")] == ["too-tight"]


@pytest.mark.parametrize("text", ["{", "[]", '{"schema": 1, "probes": [1], "seed": 0, "examples": 1}'])
def test_a_damaged_file_is_passed_over(tmp_path, text):
    store(tmp_path, text)
    assert probes(tmp_path, "squares") == []
