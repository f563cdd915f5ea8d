"""Lemma F.10: the bound of Lemma F.9 is at most ‖β‖."""

from boundcheck import claim

from .setting import ASSUMPTION_F1, BETA_IN_F, BETA_NORM, COUNT, EQUAL_W

CLAIMS = [
    claim(
        "beta-norm",
        "norm(beta)^2 == theta.T*inv(W.T*W + I(d))*W.T*W*(W.T*W + I(d))*theta",
        source="‖β‖² in the proof of Lemma F.10, and before (88)",
        vars=EQUAL_W | {"theta": "vector(d)"},
        let=BETA_IN_F,
        assume=[ASSUMPTION_F1],
        note="The last factor has lost its inverse. The value of ‖β‖ that the paper goes on to use is right.",
    ),
    claim(
        "beta-norm-repaired",
        """norm(beta)^2 == theta.T*inv(W.T*W + I(d))*W.T*W*inv(W.T*W + I(d))*theta
           and norm(beta) == norm_beta""",
        source="‖β‖² in the proof of Lemma F.10",
        vars=EQUAL_W | {"theta": "vector(d)"},
        let=BETA_IN_F | BETA_NORM,
        assume=[ASSUMPTION_F1],
        repairs="beta-norm",
        note="The last factor is inverted. That gives the paper's ‖β‖ = √(pγ)‖θ‖/(pγ + 1).",
    ),
    claim(
        "lem-F.10",
        """sqrt(n)*norm(theta)/(sqrt(p*gamma)*(sqrt(p - d) - 2*sqrt(n)))
           <= 1/(2*sqrt(p*gamma))*norm(theta) <= norm_beta""",
        source="Lemma F.10, by (78)",
        vars={
            "d": COUNT,
            "n": COUNT,
            "p": "int[16*n + d, inf)",
            "gamma": "real[1/p, inf)",
            "theta": "vector(d)",
        },
        let=BETA_NORM,
        uses=["beta-norm"],
    ),
]
