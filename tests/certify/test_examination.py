"""One point at a time: domains are met exactly, and nothing is decided by rounding."""

from fractions import Fraction as F

import pytest

import boundcheck
from boundcheck.certify.constants import defeat_every_value
from boundcheck.certify.examination import examine
from boundcheck.certify.second_opinion import second_opinion
from boundcheck.claims.evidence import Drift, Sampling
from boundcheck.claims.points import as_point, exact_from_json, witness_to_json
from boundcheck.support.meter import Meter
from tests.language.helpers import outcome_at, verdict_at

TINY = F(1, 10**30)


@pytest.mark.parametrize(
    ("domain", "inside", "outside"),
    [
        ("real(0, 1]", [1, TINY], [0, 1 + TINY]),
        ("real[0, sqrt(2))", [0, F(141, 100)], [F(142, 100)]),
        ("int(1/2, 3)", [1, 2], [0, 3, F(3, 2)]),
        ("vector(2)", [[0, 0]], [[0], [0, 0, 0], 0]),
        ("unit(2)", [[F(3, 5), F(-4, 5)]], [[1, TINY]]),
        ("simplex(2)", [[0, 1]], [[2, -1], [0, 0]]),
        ("sym(2)", [[[0, 1], [1, 0]]], [[[0, 1], [1 + TINY, 0]]]),
        ("psd(2)", [[[1, 1], [1, 1]]], [[[0, 0], [0, -1]], [[1, 1], [0, 1]], [[1, 1], [1, 1 - TINY]]]),
        ("pd(2)", [[[1, 1], [1, 1 + TINY]]], [[[1, 1], [1, 1]]]),
        ("pd(1)", [[[1]]], [[[0]]]),
        ("orthogonal(2)", [[[0, -1], [1, 0]]], [[[1, 1], [1, -1]]]),
        ("projection(2)", [[[0, 0], [0, 0]]], [[[1, 1], [0, 0]]]),
        ("projection(2, 1)", [[[F(1, 2)] * 2] * 2], [[[1, 0], [0, 1]]]),
        ("list(list(int[0, 1], 1), range(1, 3))", [[[0], [1]]], [[[0], [2]], [[0]]]),
        ("list(unit(2), 0)", [[]], [[[1, 0]]]),
    ],
)
def test_membership(domain, inside, outside):
    claim = boundcheck.claim("c", "0 > 1", vars={"x": domain})
    assert {verdict_at(claim, x=value) for value in inside} == {"Violation"}
    assert {verdict_at(claim, x=value) for value in outside} == {"Outside"}


def test_a_domain_with_an_undefined_end_has_no_members():
    claim = boundcheck.claim("c", "eta*L <= 1", vars={"L": "real", "eta": "real(0, 1/L]"}, assume=["L > 0"])
    assert verdict_at(claim, L=0, eta=1) == "Outside"


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("exp(x) <= 1 + x + x^2/2 + x^3/6", "Violation"),
        ("exp(x) >= 1 + x + x^2/2 + x^3/6", "Holds"),
        ("sqrt(2)*sqrt(2) < 2", "Unknown"),
        ("sqrt(2)*sqrt(2) != 2", "Unknown"),
        ("max(sqrt(2)*sqrt(2), 2) > 2", "Unknown"),
        ("1/(pi - pi) > 0", "Unknown"),
        ("sqrt(pi - pi) >= 0", "Unknown"),
        ("sin(pi) == 0 or 1/0 > 0", "Unknown"),
        ("sin(pi) == 0 and 0 > 1", "Violation"),
        ("floor(log(e)) == 0", "Unknown"),
        ("(pi - pi)^2 < x", "Holds"),
        ("tr(sqrtm(pi*[[1, 3], [3, 9]])) >= 0", "Unknown"),
        ("eigmin(pi*I(3)) < 3", "Violation"),
        ("[[1, 5], [0, 1]] >= 0", "NotDefined"),
    ],
)
def test_close_calls(show, expected):
    assert verdict_at(boundcheck.claim("c", show, vars={"x": "real"}), x=TINY) == expected


def test_a_violation_names_the_link_and_the_index_that_fail():
    show = "all(0 <= i <= x for i in range(first, last))"
    claim = boundcheck.claim("c", show, vars={"x": "real"}, let={"first": "1", "last": "first + 9"})
    violation = outcome_at(claim, x=F(5, 2))
    assert (str(violation.link), violation.indices) == ("i <= x", {"i": 3})
    assert (violation.left, violation.right, violation.method) == ("3", "5/2", "exact")
    assert second_opinion(violation, as_point({"x": F(5, 2)}, claim.default.variables)) == "agrees"


@pytest.mark.parametrize(
    ("show", "power", "is_defeated"),
    [
        ("x^2 <= c*x", 1, True),
        ("x*log(x) <= c*x", 1, True),
        ("sqrt(x) <= c*x", -1, True),
        ("1/x <= exp(-c*x)", 1, True),
        ("x + 1 <= c*x", 1, False),
        ("1000*log(x) <= c*x", 1, False),
        ("sqrt(x^2 + 1) - x <= c/x", 1, False),
        ("exp(x) - 1 <= c*x", -1, False),
        ("c*x <= log(1 + x)", -1, False),
        ("x^2 <= x^c", 1, False),
    ],
)
def test_a_family_defeats_every_constant_only_if_the_ratio_is_unbounded(show, power, is_defeated):
    statement = boundcheck.claim("c", show, vars={"x": "real(0, inf)"}, exists={"c": "real(0, inf)"}).default
    point, family = as_point({"x": 1}, statement.variables), {"x": Drift(anchor="0", power=power)}
    assert (defeat_every_value(statement, point, family, Meter()) is not None) == is_defeated


def test_witnesses_are_stored_exactly():
    witness = {"n": 2**53 + 1, "A": [[F(3, 7), -2]]}
    assert witness_to_json(witness) == {"n": "9007199254740993", "A": [["3/7", -2]]}
    assert {name: exact_from_json(value) for name, value in witness_to_json(witness).items()} == witness
    for damaged in ("1/0", "1e999999999", True, None):
        with pytest.raises(ValueError, match="not an integer or a fraction"):
            exact_from_json(damaged)


def test_a_narrow_statistical_refutation_of_a_quantifier_can_be_described():
    show, random = "all(P(x*y <= i) <= c for i in range(1))", {"x": "normal()", "y": "normal()"}
    statement = boundcheck.claim("narrow", show, vars={"c": "real"}, random=random).default
    points = ({statement.expanded.variables[0]: F(c, 1000)} for c in range(360, 390))
    outcomes = [examine(statement, point, Meter(), sampling=Sampling(0, 1000, 1e-9)) for point in points]
    assert {outcome.link.op for outcome in outcomes if hasattr(outcome, "link")} == {"le", "all"}
