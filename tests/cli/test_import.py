"""`boundcheck import`, and the tutorial's way from a paper to its slip."""

import json
import re
import shutil
from pathlib import Path

import pytest

from boundcheck import InputError, verify
from tests.commands import QUICK, run_here

ROOT = Path(__file__).parents[2]


@pytest.fixture
def paper(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return "examples/step-size/paper.tex"


def test_the_json_gives_the_path_and_the_counts(paper):
    summary = json.loads(run_here("import", paper, "--out", "a/b.toml", "--json").stdout)
    assert [summary[key] for key in ("path", "displays", "links", "readable")] == ["a/b.toml", 5, 7, 6]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.tex"], "cannot be read"),
        (["paper.pdf"], "must be LaTeX"),
        (["examples/step-size/macros.tex"], "no display"),
        (
            ["examples/step-size/paper.tex", "--out", "examples/step-size/tuning.tex", "--force"],
            "is an input",
        ),
    ],
)
def test_bad_input(words, cause, paper):
    with pytest.raises(InputError, match=cause):
        run_here("import", *words)


def test_the_tutorial_names_the_slip_within_ten_edits(paper):
    guide = (ROOT / "docs/audit-your-own-paper.md").read_text()
    summary = run_here("import", paper).stdout
    assert summary in guide
    unedited = run_here("check", "paper.claims.toml", *QUICK)
    assert unedited.exit_code == 3
    assert "look first at eq:means" in " ".join(unedited.stdout.split())

    path, diff = Path("paper.claims.toml"), re.search(r"```diff\n(.*?)```", guide, re.S)[1]
    edits = re.findall(r"(?:^ (.*)\n)?^-(.*\n)(?:\+(.*\n))?", diff, re.M)
    assert 0 < len(edits) <= 10
    for anchor, old, new in edits:
        text = path.read_text()
        start = text.index(old, text.index(anchor))
        path.write_text(text[:start] + new + text[start + len(old) :])
    run_here("import", paper)

    assert run_here("check", path, "--out", "report", *QUICK).exit_code == 1
    report = json.loads(Path("report/paper.json").read_text())
    assert report["papers"][0]["findings"]["root_causes"] == ["eq:means"]
    assert [claim["place"] for claim in report["claims"] if claim["verdict"] == "refuted"] == [
        "tuning.tex:15"
    ]
    assert (
        "tuning.tex:15"
        in Path("report/paper.md").read_text().partition("## Root causes")[2].partition("##")[0]
    )
    assert verify("report/paper.json").ok
