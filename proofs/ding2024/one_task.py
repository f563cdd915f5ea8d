"""The repaired proof for the N steps of one task, which begins with the mean μ and the second moment S."""

from boundcheck import Term, claim, use, use_each, variables
from boundcheck.functions import All, Sum, define, eq, inner, let, norm, opnorm
from boundcheck.language.citations import Use

from .one_step import (
    R2,
    A,
    S,
    W,
    above_floor,
    alpha,
    beta,
    c,
    fluctuation,
    least,
    level,
    most,
    mu,
    noise,
    shrunk,
    spread_within,
    step,
    task,
    weight,
)
from .setting import H, I, N, chain, d, eta, listed, over_t, sigma, t

SOURCE = "Repaired proof, one task"
L, k = variables(d, L="linear_map(d)", k="int[0, inf)")
Psi, Psi_1, S_1, mu_1, W_0 = variables(
    d, Psi="real", Psi_1="real", S_1="sym(d)", mu_1="vector(d)", W_0="sym(d)"
)


def series(L: Term, S: Term, count: Term) -> Term:
    return Sum(lambda s: (L**s)(S), 0, count - 1)


# After t steps.
moment = define("moment", lambda t: (step**t)(S) + eta**2 * sigma**2 * series(step, H, t))
mean = define("mean", lambda t: A**t * mu)

c_m = let("c_m", eta**2 * over_t(lambda t: weight(N - 1 - t) * (mean(t).T * H * mean(t))))
g_m = let("g_m", eta**2 * over_t(lambda t: weight(t)))
floor = let("c_0", eta * sigma**2 / (2 - eta * R2))
last = let("c_N", level(mean(N)))
start = [*task, above_floor(c), spread_within(S, mu, c)]


def at_step(lemma: str, t: Term, **others: Term) -> Use:
    return use(lemma, S=moment(t), mu=mean(t), **others)


def added(rate: Term) -> Term:
    """The bounds of step-cost, for each step."""
    return listed(lambda t: rate.subs({mu: mean(t), c: last}) * weight(N - 1 - t), 0, N - 1)


def spread_cost(W: Term, S: Term, mu: Term) -> Term:
    return inner(W, S) - mu.T * W * mu


claims = [
    claim("task-series", eq(series(L, S, k + 1), L(series(L, S, k)) + S), source=SOURCE),
    claim(
        "task-step",
        eq(moment(k + 1), step(moment(k)) + noise),
        by=[use("task-series", L=step, S=H)],
        source=SOURCE,
        note="The closed form obeys the recursions (9) and (10).",
    ),
    claim(
        "task-levels",
        chain(norm(mean(N)) ** 2, "<=", norm(mean(t)) ** 2, "<=", norm(mu) ** 2)
        & chain(c, "<=", level(mean(t)), "<=", last),
        assume=[eta * H <= I],
        source=SOURCE,
    ),
    claim(
        "task-induction",
        All(lambda t: spread_within(moment(t), mean(t), level(mean(t))), 0, N),
        assume=start,
        by=[
            "step-size",
            use_each(lambda t: use("task-levels", t=t), 0, N - 1),
            use_each(lambda t: at_step("step-fluctuation", t, c=level(mean(t))), 0, N - 1),
            use_each(
                lambda t: at_step("step-spread", t, c=level(mean(t)), D=fluctuation(moment(t))), 0, N - 1
            ),
            use_each(lambda t: use("task-step", k=t), 0, N - 1),
        ],
        source=SOURCE,
    ),
    claim(
        "task-spread",
        (c <= last) & spread_within(moment(t), mean(t), last),
        assume=start,
        by=["step-size", use("task-levels", t=t), "task-induction"],
        source=SOURCE,
    ),
    claim(
        "task-telescope",
        "sum(low[k] for k in range(p, q)) <= a[q] - a[p] <= sum(high[k] for k in range(p, q))",
        vars={
            "p": "int[0, inf)",
            "q": "int[p + 1, inf)",
            "a": "list(real, range(p, q + 1))",
            **dict.fromkeys(("low", "high"), "list(real, range(p, q))"),
        },
        assume=["all(low[k] <= a[k + 1] - a[k] <= high[k] for k in range(p, q))"],
        source=SOURCE,
    ),
    claim(
        "task-reverse",
        "sum(w[t] for t in range(N)) == sum(w[N - 1 - t] for t in range(N))",
        vars={"N": "int[1, inf)", "w": "list(real, N)"},
        source=SOURCE,
    ),
    claim(
        "task-cost",
        chain(
            beta * c_m + sigma**2 * g_m,
            "<=",
            inner(W, moment(N)) - inner(shrunk(N), S),
            "<=",
            alpha * c_m + (sigma**2 + R2 * last) * g_m,
        ),
        assume=start,
        by=[
            use_each(lambda t: use("task-spread", t=t), 0, N - 1),
            use_each(lambda t: at_step("step-cost", t, c=last, j=N - 1 - t), 0, N - 1),
            use_each(lambda t: use("task-step", k=t), 0, N - 1),
            use(
                "task-telescope",
                p=0,
                q=N,
                a=listed(lambda t: inner(shrunk(N - t), moment(t)), 0, N),
                low=added(least),
                high=added(most),
            ),
            use("task-reverse", w=listed(weight, 0, N - 1)),
        ],
        source=SOURCE,
    ),
    claim("task-floor", above_floor(floor + Psi), assume=[eta * R2 <= 1, Psi >= 0], source=SOURCE),
    claim(
        "task-whole",
        (Psi_1 >= 0)
        & spread_within(S_1, mu_1, floor + Psi_1)
        & chain(
            beta * c_m + sigma**2 * g_m,
            "<=",
            spread_cost(W, S_1, mu_1) - spread_cost(W_0, S, mu),
            "<=",
            alpha * c_m + (2 * sigma**2 / (2 - eta * R2) + R2 * Psi_1) * g_m,
        ),
        assume=[
            *task,
            Psi >= 0,
            spread_within(S, mu, floor + Psi),
            eq(S_1, moment(N)),
            eq(mu_1, mean(N)),
            eq(W_0, shrunk(N)),
            eq(Psi_1, Psi + eta * alpha * opnorm(H) * (norm(mu) ** 2 - norm(mu_1) ** 2)),
        ],
        by=["task-floor", use("task-spread", c=floor + Psi, t=N), use("task-cost", c=floor + Psi)],
        source=SOURCE,
        note="The task hands on a state of the kind that it began with, and adds its share of both bounds.",
    ),
]
