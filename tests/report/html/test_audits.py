"""The page of the committed audits, read as a referee would need it."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from boundcheck.claims.documents import audits_from_json, read_document
from boundcheck.report.html import views
from boundcheck.report.html.page import page
from boundcheck.studies.table import register_operations

REPORTS = Path(__file__).parents[3] / "reports"


def steps_of(step):
    yield step
    for part in step.steps:
        yield from steps_of(part)


@pytest.mark.parametrize("paper", ["ding2024", "goldfarb2023"])
def test_every_cited_lemma_is_stated_and_no_formula_is_cut_short(paper, tmp_path, monkeypatch):
    register_operations()
    monkeypatch.setattr(views, "_MAX_SLICES", 0)  # plots take long, and hold no formula
    (audit,) = audits_from_json(read_document(REPORTS / f"{paper}.json"))
    html = page([replace(audit, figures=())], [paper], tmp_path, {})
    main = html[html.index("<main>") : html.index("</main>")]

    findings = [finding for result in audit.results for finding in result.findings.values()]
    proofs = list(filter(None, (finding.proof or finding.conditional_proof for finding in findings)))
    steps = [step for proof in proofs for step in steps_of(proof)]
    assert len(proofs) >= 30
    assert not any(step.unchecked for step in steps), (
        "the audit is from an earlier release: run `make report`"
    )

    cited = {name for step in steps for name in step.lemmas}
    stated = re.findall(r'id="lemma/([^"]+)"><h4>[^<]+</h4>\s*<dl class="statement">', main)
    assert cited
    assert sorted(cited) == stated
    assert cited == set(re.findall(r'href="#lemma/([^"]+)"', main))

    shown = "".join(re.findall(r'<div class="proof">.*?<dl class="facts ties">', main, re.DOTALL))
    assert shown.count('class="idea"') >= 30
    assert "..." not in re.sub(r"<dt>reproduce.*?</dd>", "", shown)
    assert not any(re.search(r"(?<!, )\\ldots", step.latex) for step in steps)
    # Only ids and commands are set as code.
    assert re.findall(r'(?<!"name">)(?<!"command">)<code>.{60}', main) == []
    # And no sentence prints a term as it would be typed.
    words = re.sub(r"<math>.*?</math>|<[^>]+>", "", "".join(re.findall(r'<p class="line why">.*?</p>', main)))
    assert re.findall(r".{20}(?:\^|\*|range\(|<=|&lt;=|&gt;=).{20}", words) == []
