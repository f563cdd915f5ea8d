"""The steps of Goldfarb and Hand's proof, against verdicts worked out by hand (model-labelled)."""

import math

import pytest

from boundcheck import Verdict, check
from boundcheck.claims.statement import Statement
from proofs.goldfarb2023 import paper

CLAIMS = {claim.id: claim for claim in paper.claims}
FALSE = ["eq-25", "lem-F.8", "eq-75", "lem-F.9", "lem-F.9-as-used", "beta-norm", "step-86-87"]
PROVABLE = ["lem-F.12", "prop-2.2", "eq-100", "eq-103", "eq-104", "eq-105"]


def premises(name):
    return {name}.union(*map(premises, CLAIMS[name].uses))


def test_every_reading_is_well_formed_and_no_claim_carries_an_answer():
    for claim in paper.claims:
        assert all(isinstance(reading, Statement) for reading in claim.readings.values()), claim.id
        assert claim.source
        assert claim.expect is None


def test_each_first_failure_has_a_note_and_a_repair():
    repaired = {claim.repairs for claim in paper.claims}
    for name in (name for name in FALSE if premises(name) & set(FALSE) == {name}):
        assert CLAIMS[name].note
        assert name in repaired


def test_the_printed_proof_rests_on_false_steps():
    assert premises("thm-2.3") & set(FALSE) == {"lem-F.8", "eq-75", "lem-F.9", "beta-norm", "step-86-87"}


def test_the_repaired_theorem_is_proved_from_its_lemmas():
    finding = check(CLAIMS["thm-2.3-repaired"], timeout=600, search=False).finding
    assert finding.verdict == Verdict.PROVED
    used = {lemma.id for lemma in finding.lemmas}
    assert used >= {"noise-tail", "eq-87", "lem-F.5-sharp", "lem-F.6-sharp"}
    assert used.isdisjoint(FALSE)


@pytest.mark.parametrize("name", FALSE)
def test_the_search_refutes_a_false_step(name):
    assert check(CLAIMS[name], timeout=600, prove=False).verdict == Verdict.REFUTED


@pytest.mark.parametrize("name", PROVABLE)
def test_an_algebraic_step_is_proved(name):
    assert check(CLAIMS[name], timeout=600, effort=0.1).verdict == Verdict.PROVED


@pytest.mark.acceptance
@pytest.mark.parametrize("name", [name for name in CLAIMS if name not in FALSE])
def test_every_other_step_stands(name):
    assert check(CLAIMS[name], timeout=600).verdict.stands


@pytest.mark.acceptance
@pytest.mark.parametrize("name", ["lem-F.4", "lem-F.5", "lem-F.6"])
def test_the_best_constant_is_the_large_deviation_rate(name):
    assert check(CLAIMS[name], timeout=600).constants["c"] == pytest.approx((1 - math.log(2)) / 2, rel=0.01)
