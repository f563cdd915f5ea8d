"""Conditioning, good events, dominance and ratios, on claims that have nothing to do with the audits."""

import pytest

from boundcheck import check, claim, use, variables
from boundcheck.functions import E, tr
from boundcheck.kernel.theorem import Theorem
from boundcheck.prove.prover import prove
from boundcheck.rotated import wishart
from boundcheck.support.meter import Meter

SIZES = {"n": "int[1, inf)", "t": "real(0, inf)", "v": "vector(n)"}
DRAWS = {"X": "chi2(n)", "Y": "chi2(4*n)", "Z": "chi2(4*n + 1)", "G": "normal(n, 5*n)", "g": "normal(n)"}
n, _, _ = variables(**SIZES)


def proof_of(show, work=1e6):
    lets = {"S": wishart("S", n, 5 * n)}
    statement = claim("c", show, vars=SIZES, random=DRAWS, let=lets).default
    meter = Meter(allowance=work)
    proof = prove(statement.expanded, meter)
    return proof and Theorem(statement, proof)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("P(X/Y >= 1) <= exp(-0.48*n)", "P(X/Y >= 1) <= exp(-0.55*n)"),
        ("P(Y/X < 1) <= exp(-0.48*n)", "P(Y/X > 1) <= exp(-0.48*n)"),
        ("P(Y + X > t) <= P(Z + X > t)", "P(Z + X > t) <= P(Y + X > t)"),
        ("P(Z <= t*X) <= P(Y <= t*X)", "P(Y <= t*X) <= P(Z <= t*X)"),
        ("P(g.T*inv(S)*g >= 1) <= exp(-0.48*n)", "P(g.T*inv(S)*g >= 1/10) <= exp(-0.48*n)"),
        ("P(v.T*inv(S)*v <= t) <= P(norm(v)^2/Z <= t)", "P(v.T*inv(S)*v <= t) <= P(norm(v)^2/Y <= t)"),
        (
            "P(det(G*G.T) == 0 or g.T*inv(G*G.T)*g > t) <= P(X/Y > t)",
            "P(det(G*G.T) != 0 or g.T*inv(G*G.T)*g > t) <= P(X/Y > t)",
        ),
    ],
)
def test_a_bound_is_proved_and_its_false_twin_is_not(true, false):
    assert proof_of(true)
    assert not proof_of(false, work=1e5)


def test_a_small_definition_is_unfolded_without_lemmas():
    assert proof_of(E(tr(wishart("S", n, 3))) <= 3 * n)


TAIL = claim("tail", "P(c*z <= 3) >= 1 - exp(-9/2)/2", vars={"c": "real(0, 1]"}, random={"z": "normal()"})
SMALL = claim("small", "P(u > 1) <= 1/10", random={"u": "uniform(0, 10/9)"})


def test_a_lemma_is_used_at_the_outcome_of_another_draw():
    mixed = claim(
        "mixed",
        "P(u*z <= 3) >= 9/10 - exp(-9/2)/2",
        random={"u": "uniform(0, 10/9)", "z": "normal()"},
        by=[SMALL, use(TAIL, "(c = u)")],
    )
    finding = check(mixed, search=False).finding
    assert finding.verdict == "proved"
    assert {lemma.id for lemma in finding.lemmas} == {"tail", "small"}
