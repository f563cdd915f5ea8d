"""Checking a claim at given values."""

import json
from fractions import Fraction

import numpy as np
import pytest

from boundcheck import InputError, claim
from boundcheck.certify.evaluation import evaluation
from boundcheck.claims.storage import checksum, result_from_json, result_to_json
from boundcheck.claims.typesetting import as_text
from boundcheck.engine.narrowing import narrowed
from boundcheck.engine.verify.results import verify_stored
from boundcheck.language.values import parse_values
from tests.known import search

DRIFT = claim(
    "drift",
    "all(abs(x[t]) <= 2*eta for t in range(T + 1))",
    vars={"T": "int[1, inf)", "L": "real[0, 9]", "eta": "real(0, 1/L]", "g": "list(real, range(1, T + 1))"},
    let={"x[0]": "0", "x[t] for t in range(1, T + 1)": "x[t - 1] - eta*g[t]"},
    assume=["g[1] >= 0"],
)


def checked(stated, at):
    result = search(stated, at=at, prove=True, effort=0.03)
    stored = json.loads(json.dumps(result_to_json(result)))
    assert verify_stored(stored).problem == ""
    assert result_from_json(stored).findings == result.findings
    return result


def test_values_are_read_exactly():
    assert parse_values("T = 6, g = [1, -0.1, 2/3], A = diag([1, 2^-1]), e = [],") == {
        "T": 6,
        "g": [1, Fraction(-1, 10), Fraction(2, 3)],
        "A": [[1, 0], [0, Fraction(1, 2)]],
        "e": [],
    }
    given = {"eta": 0.1, "L": "1/3", "g": np.array([1.5, 2])}
    assert narrowed(DRIFT, given).at == {
        "T": 2,
        "L": Fraction(1, 3),
        "eta": Fraction(1, 10),
        "g": [Fraction(3, 2), 2],
    }


def test_the_rest_is_searched_and_the_witness_is_whole():
    result = checked(DRIFT, {"g": [1, 1, 1]})
    assert (result.verdict, result.witness["T"], result.witness["g"]) == ("refuted", 3, [1, 1, 1])
    assert result.finding.violation.indices == {"t": 3}
    assert 0 < result.witness["eta"] * result.witness["L"] <= 1


def test_a_fixed_variable_still_limits_those_in_its_domain():
    bound = claim("c", "L <= 2", vars={"L": "real[0, 9]", "eta": "real(0, 1/L]"})
    assert checked(bound, {"eta": "1/2"}).verdict.stands
    assert checked(bound, {"eta": "1/3"}).verdict == "refuted"


def test_a_proof_is_of_a_statement_that_shows_the_values():
    result = checked(claim("c", "x*y^2 >= 0", vars={"x": "real", "y": "real"}), "x = 2")
    assert result.verdict == "proved"
    assert as_text(result.statement) == {"vars": {"y": "real"}, "let": {"x": "2"}, "show": "x*y^2 >= 0"}


def test_with_all_fixed_each_hypothesis_and_both_sides_are_given():
    result = checked(DRIFT, "L = 1, eta = 1/2, g = [1, -3]")
    assert result.verdict.stands
    assert [(row.role, row.holds, row.left, row.right) for row in result.finding.evaluation] == [
        ("assume", True, "1", "0"),
        ("show", True, "0", "1"),
        ("show", True, "1/2", "1"),
        ("show", True, "1", "1"),
    ]


def test_values_that_miss_an_assumption_decide_nothing():
    result = checked(DRIFT, "L = 1, eta = 1, g = [-5]")
    assert (result.verdict, result.finding.evaluation[0].holds) == ("undecided", False)
    assert "g[1] >= 0 is false" in result.finding.reason


@pytest.mark.parametrize(
    ("domain", "value", "side", "expected"),
    [
        ("vector(d)", [3], "tr(x*x.T)", "9"),
        ("vector(d)", [], "norm(x)", "0"),
        ("matrix(d, n)", [[1, 2, 3]], "(x.T*x)[1, 2]", "6"),
        ("matrix(d, n)", [[1], [2]], "(x*x.T)[1, 1]", "4"),
        ("list(psd(d), n)", [[[2, 1], [1, 2]], [[1, 0], [0, 5]]], "det(x[0])*x[1][1, 1]", "15"),
        ("list(list(int, range(1, d + 1)), n)", [[1, 2, 3], [4, 5, 6]], "x[1][2]", "5"),
    ],
)
def test_arrays_of_every_shape_keep_their_meaning(domain, value, side, expected):
    sizes = {name: "int[0, inf)" for name in "dn" if f"{name})" in domain or f"({name}," in domain}
    stated = claim("c", f"{side} <= 99", vars={"d": "int[0, inf)", **sizes, "x": domain})
    (row,) = evaluation(narrowed(stated, {"x": value}).default)
    assert row.left == expected


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ({"Eta": 1}, "no variable 'Eta'; did you mean 'eta'"),
        ({"T": 0}, r"T = 0 is not in int\[1, inf\)"),
        ({"T": 1.5}, "T = 3/2 is not in int"),
        ({"T": [1]}, r"T = \[1\] is not in int"),
        ({"T": []}, r"T = \[\] is not in int"),
        ({"L": 2, "eta": 1}, r"eta = 1 is not in real\(0, 1/L\]"),
        ({"L": 0, "eta": 1}, "division by zero"),
        ({"T": 3, "g": [1, 2]}, "wrong shape.* has 3 entries"),
        ({"g": 1}, "g = 1 is not in list"),
        ({"g": [[1], [2, 3]]}, "differ in length"),
        ({"L": float("nan")}, "L: nan is not a number"),
        ({"L": True}, "L: True is not a number"),
        ("L = sqrt(2)", "not a rational number"),
        ("L = 1, L = 2", "given twice"),
        ("L 1", "is not a name and a value"),
        ([1], "must give values by name"),
    ],
)
def test_bad_values_are_named(at, message):
    with pytest.raises(InputError, match=message):
        narrowed(DRIFT, at)


NESTED = {"M": "int[1, inf)", "T": "int[1, M]", "t": "int[1, T]", "g": "vector(T)"}


@pytest.mark.parametrize(
    ("at", "problem"),
    [("t = 5, T = 3", r"t = 5 is not in int\[1, T\]"), ("T = 10^5000", "more than the limit")],
)
def test_a_value_is_checked_though_a_domain_further_up_is_free(at, problem):
    with pytest.raises(InputError, match=problem):
        narrowed(claim("c", "t <= T", vars=NESTED), at)


def test_a_size_is_read_off_though_its_own_domain_is_free():
    result = checked(claim("c", "M <= 1", vars=NESTED), "g = [1, 2]")
    assert (result.verdict, result.witness["T"]) == ("refuted", 2)


def test_a_matrix_of_one_column_is_given_as_rows():
    assert checked(claim("c", "A[1, 0] == 2", vars={"A": "matrix(2, 1)"}), "A = [[1], [2]]").verdict.stands


@pytest.mark.parametrize("change", [{"x": "1/3"}, {"g": [1, 3]}, {"d": 2}])
def test_the_values_shown_are_those_that_were_fixed(change):
    declared = {"x": "real", "d": "int[1, 9]", "A": "sym(d)", "g": "list(real, range(1, 3))"}
    stated = claim("c", "x*A*A + g[1]*I(d) >= 0", vars=declared)
    stored = result_to_json(checked(stated, "x = 1/2, d = 1, g = [1, 2]"))
    stored["at"] |= change
    stored["checksum"] = checksum(stored)
    assert "not fixed at the value shown" in verify_stored(stored).problem
