"""Section C.1, second half: the bias from above, by eigenvalues."""

from collections.abc import Callable

from boundcheck import Term, claim, variables
from boundcheck.functions import Prod, Sum, inner, inv, let, minimum, tr, where

from .bias_lemmas import B0N, gain
from .bias_upper import unrolled
from .setting import B0, I, M, N, aligned, chain, d, eta, m, over_i, over_t, over_tasks, readings

s, lam, Gamma_i, norm2 = aligned, aligned.eigenvalue, aligned.Gamma_i, aligned.norm2
A, H, Gamma, alpha, c = s.A(m), s.H(m), s.Gamma(1, m - 1), s.alpha(m), gain(s, m)
(k,) = variables(M, k="int[1, M]")
Weight = Callable[[Term], Term | int]


def head(weight: Weight) -> Term:
    """‖w₀ − w*‖² in a diagonal matrix cut to its part 0:k*."""
    return norm2(lambda i: where(i <= s.k_star(m), weight(i), 0))


def tail(weight: Weight) -> Term:
    """The same in its part k*:∞."""
    return norm2(lambda i: where(i <= s.k_star(m), 0, weight(i)))


def G(i: Term) -> Term:
    return Gamma_i(1, m - 1, i)


def learned(i: Term) -> Term:
    return 1 - (1 - eta * lam(m, i)) ** N


def capped(i: Term) -> Term:
    return minimum(1, eta * N * lam(m, i))


source = eta * c * H + B0
shrunk = Prod(lambda j: s.step_tilde(j) ** N, 1, m - 1)(H)
term_1 = let("term_1", over_t(lambda t: inner(shrunk, A**t * source * A**t)))


def term_2(Phi: Term) -> Term:
    return let("term_2", over_t(lambda t: inner(Phi * I, A**t * source * A**t)))


def split(product: str) -> Term:
    Phi = s.Phi(m, product=product)
    return over_t(lambda t: inner(shrunk + Phi * I, (s.step(m) ** t)(B0))) <= term_1 + term_2(Phi)


initial = 1 / eta * head(G) + N * tail(lambda i: G(i) * lam(m, i))
term_1_chain = chain(
    term_1,
    "==", over_t(lambda t: inner(Gamma * A ** (2 * t) * H, source)),
    "==", over_t(lambda t: eta * c * inner(Gamma * A ** (2 * t) * H, H))
    + over_t(lambda t: inner(A ** (2 * t) * H, B0)),
    "<=", c * inner(Gamma * (I - A**N), H) + 1 / eta * inner(Gamma * (I - A**N), B0),
    "==", c * over_i(lambda i: G(i) * learned(i) * lam(m, i)) + 1 / eta * norm2(lambda i: G(i) * learned(i)),
    "<=", c * over_i(lambda i: G(i) * capped(i)) + 1 / eta * norm2(lambda i: G(i) * capped(i)),
    "<=", c * s.split(m, lambda i: G(i) * lam(m, i) / (N * eta), lambda i: G(i) * lam(m, i) ** 2) + initial,
)  # fmt: skip
U_m = let("U_m", c * s.split(m, lambda i: G(i) / (N * eta), lambda i: lam(m, i) ** 2) + initial)


def trace_chain(Lambda: Callable[[Term], Term]) -> Term:
    return chain(
        tr(B0N(s, m)),
        "==", norm2(lambda i: 1 - (1 - eta * Lambda(i)) ** (2 * N)),
        "<=", 2 * norm2(lambda i: minimum(1, N * eta * Lambda(i))),
        "<=", 2 * s.norm_U(m),
    )  # fmt: skip


def V_m(Phi: Term) -> Term:
    spread = c * Phi * s.split(m, lambda i: 1, lambda i: lam(m, i))
    return let("V_m", spread + Phi / eta * head(lambda i: 1 / lam(m, i)) + N * Phi * tail(lambda i: 1))


def term_2_chain(Phi: Term, third_line: Term) -> Term:
    """`third_line` is what stands for Φ in the second half of the third line."""
    return chain(
        term_2(Phi),
        "==", over_t(lambda t: inner(Phi * A ** (2 * t), source)),
        "<=", over_t(lambda t: eta * c * inner(Phi * A ** (2 * t), H))
        + over_t(lambda t: inner(Phi * A ** (2 * t), B0)),
        "<=", c * inner(Phi * I, I - A**N) + 1 / eta * inner(third_line * inv(H) * (I - A**N), B0),
        "==", c * Phi * over_i(learned) + Phi / eta * norm2(lambda i: learned(i) / lam(m, i)),
        "<=", c * Phi * over_i(capped) + Phi / eta * norm2(lambda i: capped(i) / lam(m, i)),
        "<=", V_m(Phi),
    )  # fmt: skip


other_sum = Sum(lambda j: inner(s.H(j), alpha**j * s.Gamma(1, j - 1) * H), 1, m - 1)
invertible = [*s.hypotheses(), lam(m, d) > 0]


def bound_on_B(product: str) -> Term:
    P = alpha * eta**2 * (U_m + V_m(s.Phi(m, product=product))) * H
    return s.B(M, N) <= unrolled(s, lambda j: P.subs(m, j))


