"""Theorem 2.3 with its constant named, by a proof that does without Lemmas F.8 to F.10."""

from boundcheck import claim, rotated, variables

from .lemma_f9 import NOISE, noise_fit
from .lemmas_f4_f5_f6 import IN_ROW_SPACE as ROTATED_ROW_SPACE
from .setting import (
    ASSUMPTION_F1,
    BETA_IN_F,
    BETA_NORM,
    C_STAR,
    COUNT,
    DATA,
    EQUAL_W,
    FITS,
    P_W,
    POSITIVE,
    PROJECTORS,
    RANK_N,
    RISK,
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

# The model with all of its matrices, as `two_tasks` is defined. The columns of V complete those of W/√(pγ)
# to an orthonormal basis, in which U₁ and U₂ are the coordinates of the noise U.
WITH_W = THEOREM | {"W": "matrix(p, d)"}
MODEL = WITH_W | {"V": "matrix(p, p - d)"}
BASIS = [ASSUMPTION_F1, "V.T*V == I(p - d)", "W.T*V == 0"]
TASK_A = {"Z": "normal(n, d)", "U_1": "normal(n, d)", "U_2": "normal(n, p - d)"}
SAMPLE = {"U": "U_1*W.T/sqrt(p*gamma) + U_2*V.T", "A": "Z*W.T + U", "y": "Z*theta"}
LABEL_NOISE = {"epsilon": "(Z*theta - sqrt(p*gamma)*U_1*theta)/(p*gamma + 1)"}  # y − Aβ
DROP = RISK | BETA_IN_F | {"drop": "R(beta_hat_BA) - R(beta_hat_A)", "bound": bound}
FIT_IS_SHORT = "norm(beta_hat_A) <= 2*norm_beta"
NOISE_IS_SMALL = "det(U_2*U_2.T) != 0 and epsilon.T*inv(U_2*U_2.T)*epsilon <= sigma_squared/2"

n, k = variables(n=COUNT, k="int[16*n, inf)")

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
    # C will be U₂, the columns of A that hold no signal.
    claim(
        "fewer-columns",
        "det(A*A.T) != 0 and norm(A.T*inv(A*A.T)*epsilon)^2 <= epsilon.T*inv(C*C.T)*epsilon",
        source="repaired proof, step 1",
        vars=DATA | {"k": COUNT, "C": "matrix(n, k)", "epsilon": "vector(n)"},
        assume=["A*A.T >= C*C.T", "det(C*C.T) != 0"],
    ),
    # With r = ‖β‖: if the noise's part of the fit is no longer than β, the fit is at most twice as long.
    claim(
        "fit-from-noise",
        "norm(beta_hat_A) <= 2*r",
        source="repaired proof, step 1",
        vars=DATA
        | {"beta": "vector(p)", "epsilon": "vector(n)", "y": "vector(n)"}
        | {"r": "real", "q": "real", "variance": "real"},
        let={"beta_hat_A": FITS["beta_hat_A"]},
        assume=[
            RANK_N,
            "y == A*beta + epsilon",
            "norm(beta) == r",
            "norm(A.T*inv(A*A.T)*epsilon)^2 <= q <= variance/2 <= r^2",
        ],
        by=["fit-split(A = A, beta = beta, epsilon = epsilon)"],
    ),
    claim(
        "sample-split",
        "A*A.T >= U_2*U_2.T and y == A*beta + epsilon",
        source="repaired proof, step 1",
        vars=MODEL | {"Z": "matrix(n, d)", "U_1": "matrix(n, d)", "U_2": "matrix(n, p - d)"},
        let=SAMPLE | LABEL_NOISE | BETA_IN_F,
        assume=BASIS,
    ),
    # ε is N(0, σ²I) and independent of U₂, so the inverse Wishart law applies.
    claim(
        "noise-law",
        f"P(not ({NOISE_IS_SMALL})) <= P(X/Y > 1/2)",
        source="repaired proof, step 1",
        vars=THEOREM,
        random=TASK_A | CHI_SQUARES,
        let=LABEL_NOISE | VARIANCE,
    ),
    # This and the next are `noise-law` in the terms of Lemma F.9. The theorem does without them.
    claim(
        "wishart-tail",
        "P(g.T*inv(G_2)*g > t) <= P(X/Y > t)",
        source="repaired proof, step 1",
        vars={"n": COUNT, "k": "int[16*n, inf)", "t": POSITIVE},
        random=NOISE | CHI_SQUARES,
        let={"G_2": rotated.wishart("G_2", n, k)},
    ),
    claim(
        "noise-dominated",
        "P(fit_squared > t*sigma_squared) <= P(X/Y > t)",
        source="repaired proof, step 1",
        vars=THEOREM | {"t": "real(0, inf)"},
        random=NOISE | CHI_SQUARES,
        let=noise_fit(THEOREM),
        by=["wishart-tail(k = p - d)"],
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
        "fit-is-short",
        f"P({RANK_N} and {FIT_IS_SHORT}) >= 1 - exp(-1.719*n)",
        source="repaired proof, step 1",
        vars=MODEL,
        random=TASK_A,
        let=SAMPLE | LABEL_NOISE | BETA_IN_F | BETA_NORM | VARIANCE | {"beta_hat_A": FITS["beta_hat_A"]},
        assume=BASIS,
        by=[
            "noise-law",
            "noise-tail",
            "sample-split(Z = Z, U_1 = U_1, U_2 = U_2)",
            "beta-norm-repaired",
            "noise-below-signal",
            "fewer-columns(A = A, C = U_2, epsilon = epsilon)",
            """fit-from-noise(A = A, beta = beta, epsilon = epsilon, y = y, r = norm_beta,
                              q = epsilon.T*inv(U_2*U_2.T)*epsilon, variance = sigma_squared)""",
        ],
    ),
    claim(
        "norm-2beta-sharp",
        "P(norm_a <= 2*norm_beta) >= 1 - exp(-1.719*n)",
        source="repaired proof, step 1",
        vars=THEOREM,
        let={"norm_a": tasks.norm_a} | BETA_NORM,
        by=["fit-is-short"],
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

THE_THEOREM = [
    claim(
        "risk-difference",
        "R(beta_hat_BA) - R(beta_hat_A) == excess(beta_hat_BA) - excess(beta_hat_A)",  # (80)
        source="repaired proof, step 4",
        vars=EQUAL_W | {"theta": "vector(d)", "beta_hat_A": "vector(p)", "beta_hat_BA": "vector(p)"},
        let=RISK | BETA_IN_F | P_W | {"excess(b)": "(b - beta).T*(p*gamma*P_W + I(p))*(b - beta)"},
        assume=[ASSUMPTION_F1],
    ),
    # β̂_B = Oβ̂_A and P_B = O P_A Oᵀ, which turns the events of step 3 into bounds on the norms in (87).
    claim(
        "task-b",
        f"""{IN_ROW_SPACE} and norm(beta_hat_B) == norm(beta_hat_A)
            and norm(P_W*beta_hat_B)^2 <= s*norm(beta_hat_A)^2
            and norm(P_B*beta_hat_A)^2 <= t*norm(beta_hat_A)^2""",
        source="repaired proof, step 4",
        vars=DATA | {"P_W": "matrix(p, p)", "O": "orthogonal(p)", "y": "vector(n)", "s": "real", "t": "real"},
        let=PROJECTORS | FITS | {"a": "inv(A*A.T)*y"} | ROTATED_ROW_SPACE,
        assume=[RANK_N, "norm(P_W*O*beta_hat_A)^2 <= s*norm(beta_hat_A)^2", "norm(P_OA*v)^2 <= t*norm(v)^2"],
    ),
    # r = ‖β‖, a = ‖β̂_A‖ and b = ‖β̂_B‖.
    claim(
        "three-norms",
        "a <= 2*r and b <= 2*r and 8*p*gamma*r*x_W + 14*(p*gamma + 1)*r*y_B + 12*r^2 <= bound",
        source="repaired proof, step 4",
        vars=THEOREM | NORMS | {"r": "real", "a": "real[0, inf)", "b": "real"},
        let=BETA_NORM | {"bound": bound},
        assume=["r == norm_beta", "a <= 2*norm_beta", "b == a", "x_W^2 <= 2*d/p*a^2", "y_B^2 <= 2*n/p*a^2"],
        by=["sum-of-terms"],
    ),
    # Only O is random here.
    claim(
        "given-task-a",
        "P(drop <= bound) >= 1 - (exp(-c_star*d) + exp(-c_star*n))",
        source="repaired proof, step 4",
        vars=WITH_W | {"A": "matrix(n, p)", "y": "vector(n)"},
        random={"O": "haar(p)"},
        let=PROJECTORS | FITS | DROP | P_W | BETA_NORM | C_STAR,
        assume=[ASSUMPTION_F1, RANK_N, FIT_IS_SHORT],
        by=[
            "lem-F.5-sharp(v = beta_hat_A)",
            "lem-F.6-sharp(a = inv(A*A.T)*y)",
            "beta-norm-repaired",
            "task-b(P_W = P_W, O = O, s = 2*d/p, t = 2*n/p)",
            """three-norms(r = norm(beta), a = norm(beta_hat_A), b = norm(beta_hat_B),
                           x_W = norm(P_W*beta_hat_B), y_B = norm(P_B*beta_hat_A))""",
            "eq-87(P_W = P_W, P_B = P_B, beta = beta, beta_hat_A = beta_hat_A, beta_hat_B = beta_hat_B)",
            "risk-difference(beta_hat_A = beta_hat_A, beta_hat_BA = beta_hat_BA)",
        ],
    ),
    # A has rank n almost surely. Saying so in the event makes the estimators defined at every outcome.
    claim(
        "thm-2.3-matrices",
        f"P({RANK_N} and drop <= bound) >= 1 - 3*exp(-c_star*d)",
        source="repaired proof, step 4",
        vars=MODEL,
        random=TASK_A | {"O": "haar(p)"},
        let=SAMPLE | PROJECTORS | FITS | DROP | C_STAR,
        assume=BASIS,
        by=["fit-is-short", "given-task-a(A = A, y = y)", "sum-of-failures"],
    ),
    claim(
        "thm-2.3-repaired",
        "P(drop <= bound) >= 1 - 3*exp(-c_star*d)",
        source="Theorem 2.3",
        vars=THEOREM,
        let={"drop": tasks.drop, "bound": bound} | C_STAR,
        by=["thm-2.3-matrices"],
        repairs="thm-2.3",
        note="The printed bound stays, with c = (1 − ln 2)/2 named and 3 in place of 10. "
        "The probability is positive from d = 8.",
    ),
    claim(
        "printed-confidence",
        "3*exp(-c_star*d) <= 10*exp(-c*d)",
        source="from the repaired theorem to the printed one",
        exists={"c": POSITIVE},
        vars={"d": COUNT},
        let=C_STAR,
    ),
]

CLAIMS = [*THE_FIT_IS_SHORT, *THREE_NORMS_BOUND_THE_DROP, *THE_PROJECTIONS_ARE_SMALL, *THE_THEOREM]
