"""Appendix B.1: the variance from above."""

from boundcheck import Term, claim, sgd, variables
from boundcheck.functions import Prod, Sum, define, inner, let, tr

from .setting import (
    H,
    I,
    M,
    N,
    OrderedProduct,
    R,
    aligned,
    chain,
    d,
    eta,
    general,
    in_each_order,
    m,
    over_i,
    over_t,
    over_tasks,
    readings,
    sigma,
    step_tilde,
    t,
    task,
)


def level(R2: Term) -> Term:
    return eta * sigma**2 / (1 - eta * R2)


def P(s: sgd.Model, m: Term) -> Term:
    total = define("P", lambda m: eta * level(s.R2) * over_t(lambda t: (s.step_tilde(m) ** t)(s.H(m))))
    return total(m)


def after(s: sgd.Model, m: Term | int, ordered: OrderedProduct = Prod) -> Term:
    """∏ (I − ηT̃ⱼ)ᴺ over the tasks after m."""
    return ordered(lambda j: s.step_tilde(j) ** N, m + 1, M)


def terms(s: sgd.Model, ordered: OrderedProduct = Prod) -> tuple[Term, Term, Term]:
    """The three terms of (12)."""
    first = level(s.R2) * over_tasks(s, after(s, 1, ordered)(I - s.A(1) ** N))
    second = over_tasks(s, Sum(lambda m: after(s, m, ordered)(P(s, m)), 1, M - 1))
    return let("term_1", first), let("term_2", second), let("term_3", over_tasks(s, P(s, M)))


# One step, for every law. C is any iterate that meets the induction's hypothesis.

C, alpha = variables(d, C="psd(d)", alpha="real(0, inf)")
c, noise = level(R**2), eta**2 * sigma**2 * task.H
one_step = [task.cal_M(I) <= R**2 * task.H, eta < 1 / R**2, C <= c * I]

eq_11 = chain(
    task.step(C) + noise,
    "<=", c * task.step(I) + noise,
    "<=", c * (I - 2 * eta * task.H + eta**2 * R**2 * task.H) + noise,
    "<=", c * I,
)  # fmt: skip
lemma_b3_step = chain(
    task.step(C) + noise,
    "<=", task.step_tilde(C) + eta**2 * task.cal_M(C) + noise,
    "<=", task.step_tilde(C) + eta**2 * R**2 * c * task.H + noise,
    "<=", task.step_tilde(C) + eta * c * task.H,
)  # fmt: skip
bound_on_P = chain(
    eta * c * over_t(lambda t: (step_tilde**t)(H)),
    "==", eta * c * over_t(lambda t: (I - eta * H) ** t * H * (I - eta * H) ** t),
    "<=", c * (I - (I - eta * H) ** N),
)  # fmt: skip

# All of the steps.

one = sgd.Model(tasks=1)


def lemma_b3(ordered: OrderedProduct) -> Term:
    s = general
    earlier = Sum(lambda m: after(s, m, ordered)(P(s, m)), 1, M - 1)
    return s.C(M, N) <= after(s, 1, ordered)(s.C(1, N)) + earlier + P(s, M)


def eq_12(ordered: OrderedProduct) -> Term:
    first, second, third = terms(general, ordered)
    return over_tasks(general, general.C(M, N)) <= first + second + third


# The three terms, by eigenvalues.

s, lam, scale = aligned, aligned.eigenvalue, level(aligned.R2)
term_1, term_2, term_3 = terms(aligned)


def later(m: Term | int) -> Term:
    return Prod(lambda j: s.A(j) ** N, m + 1, M)


def eq_13(cutoff: str) -> Term:
    def share(k: Term, i: Term) -> Term:
        return Prod(lambda m: (1 - eta * lam(m, i)) ** N, 2, M) * lam(k, i) * (1 - (1 - eta * lam(1, i)) ** N)

    return chain(
        term_1,
        "==", scale * over_tasks(s, later(1) * (I - s.A(1) ** N) * later(1)),
        "<=", scale * Sum(lambda k: inner(later(1) * s.H(k), I - s.A(1) ** N), 1, M),
        "==", scale * Sum(lambda k: over_i(lambda i: share(k, i)), 1, M),
        "<=", scale * s.D1(1, cutoff=cutoff),
    )  # fmt: skip