def over_m(term: Term) -> Term:
    return Sum(lambda j: term.subs(m, j), 1, M)


def full(i: Term, power: int) -> Term:
    return Gamma_i(1, M, i) * lam(m, i) ** power * lam(k, i)


def rest(i: Term, power: int) -> Term:
    return Gamma_i(m, M, i) * lam(m, i) ** power


first_term = norm2(lambda i: Gamma_i(1, M, i) * lam(k, i))


def second_term(cutoff: str) -> Term:
    return c * s.split(m, lambda i: full(i, 2) / (N * eta), lambda i: full(i, 3), cutoff=cutoff)


def eq_19(cutoff: str, product: str) -> Term:
    Phi = s.Phi(m, product=product)
    share = (
        second_term(cutoff)
        + (head(lambda i: full(i, 1)) + N * eta * tail(lambda i: full(i, 2)))
        + Phi * c * s.split(m, lambda i: rest(i, 1), lambda i: rest(i, 2), cutoff=cutoff)
        + Phi * (1 / eta * head(lambda i: rest(i, -1)) + N * tail(lambda i: rest(i, 0)))
    )
    return inner(s.H(k), s.B(M, N)) <= first_term + over_m(alpha * eta**2 * share)


def last_display(cutoff: str, product: str) -> Term:
    Phi = s.Phi(m, product=product)

    def seen(power: int) -> Weight:
        return lambda i: rest(i, power) * lam(k, i)

    share = (
        alpha * eta**2 * second_term(cutoff)
        + alpha * eta**2 * (head(lambda i: full(i, 1)) + N * eta * tail(lambda i: full(i, 1)))
        + alpha * eta**2 * Phi * c * s.split(m, seen(1), seen(2), cutoff=cutoff)
        + alpha * eta * Phi * (head(seen(0)) + N * tail(seen(1)))
    )
    return over_tasks(s, s.B(M, N)) <= Sum(lambda l: (first_term + over_m(share)).subs(k, l), 1, M)


INHERITED = "Task m's own Γ multiplies what task m adds, as in Lemma C.4."

claims = [
    claim(
        "ub-split",
        readings=readings(split, "product"),
        assume=s.hypotheses(),
        source="C.1, terms 1 and 2",
        uses=["lem-C.2"],
    ),
    claim(
        "ub-term1",
        term_1_chain,
        assume=s.hypotheses(),
        source="C.1, term 1",
        uses=["sc-min"],
        note="Γ goes missing in the second line and λ in the fifth, and the last divides a sum by Nη.",
    ),
    claim(
        "ub-term1-repaired",
        term_1 <= c * s.split(m, lambda i: G(i) * lam(m, i), lambda i: G(i) * lam(m, i) ** 2) + initial,
        assume=s.hypotheses(),
        repairs="ub-term1",
        uses=["sc-min"],
        note="Γ and λ are kept throughout, and the first sum is not divided by Nη.",
    ),
    claim(
        "ub-trB",
        readings={
            "the two ends": {"show": tr(B0N(s, m)) <= 2 * s.norm_U(m)},
            "each link, with task m's eigenvalue for Λ": {"show": trace_chain(lambda i: lam(m, i))},
            "each link, as printed": {"show": trace_chain(s.Lambda)},
        },
        assume=s.hypotheses(),
        source="C.1, the trace of B₀,N",
        uses=["sc-min"],
        note="The middle steps print Λ, the sum over all tasks, where task m's eigenvalue belongs.",
    ),
    claim(
        "ub-term2",
        readings={
            **readings(
                lambda product: term_2(s.Phi(m, product=product)) <= V_m(s.Phi(m, product=product)), "product"
            ),
            "each link, with Φ in the third line": {
                "show": term_2_chain(s.Phi(m), s.Phi(m)),
                "assume": invertible,
            },
            "each link, as printed": {"show": term_2_chain(s.Phi(m), other_sum), "assume": invertible},
        },
        assume=s.hypotheses(),
        source="C.1, term 2",
        uses=["sc-min"],
        note="The third line prints another sum where the lines on either side have Φ.",
    ),
    claim(
        "ub-BMN",
        readings=readings(bound_on_B, "product"),
        assume=s.hypotheses(),
        source="C.1, the bound on B_MN",
        uses=["lem-C.4", "ub-unroll", "ub-commute", "ub-Phi", "ub-split", "ub-term1", "ub-term2"],
        note=INHERITED,
    ),
    claim(
        "eq-19",
        readings=readings(eq_19, "cutoff", "product"),
        assume=s.hypotheses(),
        source="(19)",
        uses=["ub-BMN"],
        note=f"{INHERITED} It also loses 1/η in its third line and λₖ in its last two. Only its two ends are "
        "compared, since its first = can only mean ≤.",
    ),
    claim(
        "ub-final",
        readings=readings(last_display, "cutoff", "product"),
        assume=s.hypotheses(),
        source="C.1, last display",
        uses=["eq-19"],
        note=f"{INHERITED} Its tails also have Hₘ for Hₘ², and N for Nη.",
    ),
]
