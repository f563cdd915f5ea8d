"""The repaired proof for one step, with any fourth moment M that meets Assumption 2.3. It is ours.

The error has the mean μ and the second moment S. Its spread S − μμᵀ lies between 0 and cI.
"""

from boundcheck import Term, claim, use, variables
from boundcheck.functions import ForAll, inner, let, norm, opnorm, tr
from boundcheck.studies.sgd.terms.operators import drift

from .setting import H, I, chain, d, eta, general, sigma

SOURCE = "Repaired proof, one step"
cal_M, alpha, beta, R2 = variables(
    d, cal_M="linear_map(d)", alpha="real[0, inf)", beta="real[0, inf)", R2="real(0, inf)"
)
X, W, S, D, mu = variables(d, X="psd(d)", W="psd(d)", S="sym(d)", D="sym(d)", mu="vector(d)")
c, j = variables(c="real", j="int[0, inf)")

A = let("A", I - eta * H)
q = let("q", mu.T * H * mu)
drop = let("Delta", norm(mu) ** 2 - norm(A * mu) ** 2)
step = let("step", general.cal_I - eta * drift(H, eta, cal_M))
square, noise = mu * mu.T, eta**2 * sigma**2 * H


def assumption_2_3(H: Term, cal_M: Term, alpha: Term, beta: Term, X: Term) -> Term:
    """At one PSD matrix X."""
    return chain(H * X * H + beta * inner(H, X) * H, "<=", cal_M(X), "<=", alpha * inner(H, X) * H)


def spread_within(S: Term, mu: Term, c: Term) -> Term:
    return chain(mu * mu.T, "<=", S, "<=", mu * mu.T + c * I)


def above_floor(c: Term) -> Term:
    return (c >= 0) & (eta * sigma**2 <= c * (2 - eta * R2))


def level(mean: Term) -> Term:
    """What c has grown to once μ has shrunk to this mean."""
    return c + eta * alpha * opnorm(H) * (norm(mu) ** 2 - norm(mean) ** 2)


def fluctuation(S: Term) -> Term:
    return cal_M(S) - H * S * H


def is_controlled(D: Term) -> Term:
    """The mean error drives the terms in q, and the spread the term in c."""
    return chain(beta * q * H, "<=", D, "<=", alpha * q * H + c * (R2 * H - H * H))


def shrunk(steps: Term) -> Term:
    """What an error costs if so many steps are still to come, and W after them."""
    return A**steps * W * A**steps


def weight(steps: Term) -> Term:
    return inner(W, A ** (2 * steps) * H)


law = ForAll(lambda Y: assumption_2_3(H, cal_M, alpha, beta, Y), X)
task = [law, alpha * tr(H) <= R2, eta * R2 <= 1]
least, most = eta**2 * (beta * q + sigma**2), eta**2 * (alpha * q + sigma**2 + R2 * c)

claims = [
    claim(
        "step-law",
        assumption_2_3(H, cal_M, alpha, beta, X) & (H * X * H <= cal_M(X)),
        assume=[law],
        source=SOURCE,
    ),
    claim(
        "step-size",
        (cal_M(I) <= R2 * H) & (H * H <= R2 * H) & (eta * H <= I),
        assume=task,
        by=[use("step-law", X=I)],
        source=SOURCE,
    ),
    claim(
        "step-fluctuation",
        (H * square * H >= 0) & is_controlled(fluctuation(S)),
        assume=[*task, c >= 0, spread_within(S, mu, c)],
        by=["step-size", *(use("step-law", X=part) for part in (square, S - square, square + c * I - S))],
        source=SOURCE,
    ),
    claim(
        "step-mean",
        (q >= 0) & (eta * q <= drop) & (eta**2 * alpha * q * H <= eta * alpha * opnorm(H) * drop * I),
        assume=[eta * H <= I],
        source=SOURCE,
        note="What the mean error adds to the spread is paid for by the fall in its squared norm.",
    ),
    claim(
        "step-floor",
        c * A * A + eta**2 * c * (R2 * H - H * H) + noise <= c * I,
        assume=[above_floor(c)],
        source=SOURCE,
    ),
    claim("step-congruence", A * S * A <= A * D * A, assume=[S <= D], source=SOURCE),
    claim(
        "step-spread",
        spread_within(A * S * A + eta**2 * D + noise, A * mu, level(A * mu)),
        assume=[eta * H <= I, above_floor(c), spread_within(S, mu, c), is_controlled(D)],
        by=[
            "step-mean",
            "step-floor",
            use("step-congruence", S=square, D=S),
            use("step-congruence", D=square + c * I),
        ],
        source=SOURCE,
        note="With D the fluctuation of S, this is the second moment after the step.",
    ),
    claim(
        "step-pairing",
        chain(least * inner(W, H), "<=", inner(W, eta**2 * D + noise), "<=", most * inner(W, H)),
        assume=[c >= 0, is_controlled(D)],
        source=SOURCE,
    ),
    claim(
        "step-cost",
        chain(
            least * weight(j),
            "<=",
            inner(shrunk(j), step(S) + noise) - inner(shrunk(j + 1), S),
            "<=",
            most * weight(j),
        ),
        assume=[*task, c >= 0, spread_within(S, mu, c)],
        by=["step-fluctuation", use("step-pairing", W=shrunk(j), D=fluctuation(S))],
        source=SOURCE,
        note="What a step adds to the final cost, if j more steps of its task follow it.",
    ),
]
