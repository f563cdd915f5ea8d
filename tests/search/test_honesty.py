"""`tested` rests on points that were decided, and what is said about a result is true of it."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest

from boundcheck import claim
from boundcheck.report.facts import facts
from tests.known import search

NORMALS = {"x": "normal()", "y": "normal()"}


def checked(show, effort=0.04, *, prove=False, assume=(), random=None, **domains):
    made = claim("claim", show, vars=domains, assume=list(assume), random=random or {})
    return search(made, effort=effort, prove=prove)


def said(result):
    return "\n".join(span for fact in facts(result) for span in fact.line if isinstance(span, str))


@pytest.mark.parametrize(
    ("show", "domains"),
    [
        ("sin(x)^2 + cos(x)^2 != 1", {"x": "real[1, 2]"}),
        ("not (log(x^2) >= 2*log(x))", {"x": "real(1, 5)"}),
        ("cos(pi*n/2)^2 > 0", {"n": "int[0, inf)"}),
        ("1/sin(pi*n)^2 > 0", {"n": "int[1, inf)"}),
        ("sin(x) > 0", {"x": "real[1, pi]"}),
        ("log(6) < log(2) + log(3)", {}),
        ("1 + exp(-10^6) <= 1", {}),
        ("1 + exp(-x) <= 1", {"x": "real[10^6, 10^7]"}),
    ],
)
def test_a_false_claim_that_hangs_on_a_tie_is_undecided(show, domains):
    assert checked(show, **domains).verdict == "undecided"


@pytest.mark.parametrize(
    ("show", "place"),
    [
        ("sin(x) < 1", math.pi / 2),
        ("all(sin(x) < k for k in range(1, 4))", math.pi / 2),
        ("x*log(x) > -1/e", 1 / math.e),
        ("1/(x^2 - 2) != 0", math.sqrt(2)),
        ("abs(1/(exp(x) - 3)) >= 0", math.log(3)),
    ],
)
def test_an_irrational_tie_or_pole_is_located(show, place):
    result = checked(show, 0.1, x="real(0, 2)")
    assert result.verdict == "undecided"
    assert f"x ≈ {place:.12g}" in said(result)


@pytest.mark.parametrize(
    ("show", "domain", "assume"),
    [
        ("sin(x) < 1", "real[1, pi/2)", []),
        ("(x^2 - 2)^2 > 0", "real[1, 2]", ["x^2 != 2"]),
        ("(x^2 - 2)^2 + 10^-50 > 0", "real[1, 2]", []),
    ],
)
def test_an_irrational_tie_that_is_excluded_or_just_missed_does_no_harm(show, domain, assume):
    assert checked(show, 0.1, assume=assume, x=domain).verdict == "tested"


def test_a_small_counterexample_is_found_inside_large_matrices():
    result = checked("tr(A*B) <= tr(A)*tr(B)/2", A="psd(64)", B="psd(64)")
    a, b = (np.array(result.witness[name]) for name in "AB")
    assert 2 * (a * b).sum() > a.trace() * b.trace()


def test_a_true_claim_about_large_matrices_is_tested():
    assert checked("tr(A*B) <= opnorm(A)*tr(B)", A="psd(50)", B="psd(50)").verdict == "tested"


@pytest.mark.acceptance
@pytest.mark.parametrize(
    ("show", "domain", "verdict"),
    [
        ("P(sin(x) + sin(y) > t) >= 10^-7", "real[0, 3]", "undecided"),
        ("P(sin(x) + sin(y) > t) > 0", "real[0, 3]", "undecided"),
        ("P(sin(x) + sin(y) <= t) < 1", "real[0, 3]", "undecided"),
        ("P(x*y > t) > 1e-7", "int[30, 33]", "undecided"),
        ("E(exp(x*y/2)*(1 if x*y > 30*t else 0)) >= 0.1", "int[0, 3]", "undecided"),
        ("P(sin(x)*y > t) >= exp(-t^2)/100", "real[0, 10]", "tested"),
        ("P(sin(x)*y > t) < exp(-t^2/2)", "int[0, 100]", "tested"),
    ],
)
def test_an_outcome_that_no_draw_has_is_excused_only_in_a_thinning_tail(show, domain, verdict):
    assert checked(show, 0.2, random=NORMALS, t=domain).verdict == verdict


@pytest.mark.parametrize("show", ["tanh(x) < 1", "1 - exp(-x^2) < 1", "log(x^2) == 2*log(x)"])
def test_an_identity_or_a_saturated_function_still_stands(show):
    assert checked(show, x="real(0, inf)").verdict == "tested"


@pytest.mark.parametrize("show", ["2^-x*pi <= pi/2^x", "floor(pi/4^x) == 0", "floor(2^x) <= 2^x"])
def test_a_tie_between_astronomic_numbers_does_not_abort(show):
    assert checked(show, 0.1, x="real[1, inf)").verdict == "tested"


def test_an_equation_of_vectors_is_tested_with_its_sides_meeting():
    result = checked("2*x == x + x", x="vector(2)")
    assert (result.verdict, result.finding.coverage.closest_margin) == ("tested", 0)


@pytest.mark.parametrize(
    ("show", "domains", "fails"),
    [
        ("n % 2 == 0", {"n": "int[10^20, inf)"}, lambda n: n % 2),
        ("n != 2^53 + 1", {"n": "int[1, inf)"}, lambda n: n == 2**53 + 1),
        ("a^3 + b^3 != 1729", {"a": "int[1, 100]", "b": "int[a, 100]"}, lambda a, b: a**3 + b**3 == 1729),
        ("(3^n - 3) % n != 0 or n % 91 != 0", {"n": "int[2, 400]"}, lambda n: (3**n - 3) % n == n % 91 == 0),
        ("x*y <= 10^90", {"x": "real", "y": "real"}, lambda x, y: x * y > 10**90),
        ("x >= 10^-50", {"x": "real(0, 1)"}, lambda x: 0 < x * 10**50 < 1),
        ("norm(x) <= 10^70", {"x": "vector(2)"}, lambda x: x[0] ** 2 + x[1] ** 2 > 10**140),
        ("x^3 < 3", {"x": "real[1, 1.44224957030740839]"}, lambda x: x**3 > 3),
        ("sum(1/10 for k in range(3000)) != 300", {}, lambda: True),
    ],
)
def test_a_point_that_floats_miss_is_found(show, domains, fails):
    result = checked(show, 0.3, **domains)
    assert result.verdict == "refuted"
    assert fails(**result.witness)


def test_a_pole_at_an_integer_that_the_claim_does_not_spell_is_found():
    result = checked("1/(3*n - 370368) <= 1", 0.2, n="int[1, 10^9]")
    assert (result.verdict, result.witness) == ("ill-posed", {"n": 123456})


@pytest.mark.parametrize(
    ("show", "domains", "assume", "count"),
    [
        ("binomial(n, k) <= 2^n", {"n": "int[0, 12]", "k": "int[0, n]"}, [], 13 * 14 // 2),
        ("sum(g) <= n", {"n": "int[1, 5]", "g": "list(int[0, 1], n)"}, [], 2 + 4 + 8 + 16 + 32),
        ("i != j", {"i": "int[1, inf)", "j": "int"}, ["i < j", "j <= 9", "i <= 9"], math.comb(9, 2)),
    ],
)
def test_a_small_domain_is_gone_through_at_any_effort(show, domains, assume, count):
    result = checked(show, 0.001, assume=assume, **domains)
    assert f"no counterexample among all {count} admissible points" in said(result)
    assert "each in exact or ball arithmetic" in said(result)


def test_a_point_is_counted_once():
    coverage = checked("x + n >= 0", x="real[1/3, 1/3]", n="int[1, 7]").finding.coverage
    assert (coverage.points, coverage.exhaustive) == (7, False)


def test_ranges_reach_closed_ends_and_stay_inside_open_ones():
    result = checked("x*y <= 7", x="real[-2, 3]", y="real(0, 1)")
    ranges = result.finding.coverage.ranges
    assert ranges["x"] == (-2, 3)
    assert 0 < ranges["y"][0] < ranges["y"][1] < 1
    assert re.search(r"x from -2 to 3; y from 1e-\d+ to 0\.9999", said(result))


@pytest.mark.parametrize(
    ("show", "meet"), [("exp(-x) <= 2*exp(-x)", False), ("2*x <= 1 + x^2", True), ("x <= x + 1/2", True)]
)
def test_the_sides_are_said_to_meet_only_to_within_rounding_and_not_by_underflow(show, meet):
    text = said(checked(show, x="real[0, inf)"))
    assert ("the sides met" in text or "a fraction" in text) == meet


def test_a_sample_says_what_it_could_not_see():
    result = checked("P(sin(x*y) > t) <= 3/4", random=NORMALS, t="real[0, 1]")
    assert "500 draws a point" in said(result)
    assert "no probability below 0.002" in said(result)
    assert "sides met" not in said(result)


@pytest.mark.acceptance
def test_an_event_that_no_draw_meets_is_not_excused_without_an_enclosure():
    """The inner mean is at most 1, so the probability is 0 from there on."""
    random, let = {**NORMALS, "u": "uniform(0, 1)"}, {"f(a)": "E(cos(a*x*u))"}
    made = claim("claim", "P(f(y) > t) >= 0.1", vars={"t": "real[-2, 2]"}, random=random, let=let)
    assert search(made, effort=0.05, prove=False).verdict == "undecided"


@pytest.mark.parametrize(("relation", "verdict"), [("<=", "tested"), ("<", "undecided")])
def test_a_sampled_tie_counts_against_a_strict_claim(relation, verdict):
    assert checked(f"P(sin(x*y) > 0) {relation} 1/2", random=NORMALS).verdict == verdict


@pytest.mark.parametrize(
    ("show", "domain", "factor"),
    [
        ("x <= 3", "real[0, 3*10^7]", 1e7),
        ("1/(x^2 + 10^-6) <= 1", "real", 1e6),
        ("x <= 5", "int[1, 300]", 60),
    ],
)
def test_a_large_but_bounded_ratio_gets_its_factor(show, domain, factor):
    result = checked(show, x=domain)
    assert (result.finding.mend.factor, result.finding.mend.growing) == (pytest.approx(factor, rel=2e-3), ())
    assert "no constant factor" not in said(result)


def test_the_worst_gap_is_shown():
    assert "a gap of 29999997 " in said(checked("x <= 3", x="real[0, 3*10^7]"))


def test_no_factor_is_offered_where_the_ratio_has_no_bound():
    growing = checked("1/(1 - x) <= 5", x="real[0, 1)")
    assert "no constant factor seems to do" in said(growing)
    needed = 1 / (1 - Fraction(growing.finding.mend.witness["x"])) / 5
    assert growing.finding.mend.factor == pytest.approx(float(needed), rel=2e-3)
    assert "no factor up to 1e300" in said(checked("x + 1 <= x^2", x="real[0, 1]"))


@pytest.mark.parametrize(
    ("domains", "assume", "verdict"),
    [
        ({"d": "int[300, inf)", "A": "psd(d)"}, [], "proved"),
        ({"A": "psd(60)"}, ["tr(A) <= 1"], "proved"),
        ({"A": "psd(60)"}, ["tr(A*A) < 0"], "undecided"),
    ],
)
@pytest.mark.acceptance
def test_a_proof_at_a_large_size_needs_only_some_admissible_point(domains, assume, verdict):
    assert checked("tr(A) >= 0", prove=True, assume=assume, **domains).verdict == verdict
