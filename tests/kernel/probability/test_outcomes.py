"""Means that no claim can hold, but a certificate can."""

import pytest

import boundcheck.rotated  # noqa: F401
from boundcheck.kernel.definedness import Unprovable, conditions
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.definedness import prepared
from boundcheck.kernel.rules.probability import Pointwise
from boundcheck.kernel.rules.sub_gaussian import sub_gaussian_bound
from boundcheck.kernel.theorem import apply
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import index
from boundcheck.terms.build import build
from boundcheck.terms.logic import equal
from boundcheck.terms.means import average
from boundcheck.terms.term import Term, as_term, number
from tests.kernel.writing import Setting

S = Setting(t="real", n="int[0, inf)", z="normal()", w="normal()", signs="rademacher(2)")
t, n, z, i = S("t"), S("n"), S("z"), index("i")


def draw(law, *parameters, name="x"):
    return Term("random", [Term(law, map(as_term, parameters))], name)


def total(body, stop):
    return Term("sum", [body, i, number(0), as_term(stop)])


def is_defined(term):
    return prepared(Goal((), equal(term, term))).defined


def pointwise(conclusion, *coupling):
    return apply(Pointwise(coupling), Goal((), conclusion, defined=True), Meter())


def test_the_parameters_of_a_law_must_be_defined_and_valid():
    assert is_defined(average("E", draw("chi2", n + 1)))
    assert not is_defined(average("E", draw("chi2", n)))
    assert not is_defined(average("E", draw("uniform", t, 1)))
    assert not is_defined(average("P", draw("list", Term("normal"), 0, build("floor", 1 / t))[0] >= 0))


def test_a_law_under_an_empty_sum_must_be_shown_to_exist():
    """No outcome lies between 1 and 0, so anything holds at every one."""
    exists, _ = pointwise(total(average("E", draw("uniform", 1, 0)), 0) >= 1)
    assert exists.conclusion == (number(1) < 0)


def test_draws_whose_law_changes_with_an_index_share_no_outcome():
    changing = average("E", draw("uniform", i, i + 1))
    with pytest.raises(Unprovable):
        pointwise(equal(total((-1) ** i * changing, 2), number(0)))


@pytest.mark.parametrize(
    "body",
    [
        draw("uniform", z, z + 1),
        total(draw("uniform", i, i + 1), n),
        draw("binomial_law", 1, 0.25) - draw("binomial_law", 1, 0.75),
        draw("rotated_tasks", 1, 1, 2, 1)[0],
        (Term("basis", [number(5), number(2)]).T * S("signs")) ** 2 * build("exp", z**2 / 8),
    ],
)
def test_a_mean_that_the_rules_would_misread_is_never_defined(body):
    with pytest.raises(Unprovable):
        conditions(average("E", body))


def test_no_outcome_has_an_empty_domain():
    between_integers = draw("list", Term("randint", [as_term(0.25), as_term(0.5)]), 0, 1)
    *_, sure = pointwise(average("E", between_integers[0]) >= 1)
    assert [str(symbol.args[0].args[0]) for symbol in sure.symbols] == ["int"]
    with pytest.raises(Unprovable):
        pointwise(average("E", build("norm", draw("sphere", n))) >= 2)


def test_an_outcome_is_none_of_the_goals_variables():
    (sure,) = pointwise(average("E", draw("normal", name="t")) <= t)
    assert len(sure.symbols) == 2


def test_what_is_supposed_of_an_outcome_does_not_restrict_an_inner_means():
    """The inner logarithm is undefined at half of its own draws, whatever the outer draw is."""
    inner = average("P", build("log", z * S("w") ** 0 + 0 * z**3) >= 0)
    outer = average("P", (z <= 0) | (inner >= 0))
    outcomes = {symbol for each in Goal((), outer >= 0).conditions(conditions(outer)) for symbol in each.free}
    assert len([symbol for symbol in outcomes if symbol.name.startswith("z")]) == 2


def test_a_coupling_may_not_take_a_reserved_name():
    with pytest.raises(Rejected):
        pointwise(S("E(z) <= 1"), ("z", "z°"))


@pytest.mark.parametrize("text", ["z^2", "z*w", "abs(z)", "signs[0]*z"])
def test_what_is_not_linear_in_its_draws_is_not_taken_for_sub_gaussian(text):
    assert sub_gaussian_bound(S(f"P({text} >= t)")) is None
