"""Ways to a proof that the claim files do not take."""

import pytest

from boundcheck.kernel.theorem import Theorem
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter
from tests.prove.corpus import claims_in, statement, steps_of
from tests.prove.rearrangements import missed

D = "int[1, inf)"
VECTORS = {"d": D, "n": D, "a": "list(vector(d), n)"}


def rules_in_proof_of(claimed):
    proof = prove(claimed, Meter())
    assert proof is not None
    Theorem(claimed, proof)
    return [step.rule for step in steps_of(proof)]


def deferred_in_proof_of(claimed):
    return [each for rule in rules_in_proof_of(claimed) for each in getattr(rule, "deferred", ())]


@pytest.mark.parametrize(
    ("lemma", "show", "domains"),
    [
        ("rotated-rank", "rank(Q*A*Q.T) == rank(A)", {"d": D, "A": "matrix(d, d)", "Q": "orthogonal(d)"}),
        ("one-matrix", "a[0]*a[0].T <= sum(a[i]*a[i].T for i in range(n))", VECTORS),
        (
            "diagonal-product",
            "x.T*diag(p)^2*x == sum(p[i]^2*x[i]^2 for i in range(d))",
            {"d": D, "p": "simplex(d)", "x": "vector(d)"},
        ),
        ("definite-form", "x.T*(A + inv(A))*x > norm(x)^2", {"d": D, "A": "pd(d)", "x": "unit(d)"}),
        ("definite-part", "det(A + G - G.T) != 0", {"d": D, "A": "pd(d)", "G": "matrix(d, d)"}),
    ],
)
def test_a_lemma_is_used(lemma, show, domains):
    assert lemma in [getattr(rule, "lemma", None) for rule in rules_in_proof_of(statement(show, **domains))]


def test_a_vector_is_not_zero_if_its_product_with_another_is_not():
    domains = {"d": D, "A": "pd(d)", "x": "vector(d)", "y": "vector(d)"}
    rules = rules_in_proof_of(statement("x.T*A*x > 0", "inner(x, y) > 0", **domains))
    assert "nonzero-vector" in [getattr(rule, "lemma", None) for rule in rules]


def test_a_sign_inside_a_sum_is_deferred_for_every_index():
    claimed = statement(
        "sum((1 - eta*c[i])*a[i]*a[i].T for i in range(n)) >= 0",
        "all(c[i] <= L for i in range(n))",
        **VECTORS,
        L="real(0, inf)",
        eta="real(0, 1/L]",
        c="list(real, n)",
    )
    assert [each.op for each in deferred_in_proof_of(claimed)] == ["all"]


def test_a_sign_that_is_not_needed_is_not_deferred():
    domains = {"d": D, "A": "sym(d)", "L": "real(0, inf)", "eta": "real(0, 1/L]"}
    assert not deferred_in_proof_of(statement("norm((1 - eta*L)*A)^2 == (1 - eta*L)^2*tr(A^2)", **domains))


def test_bounds_on_two_matrices_are_chained():
    bounds = "a*I(d) <= A", "A <= b*I(d)", "b*I(d) <= B", "B <= c*I(d)"
    claimed = statement("a <= c", *bounds, d=D, A="sym(d)", B="sym(d)", a="real", b="real", c="real")
    assert [rule.name for rule in rules_in_proof_of(claimed)].count("diagonalise") == 2


@pytest.mark.parametrize("name", ["frobenius-trace", "inverse-reverses", "root-monotone", "det-monotone"])
def test_a_claim_stays_proved_when_it_is_rearranged(name):
    assert not list(missed(claims_in("provable/matrices")[name], 4))
