"""Means that have no value at some admissible point, though a careless exact form would give them one."""

import pytest

from boundcheck import claim
from boundcheck.claims.statement import Statement
from boundcheck.kernel.theorem import Theorem
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import index
from boundcheck.terms.means import average
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import Term, number

RANDOM = {
    "x": "randint(-1, 1)",
    "pair": "normal(2)",
    "y": "normal()",
    "z": "normal(d)",
    "w": "normal(d)",
    "s": "rademacher(d)",
    "noise": "list(normal(), T)",
}
LET = {
    "walk[0]": "1",
    "walk[k + 1] for k in range(T)": "walk[k] + noise[k] + 0*t",
    "shifted(a, j)": "E(a + pair[j])",
    "total(a)": "sum(shifted(a, i) for i in range(T))",
}


def statement(show, **domains):
    domains = {"d": "int[0, 0]", "T": "int[1, inf)", "t": "real", **domains}
    return claim("mean", show, vars=domains, random=RANDOM, let=LET).default.expanded


def is_proved(wanted):
    proof = prove(wanted, Meter(), screen=False)
    return proof is not None and bool(Theorem(wanted, proof))


@pytest.mark.parametrize(
    ("show", "undefined", "defined"),
    [
        # A factor beside an empty sum.
        ("E(sum(z)^2/norm(z)^2) <= 1", {"d": "int[0, inf)"}, {"d": "int[1, inf)"}),
        ("E(sum(s)/(x + t)) == 0", {"t": "real[1, 2]"}, {"t": "real[2, 3]"}),
        ("E(walk[2]*sum(s)) == 0", {}, {"T": "int[2, inf)"}),
        # The scale of a chi-square with no degrees of freedom.
        ("E(exp(-(norm(z)^2/t + norm(w)^2/t))) == 1", {"t": "real[0, 1]"}, {"t": "real(0, 1]"}),
    ],
)
def test_a_mean_is_proved_only_where_it_has_a_value(show, undefined, defined):
    assert not is_proved(statement(show, **undefined))
    assert is_proved(statement(show, **defined))


def test_an_inner_condition_is_not_taken_to_be_about_an_outer_index_of_the_same_name():
    assert not is_proved(statement("sum(E(i + total(y)) for i in range(1)) == 0", T="int[1, 3]"))


def test_a_variable_is_not_taken_for_the_state_of_a_recurrence():
    written = statement("E(walk[1]) == t")
    *others, t = written.variables
    primed = Term("variable", t.args, "walk'")
    assert not is_proved(Statement((*others, primed), (), substitute(written.conclusion, {t: primed})))


def test_the_law_of_an_inner_mean_may_not_change_with_an_index():
    """The inner i goes up to 2, where there is no such law. The outer i is 0."""
    i, outer = index("i"), Term("random", [Term("normal")], "y")
    inner = average("E", Term("random", [Term("chi2", [1 - i])], "q") * outer**2, given=[outer])
    mean = average("E", Term("sum", [inner, i, number(0), number(3)]))
    assert not is_proved(Statement((), (), Term("all", [mean <= 100, i, number(0), number(1)])))
