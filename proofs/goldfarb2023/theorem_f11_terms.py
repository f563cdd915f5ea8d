"""The proof of Theorem F.11, (88) to (105): the terms I, II and III, and their sum.

Each step is the link from the display before it. Where only the size of a norm matters, it is a number:

    x_W = ‖P_W β̂_B‖      x_1 = ‖P_W O P_Aᵀ β‖     x_2 = ‖P_W O Aᵀ(AAᵀ)⁻¹ε‖     r = ‖Aᵀ(AAᵀ)⁻¹ε‖
    y_B = ‖P_Bᵀ β̂_A‖     y_1 = ‖P_Bᵀ P_Aᵀ β‖      y_2 = ‖P_Bᵀ Aᵀ(AAᵀ)⁻¹ε‖
"""

from boundcheck import claim

from .section_2 import III
from .setting import BETA_NORM, COUNT, DATA, FITS, LENGTH, POSITIVE, PROJECTORS, RANK_N, THEOREM

MATRICES = DATA | {
    "d": COUNT,
    "gamma": POSITIVE,
    "theta": "vector(d)",
    "P_W": "projection(p)",
    "O": "orthogonal(p)",
    "beta": "vector(p)",
    "epsilon": "vector(n)",
}
ESTIMATORS = {"y": "A*beta + epsilon"} | PROJECTORS | FITS
FACTORS = {
    "k_I": "8*p*gamma*sqrt(p*gamma)/(p*gamma + 1)*norm(theta)",
    "k_II": "14*sqrt(p*gamma)*norm(theta)",
}
NORMS = {"x_W": LENGTH, "y_B": LENGTH}
RHS_87 = {"rhs_87": "8*p*gamma*norm_beta*x_W + 14*(p*gamma + 1)*norm_beta*y_B + 12*norm_beta^2"}
EVENT_E = "r <= r_max"

DISPLAYS = {
    **BETA_NORM,
    **FACTORS,
    **III,
    "gap": "sqrt(p - d) - 2*sqrt(n)",
    "r_max": "sqrt(n)*norm(theta)/(sqrt(p*gamma)*gap)",  # from Lemma F.9
    "rhs_92": """12*p*gamma*sqrt(d*gamma)/(p*gamma + 1)*norm(theta)*norm_beta
        + 12*gamma*sqrt(n*d*p)/((p*gamma + 1)*gap)*norm(theta)^2""",
    "rhs_93": """12*p*gamma^2*sqrt(d*p)/(p*gamma + 1)^2*norm(theta)^2
        + 12*gamma*sqrt(n*d*p)/((p*gamma + 1)*gap)*norm(theta)^2""",
    "rhs_94": "12*sqrt(d)/sqrt(p)*norm(theta)^2 + 12*sqrt(n*d)/(sqrt(p)*gap)*norm(theta)^2",
    "rhs_97": "21*sqrt(n*gamma)*norm(theta)*norm_beta + 21*n/(sqrt(p)*gap)*norm(theta)^2",
    "rhs_98": "21*gamma*sqrt(n*p)/(p*gamma + 1)*norm(theta)^2 + 21*n/(sqrt(p)*gap)*norm(theta)^2",
    "rhs_99": "21*sqrt(n)/sqrt(p)*norm(theta)^2 + 21*n/(sqrt(p)*gap)*norm(theta)^2",
    "rhs_100": "12/(p*gamma)*norm(theta)^2",
    "rhs_102": """12*sqrt(d)/sqrt(p)*norm(theta)^2 + 12*sqrt(n*d)/(sqrt(p)*gap)*norm(theta)^2
        + 21*sqrt(n)/sqrt(p)*norm(theta)^2 + 21*n/(sqrt(p)*gap)*norm(theta)^2 + 12/(p*gamma)*norm(theta)^2""",
    "rhs_103": """(12*sqrt(d) + 21*sqrt(n))/sqrt(p)*norm(theta)^2
        + (12*sqrt(n*d) + 21*n)/(sqrt(p)*gap)*norm(theta)^2 + 12/(p*gamma)*norm(theta)^2""",
    "rhs_104": """(33*sqrt(n)/sqrt(p) + 33*n/(sqrt(p)*(sqrt(p - n) - 2*sqrt(n))) + 12/(p*gamma))
        *norm(theta)^2""",
    "rhs_105": "(66*sqrt(n)/sqrt(p) + 12/(p*gamma))*norm(theta)^2",
}

