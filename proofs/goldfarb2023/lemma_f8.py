"""Lemma F.8: the least singular value of the data."""

from collections.abc import Mapping

from boundcheck import Term, claim, rotated, variables
from boundcheck.functions import let

from .setting import COUNT, POSITIVE

SIZES = {"d": COUNT, "n": COUNT, "p": "int[max(n + 1, d), inf)", "gamma": POSITIVE}
SECTION_2_REGIME = {"with d < n": {"assume": ["d < n"]}}


def gram(declared: Mapping[str, str]) -> dict[str, Term]:
    """AAᵀ as the proof splits it: d columns of variance pγ + 1, and p − d of variance 1."""
    d, n, p, gamma, *_ = variables(**declared)
    G_1, G_2 = rotated.wishart("G_1", n, d), rotated.wishart("G_2", n, p - d)
    return {"AAT": let("AAT", (p * gamma + 1) * G_1 + G_2, latex=r"\left(\mathbf{A}\mathbf{A}^\top\right)")}


EQ_70 = "P(eigmin(AAT) >= (sqrt(p - d) - 2*sqrt(n))^2) >= 1 - 2*exp(-n)"  # σ_min(A)² = λ_min(AAᵀ)
WIDE = SIZES | {"p": "int[4*n + d, inf)"}

CLAIMS = [
    # If σ_min is the n-th singular value, the equalities of the chain only restate σ_min(M)² = λ_min(MMᵀ).
    claim(
        "eq-72",
        source="(71), (72)",
        vars={"d": COUNT, "n": COUNT, "p": "int[max(n, d) + 1, inf)"}
        | {"A_1": "matrix(n, d)", "A_2": "matrix(n, p - d)"},
        readings={
            "the n-th singular value": {"show": "eigmin(A_1*A_1.T + A_2*A_2.T) >= eigmin(A_2*A_2.T)"},
            "the least of min(rows, columns)": {
                "show": """eigmin(A_1*A_1.T + A_2*A_2.T) >= eigmin(A_2*A_2.T)
                           == (eigmin(A_2*A_2.T) if n <= p - d else eigmin(A_2.T*A_2))"""
            },
        },
        note="The two meanings of σ_min differ only if p − d < n, which the theorem excludes.",
    ),
    claim(
        "lem-F.8",
        EQ_70,
        source="Lemma F.8",
        vars=SIZES,
        let=gram(SIZES),
        readings=SECTION_2_REGIME,
        uses=["eq-72"],
        note="If p − d < 4n, then √(p − d) − 2√n is negative, and squaring turns an empty bound into a false "
        "one. The theorem uses the lemma only where p − d ≥ 16n, and there it stands.",
    ),
    claim(
        "lem-F.8-repaired",
        EQ_70,
        source="Lemma F.8",
        vars=WIDE,
        let=gram(WIDE),
        uses=["eq-72"],
        repairs="lem-F.8",
        note="It gains the hypothesis p − d ≥ 4n, which the theorem's hypotheses imply.",
    ),
]
