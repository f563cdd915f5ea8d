"""Bounds that hold for any covariances when ηR² ≤ 1, and their proof. These are ours, not the paper's.

The second moment S = B + C of the error is μμᵀ + V, where μ is its mean and V its spread.
"""

from boundcheck import Term, claim, use, variables
from boundcheck.functions import Sum, define, eq, inner, let, tr

from .setting import I, M, N, R, chain, d, eta, general, listed, m, over_t, sigma, t, task

s = general
hypotheses = s.hypotheses(strict=False)
S = define("S", lambda m, t: s.B(m, t) + s.C(m, t))
mu = define("mu", lambda m, t: s.A(m) ** t * s.u(m))
V = let("V", S(m, t) - mu(m, t) * mu(m, t).T)


def added(m: Term, t: Term) -> Term:
    """What step t of task m adds to 2F."""
    rest = s.A(m) ** (N - 1 - t)
    fluctuation = (s.cal_M(m) - s.cal_M_tilde(m))(S(m, t))
    return eta**2 * inner(rest * s.W(m) * rest, fluctuation + sigma**2 * s.H(m))


# The proof is in one_step.py, one_task.py and all_tasks.py for any laws, and fourth_moments.py has the six.
of_each_task = {"H": s.H, "cal_M": s.cal_M, "alpha": s.alpha, "beta": s.beta}
by_sandwich = (
    "asm-2.3",
    use("sandwich", R2=s.R2, **{name: listed(value, 1, M) for name, value in of_each_task.items()}),
)

# One step, for every law.
spread, mean, level, alpha, beta = variables(
    d, V="psd(d)", mu="vector(d)", c="real[0, inf)", alpha="real(0, inf)", beta="real[0, inf)"
)
H, square, excess = task.H, mean * mean.T, task.cal_M - task.cal_M_tilde
assumption_b1 = task.cal_M(I) <= R**2 * H

claims = [
    claim(
        "thm-3.1-repaired",
        s.forgetting <= s.repaired_upper,
        assume=hypotheses,
        by=by_sandwich,
        repairs="thm-3.1",
        uses=["repair-unroll", "repair-mean", "repair-spread", "repair-spread-cost"],
        note="An upper bound on forgetting in which SGD's own fluctuations fade only with the steps that "
        "come after them. Ψ takes the place of Φ. The covariances need not commute, and ηR² may equal 1.",
    ),
    claim(
        "thm-3.2-repaired",
        s.forgetting >= s.repaired_lower,
        assume=hypotheses,
        by=by_sandwich,
        repairs="thm-3.2",
        uses=["repair-unroll", "repair-mean", "repair-spread", "repair-spread-cost"],
        note="A lower bound on forgetting that keeps only the fluctuations which the mean error and the "
        "noise cause directly. So Φ̂ goes. The covariances need not commute, and β may be 0.",
    ),
    claim(
        "repair-unroll",
        eq(
            2 * s.forgetting,
            s.u(M + 1).T * s.H_bar * s.u(M + 1) + Sum(lambda m: over_t(lambda t: added(m, t)), 1, M),
        ),
        assume=hypotheses,
        source="Repaired proof, step 1",
        uses=["lem-A.2"],
        note="2F is the mean error's share plus what every step adds.",
    ),
    claim(
        "repair-mean",
        chain(beta * (mean.T * H * mean) * H, "<=", excess(square), "<=", alpha * (mean.T * H * mean) * H),
        assume=[
            task.cal_M(square) <= alpha * tr(H * square) * H,
            task.cal_M(square) - H * square * H >= beta * tr(H * square) * H,
        ],
        source="Repaired proof, step 2",
        uses=["lem-A.1.1"],
        note="Assumption 2.3 at μμᵀ gives the terms in c.",
    ),
    claim(
        "repair-contraction",
        task.step(I) <= I - eta * (2 - eta * R**2) * H,
        assume=[assumption_b1],
        source="Repaired proof, step 3",
        uses=["asm-B.1"],
    ),
    claim(
        "repair-spread-step",
        task.step(spread) + eta**2 * sigma**2 * H <= level * I,
        assume=[
            assumption_b1,
            eta <= 1 / R**2,
            level >= eta * sigma**2 / (2 - eta * R**2),
            spread <= level * I,
        ],
        source="Repaired proof, step 4",
        uses=["repair-contraction", "lem-A.1.3"],
        note="Above the noise floor, a step does not raise the spread, except by what the mean error adds.",
    ),
    claim(
        "repair-spread",
        (V >= 0) & (V <= (eta * sigma**2 / (2 - eta * s.R2) + s.Psi(m)) * I),
        assume=hypotheses,
        source="Repaired proof, step 5",
        uses=["repair-spread-step", "repair-mean"],
        note="By induction: Ψ totals what the mean error adds up to the end of task m.",
    ),
    claim(
        "repair-spread-cost",
        (excess(spread) >= 0) & (excess(spread) <= level * R**2 * H),
        assume=[assumption_b1, spread <= level * I],
        source="Repaired proof, step 6",
        uses=["lem-A.1.1", "lem-A.1.2", "asm-B.1"],
        note="The lower bound drops the spread, and the upper bound charges it to g.",
    ),
]
