"""Lemma F.9: the part of the fit that comes from the label noise."""

from collections.abc import Mapping

from boundcheck import Term, claim, rotated, variables

from .lemma_f8 import SECTION_2_REGIME, SIZES, gram
from .setting import ASSUMPTION_F1, COUNT, DATA, EQUAL_W, POSITIVE, RANK_N, RISK, THEOREM, VARIANCE

LEMMA = SIZES | {"theta": "vector(d)"}
WIDE = LEMMA | {"p": "int[4*n + d + 1, inf)"}
GIVEN_DATA = DATA | {"d": COUNT, "gamma": POSITIVE, "theta": "vector(d)"}
NOISE = {"g": "normal(n)"}  # ε = σg


def noise_fit(declared: Mapping[str, str]) -> dict[str, str | Term]:
    """‖Aᵀ(AAᵀ)⁻¹ε‖², which is εᵀ(AAᵀ)⁻¹ε."""
    return {**gram(declared), **VARIANCE, "fit_squared": "sigma_squared*g.T*inv(AAT)*g"}


EQ_73 = "P(fit_squared <= n*norm(theta)^2/(p*gamma*(sqrt(p - d) - 2*sqrt(n))^2)) >= 1 - 2*exp(-n)"
n, k = variables(n=COUNT, k="int[4*n + 1, inf)")

CLAIMS = [
    claim(
        "eq-74",
        "norm(A.T*inv(A*A.T)*epsilon)^2 <= opnorm(A.T*inv(A*A.T))^2*norm(epsilon)^2",
        source="(74)",
        vars=DATA | {"epsilon": "vector(n)"},
        assume=[RANK_N],
    ),
    claim(
        "noise-variance",
        "sigma_squared == norm(theta)^2/(p*gamma + 1)",
        source="σ², before (75)",
        vars=EQUAL_W | {"theta": "vector(d)"},
        let=RISK,
        assume=[ASSUMPTION_F1],
    ),
    claim(
        "eq-75",
        source="(75)",
        readings={
            "for every ε": {
                "show": """norm(A.T*inv(A*A.T)*epsilon)^2
                           <= opnorm(A.T*inv(A*A.T))^2*n*norm(theta)^2/(p*gamma + 1)""",
                "vars": GIVEN_DATA | {"epsilon": "vector(n)"},
                "assume": ["d <= p", "norm(theta) > 0", RANK_N],  # so that σ > 0, and ε can be anything
            },
            "with the lemma's probability": {
                "show": "P(fit_squared <= 1/eigmin(AAT)*n*norm(theta)^2/(p*gamma + 1)) >= 1 - 2*exp(-n)",
                "vars": LEMMA,
                "random": NOISE,
                "let": noise_fit(LEMMA),
            },
        },
        uses=["eq-74", "noise-variance"],
        note="The line before it takes ‖ε‖² to be nσ², which is only its mean. "
        "‖ε‖² exceeds that up to half of the time.",
    ),
    claim(
        "eq-75-repaired",
        "P(norm(epsilon)^2 <= 5*n*norm(theta)^2/(p*gamma + 1)) >= 1 - exp(-n)",
        source="(75)",
        vars=LEMMA,
        random=NOISE,
        let=VARIANCE | {"epsilon": "sqrt(sigma_squared)*g"},
        uses=["noise-variance"],
        repairs="eq-75",
        note="‖ε‖² ≤ 5nσ², except with probability e⁻ⁿ, takes the place of ‖ε‖² = nσ². "
        "With (74) that gives (75) with a factor 5.",
    ),
    claim(
        "lem-F.9",
        EQ_73,
        source="Lemma F.9",
        vars=LEMMA,
        random=NOISE,
        let=noise_fit(LEMMA),
        readings=SECTION_2_REGIME,
        uses=["eq-75", "lem-F.8"],
        note="It inherits the missing hypothesis of Lemma F.8, and (75)'s use of the mean of ‖ε‖². "
        "The bound also divides by zero at p − d = 4n.",
    ),
    claim(
        "lem-F.9-as-used",
        EQ_73,
        source="Lemma F.9, under the hypotheses of Theorem F.11",
        vars=THEOREM,
        random=NOISE,
        let=noise_fit(THEOREM),
        uses=["eq-75"],
        note="The theorem's hypotheses do not save the lemma: for large p its bound nears the mean of the "
        "left side.",
    ),
    # By the inverse Wishart law and Chernoff's method, at the rate 2/5.
    claim(
        "noise-fit-tail",
        """P(g.T*inv(G_2)*g > t) <= exp(-n/2*log(1 - 2*r) - (k - n + 1)/2*log(1 + 2*r*t))
           <= 3*exp(-n)""",
        source="Lemma F.9, without Lemma F.8",
        vars={"n": COUNT, "k": "int[4*n + 1, inf)"},
        random=NOISE,
        let={"G_2": rotated.wishart("G_2", n, k), "t": "5*n/(k - 4*n)", "r": "2/5"},
    ),
    claim(
        "noise-fit-bound",
        "sigma_squared*g.T*inv((p*gamma + 1)*G_1 + G_2)*g <= 5*n*norm(theta)^2/(p*gamma*gap^2)",
        source="Lemma F.9, without Lemma F.8",
        vars=WIDE | {"g": "vector(n)", "G_1": "psd(n)", "G_2": "pd(n)"},
        let=VARIANCE | {"gap": "sqrt(p - d) - 2*sqrt(n)"},
        assume=["g.T*inv(G_2)*g <= 5*n/(p - d - 4*n)"],
    ),
    claim(
        "lem-F.9-repaired",
        "P(fit_squared <= 5*n*norm(theta)^2/(p*gamma*(sqrt(p - d) - 2*sqrt(n))^2)) >= 1 - 3*exp(-n)",
        source="Lemma F.9",
        vars=WIDE,
        random=NOISE,
        let=noise_fit(WIDE),
        uses=["eq-74", "eq-75-repaired", "lem-F.8-repaired"],
        by=["noise-fit-tail(k = p - d)", "noise-fit-bound"],
        repairs="lem-F.9",
        note="It gains a factor 5 and the hypothesis p − d > 4n, and fails with probability at most 3e⁻ⁿ. "
        "The repaired theorem does without it.",
    ),
]
