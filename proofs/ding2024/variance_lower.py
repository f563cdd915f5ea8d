"""Appendix B.2: the variance from below. It makes no use of β, so every law is admitted."""

from boundcheck import Term, claim, sgd, variables
from boundcheck.functions import Prod, Sum, define, inner, let

from .setting import (
    H,
    I,
    M,
    N,
    OrderedProduct,
    aligned,
    chain,
    d,
    eta,
    general,
    in_each_order,
    over_i,
    over_t,
    over_tasks,
    readings,
    sigma,
    step_tilde,
    task,
)
from .variance_upper import after

half = eta * sigma**2 / 2


def P(s: sgd.Model, m: Term | int) -> Term:
    total = define("P'", lambda m: eta**2 * sigma**2 * over_t(lambda t: (s.step_tilde(m) ** t)(s.H(m))))
    return total(m)


def terms(s: sgd.Model, ordered: OrderedProduct = Prod) -> tuple[Term, Term, Term]:
    """The three terms of (16)."""
    first = half * over_tasks(s, after(s, 1, ordered)(I - s.A(1) ** (2 * N)))
    second = over_tasks(s, Sum(lambda m: after(s, m, ordered)(P(s, m)), 1, M - 1))
    return let("term_1'", first), let("term_2'", second), let("term_3'", over_tasks(s, P(s, M)))


(C,) = variables(d, C="psd(d)")
noise = eta**2 * sigma**2 * task.H
lemma_b4_step = chain(
    task.step(C) + noise,
    "==", task.step_tilde(C) + eta**2 * (task.cal_M - task.cal_M_tilde)(C) + noise,
    ">=", task.step_tilde(C) + noise,
)  # fmt: skip


def lemma_b4(ordered: OrderedProduct) -> Term:
    s = general
    earlier = Sum(lambda m: after(s, m, ordered)(P(s, m)), 1, M - 1)
    return s.C(M, N) >= after(s, 1, ordered)(s.C(1, N)) + earlier + P(s, M)


def eq_16(ordered: OrderedProduct) -> Term:
    first, second, third = terms(general, ordered)
    return over_tasks(general, general.C(M, N)) >= first + second + third


each_task_once = Sum(lambda m: after(general, m, general.in_turn)(P(general, m)), 1, M)

one = sgd.Model(tasks=1)
bound_on_P = chain(
    P(one, 1),
    "==", eta**2 * sigma**2 * over_t(lambda t: one.A(1) ** (2 * t) * one.H(1)),
    ">=", eta**2 * sigma**2 / 2 * (I - one.A(1) ** (2 * N)),
)  # fmt: skip

# The three terms, by eigenvalues.

s, lam = aligned, aligned.eigenvalue
term_1, term_2, term_3 = terms(aligned)
later = Prod(lambda m: s.A(m) ** N, 2, M)


def learned(i: Term) -> Term:
    return 1 - (1 - eta * lam(1, i)) ** (2 * N)


eq_17 = chain(
    term_1,
    "==", half * over_tasks(s, later * (I - s.A(1) ** (2 * N)) * later),
    "==", half * Sum(lambda k: inner(s.Gamma(2, M) * s.H(k), I - s.A(1) ** (2 * N)), 1, M),
    "==", half * Sum(lambda k: over_i(lambda i: s.Gamma_i(2, M, i) * lam(k, i) * learned(i)), 1, M),
    ">=", half * over_i(lambda i: s.Gamma_i(2, M, i) * s.Lambda(i) * learned(i)),
)  # fmt: skip


def final_bounds(constant: Term, cutoff: str = "head") -> Term:
    return (
        (term_1 >= constant * s.D1(1, cutoff=cutoff))
        & (term_2 >= constant * Sum(lambda m: s.D1(m, cutoff=cutoff), 1, M - 1))
        & (term_3 >= constant * s.D1(M, cutoff=cutoff))
    )


claims = [
    claim(
        "lem-B.4",
        readings=in_each_order(lemma_b4),
        assume=general.hypotheses(),
        source="Lemma B.4",
        uses=["lem-B.4-step", "lem-B.4-first"],
        note="The first task's noise is counted twice, in C_N and in P′₁. That is harmless only from above.",
    ),
    claim(
        "lem-B.4-repaired",
        general.C(M, N) >= each_task_once,
        assume=general.hypotheses(),
        repairs="lem-B.4",
        uses=["lem-B.4-step"],
        note="The term in C_N is dropped, so each task counts once.",
    ),
    claim("lem-B.4-step", lemma_b4_step, source="Lemma B.4, one step", uses=["lem-A.1.2"]),
    claim(
        "lem-B.4-first",
        one.C(1, N) >= half * (I - one.A(1) ** (2 * N)),
        assume=one.hypotheses(),
        source="Lemma B.4, first task, cited from Zou et al.",
    ),
    claim(
        "eq-16",
        readings=in_each_order(eq_16),
        assume=general.hypotheses(),
        source="(16)",
        uses=["lem-A.2", "lem-B.4", "lem-B.4-first"],
        note="Term 1′ counts the first task a second time.",
    ),
    claim(
        "eq-16-repaired",
        over_tasks(general, general.C(M, N)) >= over_tasks(general, each_task_once),
        assume=general.hypotheses(),
        repairs="eq-16",
        uses=["lem-B.4-repaired"],
        note="Term 1′ is dropped.",
    ),
    claim("eq-17", eq_17, assume=s.hypotheses(), source="(17)", note="Its equalities need aligned tasks."),
    claim(
        "op-P-lower",
        bound_on_P,
        assume=one.hypotheses(),
        source="B.2, the bound on P′",
        note="Summing the series uses up one factor η. With η² left in, the bound needs η ≤ 1.",
    ),
    claim(
        "op-P-lower-repaired",
        eta**2 * sigma**2 * over_t(lambda t: (step_tilde**t)(H)) >= half * (I - (I - eta * H) ** (2 * N)),
        assume=[H <= I / eta],
        repairs="op-P-lower",
        note="η takes the place of η².",
    ),
    claim(
        "var-lower-terms",
        readings=readings(lambda cutoff: final_bounds(9 * eta**2 * sigma**2 / 20, cutoff), "cutoff"),
        assume=s.hypotheses(),
        source="B.2, terms 1′ to 3′",
        uses=["eq-17", "sc-head-2N", "sc-head-const", "sc-tail-2N", "op-P-lower"],
        note="η² stands for η, and 9/10 is a little more than 1 − e⁻².",
    ),
    claim(
        "var-lower-terms-repaired",
        final_bounds(0.43 * eta * sigma**2),
        assume=s.hypotheses(),
        repairs="var-lower-terms",
        uses=["eq-17", "sc-head-2N", "sc-head-const-repaired", "sc-tail-2N-repaired", "op-P-lower-repaired"],
        note="0.43η takes the place of 9η²/20.",
    ),
]
