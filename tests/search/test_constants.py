from dataclasses import replace

import pytest

from boundcheck import claim
from boundcheck.engine.verify.outcomes import EvidenceError
from boundcheck.engine.verify.results import verify_finding
from tests.known import claims, search

KNOWN = claims("unseen/constants")


@pytest.mark.parametrize("key", [key for key, known in KNOWN.items() if known.note])
def test_the_best_constant_is_found(key):
    result = search(KNOWN[key], effort=0.5)
    assert result.verdict == "tested"
    (value,) = result.constants.values()
    assert value == pytest.approx(float(KNOWN[key].note), rel=0.03 if key == "chi-square-tail" else 1e-3)
    assert result.finding.attained_at


@pytest.mark.parametrize("key", [key for key, known in KNOWN.items() if known.expect])
def test_a_point_or_a_family_defeats_every_value(key):
    result = search(KNOWN[key], effort=0.3)
    assert result.verdict == "refuted"
    assert list(verify_finding(result.statement, result.finding)) == ["witness, for every constant"]


def test_a_family_is_no_evidence_without_its_drift():
    result = search(KNOWN["defeated-near-zero"], effort=0.3)
    fixed = replace(result.finding, violation=replace(result.finding.violation, family={}))
    with pytest.raises(EvidenceError, match="does not defeat"):
        list(verify_finding(result.statement, fixed))


def test_a_huge_constant_is_not_mistaken_for_none():
    large = claim("large", "10^9*x <= C*x", vars={"x": "real[0, 1]"}, exists={"C": "real(0, inf)"})
    assert search(large, effort=0.2).verdict != "refuted"


def test_a_proof_names_the_constant():
    bound = claim(
        "bound", "x*y <= C*(x^2 + y^2)", vars={"x": "real", "y": "real"}, exists={"C": "real(0, inf)"}
    )
    result = search(bound, prove=True, effort=0.3)
    assert result.verdict == "proved"
    assert result.constants["C"] == pytest.approx(0.5, rel=1e-4)
    assert list(verify_finding(result.statement, result.finding)) == ["proof"]