CLAIMS = [
    claim(
        "eq-88",
        "rhs_87 == k_I*x_W + k_II*y_B + III",
        source="(88)",
        vars=THEOREM | NORMS,
        let=DISPLAYS | RHS_87,
        uses=["eq-87", "beta-norm"],
    ),
    claim(
        "eq-91",
        """k_I*norm(P_W*beta_hat_B)
           == k_I*norm(P_W*O*P_A*beta + P_W*O*A.T*inv(A*A.T)*epsilon)
           <= k_I*norm(P_W*O*P_A*beta) + k_I*norm(P_W*O*A.T*inv(A*A.T)*epsilon)""",
        source="(90), (91)",
        vars=MATRICES,
        let=ESTIMATORS | FACTORS,
        assume=[RANK_N],
        uses=["eq-14", "eq-88"],
    ),
    claim(
        "eq-92",
        "k_I*x_1 + k_I*x_2 <= k_I*1.5*sqrt(d/p)*(norm_beta + r_max) == rhs_92",
        source="(92)",
        vars=THEOREM | {"r": LENGTH, "x_1": LENGTH, "x_2": LENGTH},
        let=DISPLAYS,
        assume=[EVENT_E, "x_1 <= 1.5*sqrt(d/p)*norm_beta", "x_2 <= 1.5*sqrt(d/p)*r"],
        uses=["eq-91", "lem-F.5", "lem-F.9"],
    ),
    claim(
        "eq-94",
        "rhs_92 == rhs_93 <= rhs_94",
        source="(93), (94)",
        vars=THEOREM,
        let=DISPLAYS,
        uses=["eq-92", "beta-norm"],
    ),
    claim(
        "eq-96",
        """k_II*norm(P_B*beta_hat_A)
           == k_II*norm(P_B*P_A*beta + P_B*A.T*inv(A*A.T)*epsilon)
           <= k_II*norm(P_B*P_A*beta) + k_II*norm(P_B*A.T*inv(A*A.T)*epsilon)""",
        source="(95), (96)",
        vars={name: domain for name, domain in MATRICES.items() if name != "P_W"},
        let=ESTIMATORS | FACTORS,
        assume=[RANK_N],
        uses=["eq-14", "eq-88"],
    ),
    claim(
        "eq-97",
        "k_II*y_1 + k_II*y_2 <= k_II*1.5*sqrt(n/p)*(norm_beta + r_max) == rhs_97",
        source="(97)",
        vars=THEOREM | {"r": LENGTH, "y_1": LENGTH, "y_2": LENGTH},
        let=DISPLAYS,
        assume=[EVENT_E, "y_1 <= 1.5*sqrt(n/p)*norm_beta", "y_2 <= 1.5*sqrt(n/p)*r"],
        uses=["eq-96", "lem-F.6", "lem-F.9"],
    ),
    claim(
        "eq-99",
        "rhs_97 == rhs_98 <= rhs_99",
        source="(98), (99)",
        vars=THEOREM,
        let=DISPLAYS,
        uses=["eq-97", "beta-norm"],
    ),
    claim("eq-100", "III <= rhs_100", source="(100)", vars=THEOREM, let=DISPLAYS),
    # Event E, and two events for each of I and II. A constant above 1 may always be lowered to 1.
    claim(
        "union-bound",
        "2*exp(-n) + 4*exp(-c_1*d) + 4*exp(-c_2*n) <= 10*exp(-min(c_1, c_2)*d)",
        source="the probability before (101)",
        vars={"d": COUNT, "n": "int[d, inf)", "c_1": "real(0, 1]", "c_2": "real(0, 1]"},
    ),
    claim(
        "eq-103",
        "rhs_94 + rhs_99 + rhs_100 == rhs_102 == rhs_103",
        source="(101) to (103)",
        vars=THEOREM,
        let=DISPLAYS,
        uses=["eq-88", "eq-94", "eq-99", "eq-100", "union-bound"],
    ),
    claim("eq-104", "rhs_103 <= rhs_104", source="(104)", vars=THEOREM, let=DISPLAYS, uses=["eq-103"]),
    claim(
        "eq-105",
        "n/(sqrt(p)*(sqrt(p - n) - 2*sqrt(n))) <= sqrt(n)/sqrt(p) and rhs_104 <= rhs_105",
        source="(105)",
        vars=THEOREM,
        let=DISPLAYS,
        uses=["eq-104"],
    ),
]
