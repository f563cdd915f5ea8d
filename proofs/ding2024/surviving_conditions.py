"""Extra hypotheses under which Theorems 3.1 and 3.2 hold with their printed right sides."""

from boundcheck import Term, claim
from boundcheck.functions import Max, Sum, norm, sqrt

from . import bounds
from .setting import M, N, aligned, aligned_b, eta, omega, sigma

s = aligned_b
feedback = Max(lambda m: s.beta(m) * s.Phi_hat(m), 1, M)
mean_D1 = Sum(lambda m: s.D1(m), 1, M) / M


def noise_exceeds(signal: Term) -> Term:
    return sigma >= sqrt(signal)


claims = [
    claim(
        "thm-3.1-noisy",
        aligned.forgetting <= bounds.upper(aligned),
        assume=[*aligned.hypotheses(), noise_exceeds(aligned.R2 * norm(omega) ** 2)],
        repairs="thm-3.1",
        uses=["thm-3.1-repaired"],
        note="The printed bound holds if R²‖w₀ − w*‖² ≤ σ². The slack in its variance term then pays for "
        "what its bias term leaves out.",
    ),
    claim(
        "thm-3.1-short",
        aligned.forgetting <= bounds.upper(aligned),
        assume=[*aligned.hypotheses(), eta <= 1 / (3 * M * N * aligned.R2)],
        repairs="thm-3.1",
        uses=["thm-3.1-var", "eq-18"],
        note="The printed bound holds at any noise level if MNηR² ≤ 1/3. The fluctuations then stay below "
        "the mean error, which the bound counts twice.",
    ),
    claim(
        "thm-3.2-noisy",
        2 * s.forgetting >= bounds.lower(s),
        assume=[*s.hypotheses(), eta <= 0.5, noise_exceeds((s.R2 + feedback) * norm(omega) ** 2)],
        repairs="thm-3.2",
        uses=["thm-3.2-repaired", "thm-3.2-var-repaired"],
        note="The printed bound holds for G = 2F, as the proofs have it, if η ≤ 1/2 and "
        "(R² + βΦ̂)‖w₀ − w*‖² ≤ σ² for every task.",
    ),
    claim(
        "thm-3.2-settled",
        s.forgetting >= bounds.lower(s),
        assume=[
            *s.hypotheses(),
            eta <= 0.25,
            noise_exceeds(2 * (s.R2 + feedback) * norm(omega) ** 2),
            noise_exceeds(10 * bounds.first_term(s) / (eta * mean_D1)),
        ],
        repairs="thm-3.2",
        uses=["thm-3.2-repaired", "thm-3.2-var-repaired"],
        note="The printed bound holds for G = F if η ≤ 1/4, 2(R² + βΦ̂)‖w₀ − w*‖² ≤ σ², and training has "
        "brought its first term below a tenth of ησ² ΣD₁/M.",
    ),
]
