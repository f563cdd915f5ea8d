"""The committed audit is current, complete and sound."""

from functools import cache
from pathlib import Path

import pytest

from boundcheck import load
from boundcheck.claims.documents import read_document
from boundcheck.engine.cache import recalled
from boundcheck.engine.verify.results import verify_stored
from boundcheck.language.loading import bundled_papers

REPORTS = Path(__file__).parent.parent / "reports"


@cache
def stored(paper):
    return {claim["id"]: claim for claim in read_document(REPORTS / f"{paper}.json")["claims"]}


@pytest.mark.parametrize("paper", bundled_papers())
def test_no_statement_has_changed_since_the_report(paper):
    claims = load(paper).checks()
    assert list(stored(paper)) == [claim.id for claim in claims], "run `make report`"
    assert [claim.id for claim in claims if recalled(claim, stored(paper)[claim.id]) is None] == []


@pytest.mark.parametrize(
    ("paper", "key"), [(paper, key) for paper in bundled_papers() for key in stored(paper)]
)
def test_the_evidence_replays(paper, key):
    claim = stored(paper)[key]
    outcome = verify_stored(claim)
    assert (outcome.problem, outcome.unchecked) == ("", ())
    assert claim["verdict"] != "undecided"
    assert "repairs" not in claim or claim["verdict"] in ("proved", "tested")
