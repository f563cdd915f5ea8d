"""Section 3: Theorems 3.1 and 3.2 as printed. Their right sides are written out in bounds.py."""

from boundcheck import Term, claim, variables
from boundcheck.functions import Sum

from . import bounds
from .setting import M, R, aligned, aligned_b, eta, readings, sigma

(c,) = variables(c="real(0, inf)")


def measured(G: str, excess: Term) -> Term:
    """G is the excess risk, or twice it as in the proofs, or the loss with its noise as in (1)."""
    return {"excess": excess, "doubled": 2 * excess, "loss": excess + sigma**2 / 2}[G]


def upper(G: str, **reading: str) -> Term:
    return measured(G, aligned.forgetting) <= bounds.upper(aligned, **reading)


def upper_bias(G: str, **reading: str) -> Term:
    return measured(G, aligned.bias) <= bounds.upper_bias(aligned, **reading)


def upper_variance(G: str, cutoff: str) -> Term:
    return measured(G, aligned.variance) <= bounds.upper_variance(aligned, cutoff)


def lower(G: str, **reading: str) -> Term:
    return measured(G, aligned_b.forgetting) >= bounds.lower(aligned_b, **reading)


def lower_bias(G: str, **reading: str) -> Term:
    return measured(G, aligned_b.bias) >= bounds.lower_bias(aligned_b, **reading)


def lower_variance(G: str, cutoff: str) -> Term:
    return measured(G, aligned_b.variance) >= bounds.lower_variance(aligned_b, cutoff)


WITHOUT_NOISE = ("excess", "doubled")  # the loss's σ²/2 belongs to the variance
# The first reading's witness is the one shown, and a lower bound's should need more than a factor of 2.
LARGER_FIRST = ("doubled", "excess", "loss")

claims = [
    claim(
        "thm-3.1",
        readings=readings(upper, "G", "cutoff", "k", "product"),
        assume=aligned.hypotheses(),
        source="Theorem 3.1",
        theorem=True,
        uses=["lem-A.2", "thm-3.1-bias", "thm-3.1-var"],
        note="The bias bound decays at the rate of the mean error, and SGD's own fluctuations decay more "
        "slowly, so no constant rescues it. It survives where noise dominates or training is short.",
    ),
    claim(
        "thm-3.1-bias",
        readings=readings(upper_bias, "G", "cutoff", "k", "product", G=WITHOUT_NOISE),
        assume=aligned.hypotheses(),
        source="Theorem 3.1, bias",
        uses=["ub-final", "ub-trB"],
        note="Each term carries a factor Γ for task m itself, although what that task's steps add has not "
        "been through all of them.",
    ),
    claim(
        "thm-3.1-var",
        readings=readings(upper_variance, "G", "cutoff"),
        assume=aligned.hypotheses(),
        source="Theorem 3.1, variance",
        uses=["eq-12", "eq-13", "eq-14", "eq-15"],
        note="As printed, neither sum in D₁ holds index k*. It needs to be in one of them.",
    ),
    claim(
        "thm-3.2",
        readings=readings(lower, "G", "cutoff", "k", "product", G=LARGER_FIRST),
        assume=aligned_b.hypotheses(),
        source="Theorem 3.2",
        theorem=True,
        uses=["lem-A.2", "thm-3.2-bias", "thm-3.2-var"],
        note="The term in Φ̂ stays large after the error that feeds it has gone, and the variance term has "
        "η² for η. It survives for small steps where noise dominates.",
    ),
    claim(
        "thm-3.2-bias",
        readings=readings(lower_bias, "G", "cutoff", "k", "product", G=WITHOUT_NOISE[::-1]),
        assume=aligned_b.hypotheses(),
        source="Theorem 3.2, bias",
        uses=["lb-final"],
        note="Φ̂ does not shrink as the earlier tasks remove the error, and the first term lacks the 1/2 of "
        "the excess risk.",
    ),
    claim(
        "thm-3.2-var",
        readings=readings(lower_variance, "G", "cutoff", G=LARGER_FIRST),
        assume=aligned_b.hypotheses(),
        source="Theorem 3.2, variance",
        uses=["eq-16", "var-lower-terms"],
        note="η² stands where η belongs, which matters once small spectra allow a large step.",
    ),
    claim(
        "thm-3.2-var-repaired",
        aligned.variance >= 0.215 * eta * sigma**2 * Sum(lambda m: aligned.D1(m), 1, M) / M,
        assume=aligned.hypotheses(strict=False),
        repairs="thm-3.2-var",
        uses=["eq-16-repaired", "var-lower-terms-repaired"],
        note="0.215η takes the place of 9η²/20.",
    ),
    # Both variance bounds are a multiple of σ² Σ D₁/M, which is positive for some tasks at every η and R.
    claim(
        "s3-tight",
        eta / (1 - eta * R**2) <= c * (9 * eta**2 / 20),
        exists=[c],
        assume=[eta < 1 / R**2],
        source="Section 3, after Theorem 3.2",
        uses=["thm-3.1-var", "thm-3.2-var"],
        note="The ratio of the two variance bounds is 20/(9η(1 − ηR²)), which grows without limit at both "
        "ends of the range of η.",
    ),
    claim(
        "s3-tight-repaired",
        eta / (1 - eta * R**2) <= 10 * (0.215 * eta),
        assume=[eta <= 1 / (2 * R**2)],
        repairs="s3-tight",
        uses=["thm-3.1-var", "thm-3.2-var-repaired"],
        note="With the repaired lower bound and ηR² ≤ 1/2, the two are within a factor of 10.",
    ),
]
