"""The proof of Theorem F.11, (80) to (87): from the drop to three norms.

Each step up to (86) holds for any vectors and projections, and is stated so. Each is the link from the
display before it.
"""

from boundcheck import claim

from .setting import BETA_NORM, COUNT, POSITIVE, THEOREM, tasks

VECTORS = {
    "p": COUNT,
    "gamma": POSITIVE,
    "P_W": "projection(p)",
    "P_B": "projection(p)",
    "beta": "vector(p)",
    "beta_hat_A": "vector(p)",
    "beta_hat_B": "vector(p)",
}
DISPLAYS = {
    "Sigma": "p*gamma*P_W + I(p)",
    "beta_hat_BA": "beta_hat_A + beta_hat_B - P_B*beta_hat_A",
    "drop": """(beta_hat_BA - beta).T*Sigma*(beta_hat_BA - beta)
        - (beta_hat_A - beta).T*Sigma*(beta_hat_A - beta)""",  # (80)
    "rhs_81": """(beta_hat_A + beta_hat_B - P_B*beta_hat_A - beta).T*Sigma
            *(beta_hat_A + beta_hat_B - P_B*beta_hat_A - beta)
        - (beta_hat_A - beta).T*Sigma*(beta_hat_A - beta)""",
    "rhs_82": """(beta_hat_A - beta).T*Sigma*(beta_hat_A - beta)
        - (beta_hat_A - beta).T*Sigma*(beta_hat_A - beta)
        + 2*beta_hat_A.T*Sigma*beta_hat_B - 2*beta_hat_B.T*Sigma*beta + beta_hat_B.T*Sigma*beta_hat_B
        - 2*beta_hat_A.T*Sigma*P_B*beta_hat_A - 2*beta_hat_B.T*Sigma*P_B*beta_hat_A
        + 2*beta.T*Sigma*P_B*beta_hat_A + (P_B*beta_hat_A).T*Sigma*P_B*beta_hat_A""",
    "rhs_83": """2*beta_hat_A.T*Sigma*beta_hat_B - 2*beta_hat_B.T*Sigma*beta + beta_hat_B.T*Sigma*beta_hat_B
        - 2*beta_hat_A.T*Sigma*P_B*beta_hat_A - 2*beta_hat_B.T*Sigma*P_B*beta_hat_A
        + 2*beta.T*Sigma*P_B*beta_hat_A + (P_B*beta_hat_A).T*Sigma*P_B*beta_hat_A""",
    "rhs_84": """2*beta_hat_A.T*(p*gamma*P_W + I(p))*beta_hat_B - 2*beta_hat_B.T*(p*gamma*P_W + I(p))*beta
        + beta_hat_B.T*(p*gamma*P_W + I(p))*beta_hat_B
        + (P_B*beta_hat_A).T*(p*gamma*P_W + I(p))*(P_B*beta_hat_A - 2*beta_hat_A - 2*beta_hat_B + 2*beta)""",
    "rhs_85": """2*p*gamma*beta_hat_A.T*P_W*beta_hat_B + 2*beta_hat_A.T*beta_hat_B
        - 2*p*gamma*beta_hat_B.T*P_W*beta - 2*beta_hat_B.T*beta
        + p*gamma*beta_hat_B.T*P_W*beta_hat_B + beta_hat_B.T*beta_hat_B
        + (p*gamma + 1)*norm(P_B*beta_hat_A)*norm(P_B*beta_hat_A - 2*beta_hat_A - 2*beta_hat_B + 2*beta)""",
    "rhs_86": """2*p*gamma*norm(beta_hat_A)*norm(P_W*beta_hat_B) + 2*norm(beta_hat_A)*norm(beta_hat_B)
        + 2*p*gamma*norm(beta)*norm(P_W*beta_hat_B) + 2*norm(beta_hat_B)*norm(beta)
        + p*gamma*norm(beta_hat_B)*norm(P_W*beta_hat_B) + norm(beta_hat_B)^2
        + (p*gamma + 1)*norm(P_B*beta_hat_A)
            *(norm(P_B*beta_hat_A) + 2*norm(beta_hat_A) + 2*norm(beta_hat_B) + 2*norm(beta))""",
    "rhs_87": """8*p*gamma*norm(beta)*norm(P_W*beta_hat_B) + 14*(p*gamma + 1)*norm(beta)*norm(P_B*beta_hat_A)
        + 12*norm(beta)^2""",
}
STRONG_SIGNAL = {"gamma": "real[1/p, inf)"}
SHORT_FITS = ["norm(beta_hat_A) <= 2*norm(beta)", "norm(beta_hat_B) <= 2*norm(beta)"]
IN_ROW_SPACE = "P_B*beta_hat_B == beta_hat_B"  # by (13)

# A counterexample counts only if the model can produce it. Here β is any vector in the range of W, β̂_A any
# in the row space of A, and O carries both β̂_A and that row space to task B's.
MODEL = {
    "d": COUNT,
    "n": "int[d, inf)",
    "p": "int[n + 1, inf)",
    **STRONG_SIGNAL,
    "P_W": "projection(p, d)",
    "P_A": "projection(p, n)",
    "O": "orthogonal(p)",
    "a": "vector(p)",
    "b": "vector(p)",
}
IN_MODEL = {"beta": "P_W*b", "beta_hat_A": "P_A*a", "beta_hat_B": "O*beta_hat_A", "P_B": "O*P_A*O.T"}

CLAIMS = [
    claim(
        "eq-83",
        "drop == rhs_81 == rhs_82 == rhs_83",
        source="(80) to (83)",
        vars=VECTORS,
        let=DISPLAYS,
        uses=["eq-14", "eq-15"],
    ),
    claim("eq-84", "rhs_83 == rhs_84", source="(84)", vars=VECTORS, let=DISPLAYS, uses=["eq-83", "lem-F.2"]),
    claim("eq-85", "rhs_84 <= rhs_85", source="(85)", vars=VECTORS, let=DISPLAYS, uses=["eq-84"]),
    claim("eq-86", "rhs_85 <= rhs_86", source="(86)", vars=VECTORS, let=DISPLAYS, uses=["eq-85"]),
    claim(
        "norm-2beta",
        "P(norm_a <= 2*norm_beta) >= 1 - 2*exp(-n)",
        source="‖β̂_A‖ ≤ 2‖β‖, before (87)",
        vars=THEOREM,
        let={"norm_a": tasks.norm_a} | BETA_NORM,
        uses=["lem-F.9", "lem-F.10"],
        by=["norm-2beta-sharp"],
    ),
    claim(
        "step-86-87",
        "rhs_86 <= rhs_87",
        source="from (86) to (87)",
        vars=MODEL,
        let=IN_MODEL | DISPLAYS,
        assume=["norm(beta_hat_A) <= 2*norm(beta)"],
        note="With ‖β̂_A‖ = ‖β̂_B‖ = 2‖β‖, the terms of (86) without a projection add up to 16‖β‖², not "
        "12‖β‖². Adding zero coordinates at the same pγ carries a counterexample to p ≥ 17n.",
    ),
    claim(
        "eq-87",
        "drop <= rhs_87",
        source="(87)",
        vars=VECTORS | STRONG_SIGNAL,
        let=DISPLAYS,
        assume=[IN_ROW_SPACE, *SHORT_FITS],
        uses=["eq-86", "step-86-87", "norm-2beta"],
        by=["eq-83", "eq-84", "eq-85", "eq-86-sharp", "step-86-87-repaired"],
    ),
]
