"""Theorem 2.3 with its constant named, by a proof that does without Lemmas F.8 to F.10."""

from boundcheck import claim

from .lemma_f9 import NOISE, noise_fit
from .lemmas_f4_f5_f6 import IN_ROW_SPACE as ROTATED_ROW_SPACE
from .setting import (
    ASSUMPTION_F1,
    BETA_NORM,
    C_STAR,
    COUNT,
    DATA,
    EQUAL_W,
    P_W,
    RANK_N,
    THEOREM,
    VARIANCE,
    bound,
    tasks,
)
from .theorem_f11_expansion import DISPLAYS, IN_ROW_SPACE, SHORT_FITS, STRONG_SIGNAL, VECTORS
from .theorem_f11_terms import NORMS, RHS_87

CHI_SQUARES = {"X": "chi2(n)", "Y": "chi2(15*n + 1)"}
# (86), with ‖P_Bᵀ β̂_A‖ for ‖β̂_A‖ in its second term.
SHARP_86 = {
    "sharp_86": "rhs_86 - 2*norm(beta_hat_A)*norm(beta_hat_B) + 2*norm(P_B*beta_hat_A)*norm(beta_hat_B)"
}

THE_FIT_IS_SHORT = [
    claim(
        "fit-split",
        "norm(A.T*inv(A*A.T)*(A*beta + epsilon)) <= norm(beta) + norm(A.T*inv(A*A.T)*epsilon)",
        source="repaired proof, step 1",
        vars=DATA | {"beta": "vector(p)", "epsilon": "vector(n)"},
        assume=[RANK_N],
        uses=["eq-14"],
    ),
    claim(
        "noise-below-signal",
        "sigma_squared/2 <= norm_beta^2",
        source="repaired proof, step 1",
        vars=THEOREM,
        let=VARIANCE | BETA_NORM,
        uses=["noise-variance", "beta-norm-repaired"],
    ),
    claim(
        "noise-dominated",
        "P(fit_squared > t*sigma_squared) <= P(X/Y > t)",
        source="repaired proof, step 1",
        vars=THEOREM | {"t": "real(0, inf)"},
        random=NOISE | CHI_SQUARES,
        let=noise_fit(THEOREM),
        note="Without its first d columns, A gives εᵀ(AAᵀ)⁻¹ε/σ² the law χ²(n)/χ²(p − d − n + 1). "
        "Those columns only make it smaller.",
    ),
    claim(
        "noise-tail",
        "P(X/Y > 1/2) <= exp(-1.719*n)",
        source="repaired proof, step 1",
        vars={"n": COUNT},
        random=CHI_SQUARES,
    ),
    claim(
        "norm-2beta-sharp",
        "P(norm_a <= 2*norm_beta) >= 1 - exp(-1.719*n)",
        source="repaired proof, step 1",
        vars=THEOREM,
        let={"norm_a": tasks.norm_a} | BETA_NORM,
        uses=["fit-split", "noise-below-signal", "noise-dominated", "noise-tail"],
    ),
]

THREE_NORMS_BOUND_THE_DROP = [
    claim(
        "eq-86-sharp",
        "rhs_85 <= sharp_86",
        source="repaired proof, step 2",
        vars=VECTORS,
        let=DISPLAYS | SHARP_86,
        assume=[IN_ROW_SPACE],
        uses=["eq-85"],
    ),
    claim(
        "step-86-87-repaired",
        "sharp_86 <= rhs_87",
        source="repaired proof, step 2",
        vars=VECTORS | STRONG_SIGNAL,
        let=DISPLAYS | SHARP_86,
        assume=SHORT_FITS,
        uses=["eq-86-sharp"],
        repairs="step-86-87",
        note="2β̂_Aᵀβ̂_B is bounded by 2‖P_B β̂_A‖‖β̂_B‖, since β̂_B lies in the row space of B. "
        "(87) then follows with its printed constants.",
    ),
]

THE_PROJECTIONS_ARE_SMALL = [
    claim(
        "lem-F.5-sharp",
        "P(norm(P_W*O*v)^2 <= 2*d/p*norm(v)^2) >= 1 - exp(-c_star*d)",
        source="repaired proof, step 3",
        vars=EQUAL_W | {"v": "vector(p)"},
        random={"O": "haar(p)"},
        let=P_W | C_STAR,
        assume=[ASSUMPTION_F1],
        uses=["eq-59"],
    ),
    claim(
        "lem-F.6-sharp",
        "P(norm(P_OA*v)^2 <= 2*n/p*norm(v)^2) >= 1 - exp(-c_star*n)",
        source="repaired proof, step 3",
        vars=DATA | {"a": "vector(n)"},
        random={"O": "haar(p)"},
        let=ROTATED_ROW_SPACE | C_STAR,
        assume=[RANK_N],
        uses=["eq-65"],
    ),
    # x_W = ‖P_W β̂_B‖ and y_B = ‖P_Bᵀ β̂_A‖, with each lemma applied once to β̂_A.
    claim(
        "sum-of-terms",
        """rhs_87 <= (16*p*gamma*sqrt(2*d/p) + 28*(p*gamma + 1)*sqrt(2*n/p) + 12)*norm_beta^2
           <= (16*sqrt(2*d/p) + 28*sqrt(2*n/p) + 12/(p*gamma))*norm(theta)^2
           <= (62.3*sqrt(n/p) + 12/(p*gamma))*norm(theta)^2 <= bound""",
        source="repaired proof, step 3",
        vars=THEOREM | NORMS,
        let=BETA_NORM | RHS_87 | {"bound": bound},
        assume=["x_W <= sqrt(2*d/p)*2*norm_beta", "y_B <= sqrt(2*n/p)*2*norm_beta"],
        uses=["norm-2beta-sharp", "step-86-87-repaired", "lem-F.5-sharp", "lem-F.6-sharp"],
    ),
    claim(
        "sum-of-failures",
        "exp(-1.719*n) + exp(-c_star*d) + exp(-c_star*n) <= 3*exp(-c_star*d)",
        source="repaired proof, step 3",
        vars={"d": COUNT, "n": "int[d, inf)"},
        let=C_STAR,
    ),
]

CLAIMS = [
    *THE_FIT_IS_SHORT,
    *THREE_NORMS_BOUND_THE_DROP,
    *THE_PROJECTIONS_ARE_SMALL,
    claim(
        "thm-2.3-repaired",
        "P(drop <= bound) >= 1 - 3*exp(-c_star*d)",
        source="Theorem 2.3",
        vars=THEOREM,
        let={"drop": tasks.drop, "bound": bound} | C_STAR,
        uses=["sum-of-terms", "sum-of-failures"],
        repairs="thm-2.3",
        note="The printed bound stays, with c = (1 − ln 2)/2 named and 3 in place of 10. "
        "The probability is positive from d = 8.",
    ),
]
