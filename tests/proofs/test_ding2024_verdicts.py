"""The search refutes the printed theorems, and errors planted in the repaired ones."""

import pytest

from boundcheck import Verdict, check, claim, sgd
from boundcheck.claims.statement import Statement
from boundcheck.functions import Sum
from proofs.ding2024 import paper

CLAIMS = {each.id: each for each in paper.claims}
NO_CAP = 3600  # the search is limited by its work, so these tests do not depend on the machine


def test_every_reading_of_every_claim_is_well_formed():
    assert all(isinstance(reading, Statement) for each in paper.claims for reading in each.readings.values())


@pytest.mark.parametrize("name", ["thm-3.1", "thm-3.2"])
def test_a_printed_theorem_is_refuted_under_every_reading(name):
    result = check(CLAIMS[name], prove=False, timeout=NO_CAP)
    assert [finding.verdict for finding in result.findings.values()] == [Verdict.REFUTED] * 54


class HalfExponent(sgd.Model):
    """Γ with N for 2N, wherever the mean error meets it."""

    def u(self, m):
        return self.in_turn(lambda j: self.A(j) ** (self.N / 2), 1, m - 1) * self.omega


class DoubledExponent(sgd.Model):
    def u(self, m):
        return self.in_turn(lambda j: self.A(j) ** (2 * self.N), 1, m - 1) * self.omega


s = sgd.Model(laws=["gaussian"])


def without(share):
    return s.forgetting <= s.repaired_upper - Sum(share, 1, s.M) / 2


PLANTED = {
    "upper without c": without(lambda m: s.alpha(m) * s.c(m)),
    "upper without Psi": without(lambda m: s.R2 * s.Psi(m) * s.g(m)),
    "upper without noise": without(lambda m: 2 * s.sigma**2 / (2 - s.eta * s.R2) * s.g(m)),
    "lower without its half": s.forgetting >= 2 * s.repaired_lower,
    "upper with 4N in Gamma": s.forgetting <= DoubledExponent(laws=["gaussian"]).repaired_upper,
    "lower with N in Gamma": s.forgetting >= HalfExponent(laws=["gaussian"]).repaired_lower,
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_error_is_refuted(name):
    planted = claim(name, PLANTED[name], assume=s.hypotheses(strict=False))
    assert check(planted, prove=False, timeout=NO_CAP).verdict == Verdict.REFUTED


@pytest.mark.acceptance
@pytest.mark.parametrize("name", ["thm-3.1-repaired", "thm-3.2-repaired", "thm-D.1-repaired"])
def test_a_repaired_theorem_is_proved(name):
    assert check(CLAIMS[name], timeout=NO_CAP).verdict == Verdict.PROVED


@pytest.mark.acceptance
@pytest.mark.parametrize("name", [each.id for each in paper.claims if each.repairs])
def test_every_repair_stands(name):
    assert check(CLAIMS[name], timeout=NO_CAP).verdict.stands
