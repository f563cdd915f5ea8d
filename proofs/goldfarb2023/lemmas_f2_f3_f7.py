"""Lemmas F.2, F.3 and F.7: what follows when the singular values of W are equal."""

from boundcheck import claim

from .setting import ASSUMPTION_F1, BETA_IN_F, EQUAL_W, P_W, RISK

CLAIMS = [
    claim(
        "lem-F.2",
        "W*W.T == p*gamma*P_W",
        source="Lemma F.2",
        vars=EQUAL_W,
        let=P_W,
        assume=[ASSUMPTION_F1],
    ),
    claim(
        "prop-2.2",
        "R(zeros(p)) == norm(theta)^2",
        source="Proposition 2.2 (= Lemma F.3)",
        vars=EQUAL_W | {"theta": "vector(d)"},
        let=RISK | BETA_IN_F,
        assume=[ASSUMPTION_F1],
        uses=["eq-15", "lem-F.2", "lem-F.12"],
    ),
    claim(
        "lem-F.7",
        "E(norm(a)^2) == d*p*gamma + p",
        source="Lemma F.7",
        vars=EQUAL_W,
        random={"z": "normal(d)", "u": "normal(p)"},
        let={"a": "W*z + u"},  # N(0, Σ), with Σ = WWᵀ + I
        assume=[ASSUMPTION_F1],
        uses=["lem-F.2"],
    ),
]
