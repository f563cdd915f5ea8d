"""No near miss is proved, and no certificate is believed."""

from pathlib import Path

import pytest

import boundcheck
from boundcheck.kernel.goal import Goal
from boundcheck.language.claim_files import read_claim_file
from boundcheck.prove.matrices.combinations import combination
from boundcheck.prove.matrices.steps import stored
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter
from boundcheck.terms.term import number

NEAR_MISSES = read_claim_file(Path(__file__).with_name("near_misses.toml")).claims
VARIABLES = d, A, x, y = boundcheck.variables(d="int[1, inf)", A="sym(d)", x="vector(d)", y="vector(d)")


def term(text):
    return boundcheck.expression(text, *VARIABLES)


@pytest.mark.parametrize("claim", NEAR_MISSES, ids=lambda claim: claim.id)
@pytest.mark.parametrize("work", [100_000, pytest.param(float("inf"), marks=pytest.mark.acceptance)])
def test_a_near_miss_is_not_proved(claim, work):
    assert prove(claim.default.expanded, Meter(allowance=work), screen=False) is None


@pytest.mark.acceptance
@pytest.mark.parametrize("claim", NEAR_MISSES, ids=lambda claim: claim.id)
def test_a_near_miss_is_indeed_wrong(claim):
    assert boundcheck.check(claim, prove=False, timeout=600).verdict in ("refuted", "ill-posed")


def rechecked(conclusion, multiple, statement):
    certificate = stored(needs=[], multiples=[multiple], statements=[statement])
    return combination.rederive(Goal((), term(conclusion), defined=True), certificate, Meter())


def test_every_part_of_a_sum_becomes_a_subgoal():
    found = rechecked("x.T*x <= 0", number(-1), term("x.T*x >= 0"))
    assert [goal.conclusion for goal in found.subgoals] == [number(-1) >= 0, term("x.T*x >= 0")]


@pytest.mark.parametrize(
    ("conclusion", "multiple", "statement"),
    [
        ("3*inner(x, y) <= x.T*x + y.T*y", "1", "norm(x - y)^2 >= 0"),
        ("2*inner(x, y) < x.T*x + y.T*y", "1", "norm(x - y)^2 >= 0"),
        ("x.T*x <= 0", "A^2 - I(d)", "x.T*x >= 0"),
        ("x.T*x >= 0", "1", "x.T*x + 0*y.T*y >= 0"),
    ],
    ids=["wrong sum", "nothing strict", "a matrix as a multiple", "a variable of its own"],
)
def test_a_faulty_certificate_is_refused(conclusion, multiple, statement):
    assert rechecked(conclusion, term(multiple), term(statement)) is None


def test_a_sound_certificate_is_accepted():
    assert rechecked("2*inner(x, y) <= x.T*x + y.T*y", number(1), term("norm(x - y)^2 >= 0"))