eq_14_line_2 = scale * over_tasks(s, Sum(lambda m: after(s, m)(I - s.A(m) ** N), 1, M - 1))


def eq_14(cutoff: str) -> Term:
    return chain(
        term_2,
        "<=", eq_14_line_2,
        "<=", scale * over_tasks(s, Sum(lambda m: later(m) * (I - s.A(m) ** N), 1, M - 1)),
        "<=", Sum(lambda m: scale * s.D1(m, cutoff=cutoff), 1, M - 1),
    )  # fmt: skip


HALVED = "One factor (I − ηH)ᴺ is given up, and the last line then needs it again, since Γ has the power 2N."
KEPT = "Both factors (I − ηH)ᴺ are kept, and index k* is in the first sum."

claims = [
    claim(
        "asm-B.1",
        task.cal_M(I) <= R**2 * task.H,
        assume=[task.cal_M(I) <= alpha * tr(task.H * I) * task.H, R**2 >= alpha * tr(task.H)],
        source="Assumption B.1",
    ),
    claim(
        "lem-B.2",
        general.C(m, t) <= level(general.R2) * I,
        assume=general.hypotheses(),
        source="Lemma B.2",
        uses=["eq-11"],
    ),
    claim("eq-11", eq_11, assume=one_step, source="(11)", uses=["asm-B.1", "lem-A.1.3"]),
    claim(
        "lem-B.3",
        readings=in_each_order(lemma_b3),
        assume=general.hypotheses(),
        source="Lemma B.3",
        uses=["lem-B.3-step", "lem-B.3-first"],
    ),
    claim(
        "lem-B.3-step",
        lemma_b3_step,
        assume=one_step,
        source="Lemma B.3, one step",
        uses=["lem-B.2", "lem-A.1.1", "asm-B.1"],
    ),
    claim(
        "lem-B.3-first",
        one.C(1, N) <= level(one.R2) * (I - one.A(1) ** N),
        assume=one.hypotheses(),
        source="Lemma B.3, first task, cited from Zou et al.",
    ),
    claim(
        "eq-12",
        readings=in_each_order(eq_12),
        assume=general.hypotheses(),
        source="(12)",
        uses=["lem-A.2", "lem-B.3", "lem-B.3-first"],
    ),
    claim(
        "eq-13",
        readings=readings(eq_13, "cutoff"),
        assume=s.hypotheses(),
        source="(13)",
        uses=["sc-min"],
        note=HALVED,
    ),
    claim(
        "eq-13-repaired",
        term_1 <= scale * s.D1(1),
        assume=s.hypotheses(),
        repairs="eq-13",
        uses=["sc-min"],
        note=KEPT,
    ),
    # α ≥ 1 for every law, so H ⪯ R²I.
    claim("op-P", bound_on_P, assume=[eta < 1 / R**2, H <= R**2 * I], source="B.1, before (14)"),
    claim(
        "eq-14",
        readings=readings(eq_14, "cutoff"),
        assume=s.hypotheses(),
        source="(14)",
        uses=["op-P", "sc-min"],
        note=HALVED,
    ),
    claim(
        "eq-14-repaired",
        chain(term_2, "<=", eq_14_line_2, "<=", Sum(lambda m: scale * s.D1(m), 1, M - 1)),
        assume=s.hypotheses(),
        repairs="eq-14",
        uses=["op-P", "sc-min"],
        note=KEPT,
    ),
    claim(
        "eq-15",
        readings=readings(lambda cutoff: term_3 <= scale * s.D1(M, cutoff=cutoff), "cutoff"),
        assume=s.hypotheses(),
        source="(15)",
        uses=["op-P", "sc-min"],
        note="As printed, neither sum holds index k*. It needs to be in one of them.",
    ),
]
