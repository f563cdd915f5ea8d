"""Each check that a rule on matrices makes, with a certificate that only that check stops."""

from dataclasses import replace

import pytest

from boundcheck.kernel.definedness import Unprovable, conditions
from boundcheck.kernel.matrices.spectra import Basis
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.matrices import AtAnyVector, ByNormalForm, MatrixCombination, Restate
from boundcheck.kernel.rules.spectral import Diagonalise, OverEigenvalues
from boundcheck.kernel.theorem import apply
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term
from tests.kernel.writing import Setting

S = Setting(
    d="int[1, inf)",
    n="int[1, inf)",
    m="int[0, inf)",
    c="real",
    A="sym(d)",
    B="sym(d)",
    C="sym(n)",
    D="pd(d)",
    E="sym(m)",
    G="matrix(d, d)",
    x="vector(d)",
    y="vector(d)",
)


def subgoals(rule, *goal):
    return apply(rule, replace(S.goal(*goal), defined=True), Meter())


def adding(multiple, order):
    return MatrixCombination(((S(multiple), S(order)),))


def over(matrices, *parts):
    return OverEigenvalues(tuple(Basis(S(each)) for each in matrices), tuple(map(S, parts)))


FAULTS = {
    "no comparison": (ByNormalForm(), "c >= 0 or c <= 0"),
    "no identity": (ByNormalForm(), "A*B == B*A"),
    "not strict": (ByNormalForm(), "A^2 > 0"),
    "a sign that is not deferred": (ByNormalForm(), "c*D >= 0"),
    "a number deferred": (ByNormalForm(deferred=(S("tr(A)"),)), "A == A"),
    "a wrong sum": (adding("1", "norm(x - y)^2 >= 0"), "3*inner(x, y) <= x.T*x + y.T*y"),
    "nothing strict": (adding("1", "norm(x - y)^2 >= 0"), "2*inner(x, y) < x.T*x + y.T*y"),
    "a matrix as a multiple": (adding("I(d) + x*x.T", "c >= 0"), "c + 0*x.T*x >= 0"),
    "matrices added up": (adding("1", "A^2 - I(d) >= 0"), "0*tr(A) - 1 >= 0"),
    "an equation from an order": (adding("1", "x.T*x >= 0"), "0 == x.T*x"),
    "another gap": (Restate(S("tr(A) <= tr(A)")), "tr(A) <= 0"),
    "another relation": (Restate(S("0 <= x.T*x")), "0 < x.T*x"),
    "another shape": (Restate(S("0 != 0*tr(A)")), "A != A"),
    "no fact restated": (Restate(S("A >= 0"), ((S("A >= 0"), S("A >= 0")),)), "A >= 0"),
    "a fact made stronger": (Restate(S("A > 0"), ((S("A >= 0"), S("A > 0")),)), "A > 0", "A >= 0"),
    "nothing evident": (Restate(S("A >= 0"), evident=(S("A >= 0"),)), "A >= 0"),
    "a number as a fact": (Restate(S("A >= 0"), evident=(S("0 - det(D)"),)), "A >= 0"),
    "alternatives at an eigenvalue": (Diagonalise(Basis(S("A"))), "A >= 0 or A <= 0"),
    "an equation at a vector": (AtAnyVector(), "G == G.T"),
    "no unit vector": (AtAnyVector(), "E < E"),
    "no eigenvectors": (Diagonalise(Basis(S("G"))), "G == G.T"),
    "a side that is none": (Diagonalise(Basis(S("G"), -1)), "G*G.T == G*G.T"),
    "no eigenvalue": (Diagonalise(Basis(S("E"))), "c <= 0", "I(m) <= E", "E <= 0"),
    "a matrix that may be undefined": (Diagonalise(Basis(S("sqrtm(A)"))), "tr(A) >= 0"),
    "two matrices": (Diagonalise(Basis(S("A"))), "A*B == B*A"),
    "both sides at once": (Diagonalise(Basis(S("G"), 0)), "G*G.T == G.T*G"),
    "a part under a guard": (
        Diagonalise(Basis(S("A")), S("eigmax(inv(A))")),
        "(eigmax(inv(A)) if det(A) != 0 else 0) <= c",
    ),
    "a determinant against 1": (Diagonalise(Basis(S("A")), S("det(A)")), "det(A) != 1"),
    "three bases": (over("ABD", "tr(A)"), "tr(A) + tr(B) <= tr(D)"),
    "bases of two sizes": (over("AC", "tr(A)", "tr(C)"), "tr(A) <= tr(C)"),
    "a trace of two matrices": (over("A", "tr(A*B)"), "tr(A*B) >= 0"),
    "terms that differ": (over("A", "tr(A)"), "tr(A) != 0"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_certificate_is_refused(fault):
    with pytest.raises(Rejected):
        subgoals(*FAULTS[fault])


def test_every_part_of_a_sum_becomes_a_subgoal():
    found = subgoals(adding("c", "x.T*x >= 0"), "c*x.T*x >= 0")
    assert [goal.conclusion for goal in found] == [S("c >= 0"), S("x.T*x >= 0")]


def test_a_deferred_condition_is_shown_from_those_before_it_alone():
    deferred = S("c >= 1"), S("c >= 0")
    found = subgoals(ByNormalForm(deferred=deferred), "c*D >= 0")
    assert [(goal.facts, goal.conclusion) for goal in found] == [
        ((), deferred[0]),
        (deferred[:1], deferred[1]),
    ]


def test_a_restatement_cannot_make_itself_defined():
    needs, _ = subgoals(Restate(S("c/c*tr(A) >= 0"), evident=(S("c != 0"),)), "tr(A) >= 0", "c == c")
    assert (needs.facts, needs.conclusion) == ((S("c == c"),), S("c != 0"))


def test_no_fact_restricts_the_matrix_that_an_operator_is_applied_to():
    # A linear map can need something of its matrix only through a size.
    operator = Term("map", [S("G + tr(zeros(rank(inv(G)), rank(inv(G))))*A"), S("G")])
    goal = S.goal("c == c", "det(G) != 0")
    (needs,) = goal.needing((), values=[operator])
    assert not needs.ranges.holds(needs.conclusion)
    assert S("G") not in needs.conclusion.free


@pytest.mark.parametrize(("body", "matrix"), [("G*G", "G"), ("inv(G)", "G"), ("G + I(d)", "G"), ("D.T", "D")])
def test_an_operator_must_be_linear_on_all_matrices(body, matrix):
    with pytest.raises(Unprovable):
        conditions(Term("map", [S(body), S(matrix)]))
