"""The examples in the README and the docs work as they are written."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from boundcheck import load
from boundcheck.claims.graph import ProofGraph
from boundcheck.language.claim_files import paper_from
from tests.commands import QUICK, run
from tests.known import search

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, containing=""):
    return [
        pytest.param(block, id=f"{page.name}-{position}")
        for page in PAGES
        for position, block in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)
        )
        if containing in block
    ]


@pytest.mark.parametrize("block", blocks("python"))
def test_python_examples_run(block, tmp_path):
    done = subprocess.run([sys.executable, "-c", block], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("block", blocks("toml", "[[claim]]"))
def test_claim_files_pass(block):
    results = [search(claim, effort=0.1) for claim in paper_from(tomllib.loads(block), "example").checks()]
    assert [result for result in results if not result.passed] == []


@pytest.mark.parametrize("block", blocks("console", '$ boundcheck check "'))
def test_one_line_checks_give_the_verdict_shown(block):
    for line, shown in re.findall(
        r"^\$ boundcheck (check .*)\n((?:[^$].*\n)*)", block.replace("\\\n", ""), re.M
    ):
        done = run(*shlex.split(line), *QUICK)
        assert done.returncode == int("refuted" in shown)
        assert shown.splitlines()[:1] in ([], done.stdout.splitlines()[:1])


def test_the_guide_finds_what_it_says(tmp_path):
    guide = (ROOT / "docs/audit-your-own-paper.md").read_text()
    (tmp_path / "regret.py").write_text(re.search(r"```python\n(.*?)```", guide, re.S)[1])
    results = [search(claim, effort=0.1) for claim in load(tmp_path / "regret.py").claims]
    graph = ProofGraph(results)
    diagnosis = graph.diagnosis(graph.proof("thm"))
    assert results[0].witness == {"t": 2}
    assert [list(diagnosis.root_causes), list(diagnosis.inherited)] == [["lem-1"], ["lem-2"]]
    assert [result.verdict.stands for result in results[2:]] == [True, True]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", re.sub(r"`[^`\n]*`", "", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []
