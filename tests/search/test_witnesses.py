"""Witnesses are small, exact and repeatable, and what is said about them is right."""

import math
from fractions import Fraction

import numpy as np
import pytest

from boundcheck import claim
from tests.known import claims, search

SQUARE = claim(
    "square", "A^2 <= B^2", vars={"d": "int[1, inf)", "A": "psd(d)", "B": "psd(d)"}, assume=["A <= B"]
)


def is_psd(matrix):
    (a, b), (c, d) = matrix
    return b == c and a >= 0 and d >= 0 and a * d >= b * c


@pytest.mark.parametrize("seed", range(3))
def test_a_matrix_witness_can_be_checked_by_hand(seed):
    witness = search(SQUARE, seed=seed).witness
    A, B = (np.array(witness[name], dtype=object) for name in "AB")
    assert witness["d"] == 2
    assert all(x.denominator == 1 and abs(x) < 10 for x in (*A.flat, *B.flat))
    assert is_psd(A)
    assert is_psd(B - A)
    assert not is_psd(B @ B - A @ A)


def test_the_least_failing_size_is_found():
    harmonic = claim("harmonic", "sum(1/k for k in range(1, n + 1)) <= 5", vars={"n": "int[1, inf)"})
    assert search(harmonic).witness == {"n": 83}


@pytest.mark.parametrize("domain", ["unit(3)", "simplex(3)"])
def test_a_witness_lies_exactly_in_a_curved_domain(domain):
    x = search(claim("product", "x[0]*x[1]*x[2] <= 1/30", vars={"x": domain})).witness["x"]
    assert sum(entry ** (2 if domain == "unit(3)" else 1) for entry in x) == 1
    assert math.prod(x) > Fraction(1, 30)


def test_the_same_seed_gives_the_same_finding():
    assert search(SQUARE, seed=5).finding == search(SQUARE, seed=5).finding


def test_the_mending_factor_is_the_greatest_ratio():
    finding = search(claim("exp", "exp(x) <= 1 + x", vars={"x": "real[0, 1]"})).finding
    assert math.e / 2 <= finding.mend.factor <= math.e / 2 + 1e-3
    assert not finding.mend.growing
    assert finding.worst.witness == {"x": 1}


def test_rounding_at_extreme_points_does_not_inflate_the_factor():
    factor = search(claims("unseen/search")["compound-interest"]).finding.mend.factor
    assert 1 < factor <= math.e / 2.718281 + 1e-9


def test_an_unbounded_ratio_is_shown_growing():
    growing = search(claim("root", "sqrt(x) <= x", vars={"x": "real(0, 1]"})).finding.mend.growing
    assert list(growing) == sorted(growing)
    assert growing[-1] > 1e3


def test_a_ratio_that_rises_and_then_levels_off_gets_its_factor():
    mend = search(claim("saturating", "n/(n + 1000) <= 1/1000", vars={"n": "int[1, inf)"})).finding.mend
    assert (mend.factor, mend.growing) == (pytest.approx(1000, rel=1e-3), ())


def test_tightness_is_reported():
    coverage = search(
        claim("loose", "x*(1 - x) <= 1/2", vars={"x": "real[0, 1]"}), effort=0.1
    ).finding.coverage
    assert coverage.tightest_ratio == pytest.approx(0.5, abs=1e-6)


def test_an_isolated_pole_is_found():
    result = search(claim("pole", "1/(7*x - 3)^2 > 0", vars={"x": "real[0, 1]"}))
    assert (result.verdict, result.witness) == ("ill-posed", {"x": Fraction(3, 7)})


def test_a_counterexample_outranks_an_undefined_point():
    assert search(claim("both", "1/x <= 5", vars={"x": "real[0, 1]"})).verdict == "refuted"


@pytest.mark.parametrize("assume", [["x > 1", "x < 1"], ["x >= 1", "x <= 1 - 10^-15"], ["x^2 < 0"]])
def test_contradictory_assumptions_are_undecided(assume):
    result = search(claim("empty", "x <= 5", vars={"x": "real"}, assume=assume), effort=0.05, prove=True)
    assert result.verdict == "undecided"
    assert result.finding.remedy


def test_a_violation_with_no_rational_point_is_not_called_tested():
    result = search(claim("root", "x <= 1", vars={"x": "real"}, assume=["x^2 == 2"]), effort=0.2)
    assert result.verdict == "undecided"


def test_the_most_favourable_reading_decides():
    readings = {"strict": {"show": "x^2 > 0"}, "weak": {"show": "x^2 >= 0"}}
    result = search(claim("read", vars={"x": "real"}, readings=readings), effort=0.05)
    assert {name: finding.verdict for name, finding in result.findings.items()} == {
        "strict": "refuted",
        "weak": "tested",
    }
    assert result.verdict == "tested"
