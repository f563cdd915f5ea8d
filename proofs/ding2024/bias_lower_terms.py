"""Section C.2, second half: the bias from below, by eigenvalues."""

from boundcheck import Term, claim
from boundcheck.functions import All, Sum, inner, inv, let, tr

from .bias_upper import unrolled
from .bias_upper_terms import G, Weight, head, k, over_m, tail
from .setting import B0, I, M, N, aligned_b, chain, d, eta, m, over_i, over_t, over_tasks, readings

s, lam, Gamma_i, norm2 = aligned_b, aligned_b.eigenvalue, aligned_b.Gamma_i, aligned_b.norm2
A, H, Gamma, beta = s.A(m), s.H(m), s.Gamma(1, m - 1), s.beta(m)
invertible = [*s.hypotheses(), All(lambda m: s.eigenvalues[m][d] > 0, 1, M)]

S = let("S_N", over_t(lambda t: (s.step(m) ** t)(B0)))
term_1 = let("term_1", inner(Gamma * H, S))
learned = I - A ** (N / 2)
b1 = let("b_1", beta / 4 * tr(learned * B0) * inner(Gamma * H, learned))
b2 = let("b_2", 1 / (2 * eta) * inner(Gamma * (I - A ** (2 * N)), B0))


def Phi(product: str = "inner") -> Term:
    return s.Phi_hat(m, product=product)


def term_2(product: str) -> Term:
    return let("term_2", inner(Phi(product) * I, S))


def d1(product: str = "inner") -> Term:
    return let("d_1", beta / 4 * tr(learned * B0) * inner(Phi(product) * I, learned))


def d2(product: str = "inner") -> Term:
    return let("d_2", 1 / (2 * eta) * inner(Phi(product) * inv(H) * (I - A ** (2 * N)), B0))


def terms(product: str) -> Term:
    shrunk = s.in_turn(lambda j: s.step_tilde(j) ** N, 1, m - 1)(H)
    return chain(
        over_t(lambda t: inner(H, (s.step(m) ** t)(s.B(m, 0)))),
        ">=", over_t(lambda t: inner(shrunk, (s.step(m) ** t)(B0)))
        + over_t(lambda t: inner(Phi(product) * I, (s.step(m) ** t)(B0))),
        "==", term_1 + term_2(product),
    )  # fmt: skip


def after(steps: Term, i: Term) -> Term:
    return 1 - (1 - eta * lam(m, i)) ** steps


b1_size = s.split(m, lambda i: G(i) * lam(m, i), lambda i: G(i) * lam(m, i) ** 2)
b1_chain = chain(
    b1,
    "==", beta / 4 * norm2(lambda i: after(N / 2, i)) * over_i(lambda i: G(i) * lam(m, i) * after(N / 2, i)),
    ">=", beta / 4 * (s.norm_U(m) / 5) * (b1_size / 5),
    "==", beta / 25 * s.norm_U(m) * b1_size,
)  # fmt: skip

b2_size = head(G) + N * eta * tail(lambda i: G(i) * lam(m, i))
d2_size = head(lambda i: 1 / lam(m, i)) + N * eta * tail(lambda i: 1)


def b2_and_d2(product: str) -> Term:
    first = chain(b2, ">=", norm2(lambda i: G(i) * after(2 * N, i)), ">=", b2_size / 5)
    middle = Phi(product) * norm2(lambda i: after(2 * N, i) / lam(m, i))
    return first & chain(d2(product), ">=", middle, ">=", Phi(product) / 5 * d2_size)


def d1_chain(cutoff: str, product: str) -> Term:
    size = s.split(m, lambda i: lam(m, i), lambda i: lam(m, i) ** 2, cutoff=cutoff)
    return chain(
        d1(product),
        "==", beta / 4 * norm2(lambda i: after(N / 2, i))
        * over_i(lambda i: Phi(product) * lam(m, i) * after(N / 2, i)),
        ">=", beta / 25 * s.norm_U(m) * Phi(product) * size,
    )  # fmt: skip


def amount(product: str) -> Term:
    return beta * eta**2 * (b1 + b2 + d1(product) + d2(product))


def bound_on_B(product: str) -> Term:
    P = amount(product) * A ** (2 * N) * H
    return s.B(M, N) >= unrolled(s, lambda j: P.subs(m, j))


def weight(first: Term | int, power: int, *, again: bool = False) -> Weight:
    """An entry of Γ_(first,M) Hₘ^power Hₖ, with (I − ηHₘ)^2N once more if `again`."""

    def entry(i: Term) -> Term:
        plain = Gamma_i(first, M, i) * lam(m, i) ** power * lam(k, i)
        return plain * Gamma_i(m, m, i) if again else plain

    return entry


def last_display(cutoff: str, product: str) -> Term:
    primed = (
        beta * eta**2 / 25 * s.norm_U(m) * s.split(m, weight(1, 2), weight(1, 3), cutoff=cutoff)
        + beta * eta**2 / 5 * (head(weight(1, 1)) + N * eta * tail(weight(1, 2, again=True)))
        + beta / 25 * s.norm_U(m) * Phi(product) * s.split(m, weight(m, 1), weight(m, 2), cutoff=cutoff)
        + beta * eta**2 * Phi(product) / 5 * (head(weight(m, 0)) + N * eta * tail(weight(m, 1, again=True)))
    )

    def total(share: Term) -> Term:
        return M * s.mean_error + Sum(lambda l: over_m(share).subs(k, l), 1, M)

    middle = amount(product) * over_i(weight(m, 1, again=True))
    return chain(over_tasks(s, s.B(M, N)), ">=", total(middle), ">=", total(primed))


claims = [
    claim(
        "lb-terms",
        readings=readings(terms, "product"),
        assume=s.hypotheses(),
        source="C.2, terms 1 and 2",
        uses=["ub-commute", "lb-Phi"],
        note="Term 2 keeps Φ̂ after the earlier tasks have removed the error.",
    ),
    claim(
        "lb-split",
        readings=readings(
            lambda product: (term_1 >= b1 + b2) & (term_2(product) >= d1(product) + d2(product)), "product"
        ),
        assume=invertible,
        source="C.2, the terms b and d",
        uses=["lem-C.3"],
        note="It takes Lemma C.3 at t = N, so it needs N ≥ 2. The = printed before b₂ and d₂ is read as ≥, "
        "since the series is only bounded by them.",
    ),
    claim(
        "lb-b1",
        b1_chain,
        assume=s.hypotheses(),
        source="C.2, the term b₁",
        uses=["sc-head-half", "sc-tail-half"],
        note="The last step drops the factor 1/4.",
    ),
    claim(
        "lb-b1-repaired",
        b1 >= beta / 100 * s.norm_U(m) * b1_size,
        assume=s.hypotheses(),
        repairs="lb-b1",
        uses=["sc-head-half", "sc-tail-half"],
        note="β/100 takes the place of β/25.",
    ),
    claim(
        "lb-b2",
        readings=readings(b2_and_d2, "product"),
        assume=invertible,
        source="C.2, the terms b₂ and d₂",
        uses=["sc-head-half", "sc-tail-half"],
        note="The factor 1/(2η) is dropped, which is safe only for η ≤ 1/2.",
    ),
    claim(
        "lb-b2-repaired",
        (b2 >= b2_size / (10 * eta)) & (d2() >= Phi() * d2_size / (10 * eta)),
        assume=invertible,
        repairs="lb-b2",
        uses=["sc-head-half", "sc-tail-half"],
        note="The factor 1/(2η) is kept.",
    ),
    claim(
        "lb-d1",
        readings=readings(d1_chain, "cutoff", "product"),
        assume=s.hypotheses(),
        source="C.2, the term d₁",
        uses=["sc-head-half", "sc-tail-half"],
        note="A factor λ is carried over from b₁, and the factor 1/4 is dropped.",
    ),
    claim(
        "lb-d1-repaired",
        d1() >= beta / 100 * s.norm_U(m) * Phi() * s.split(m, lambda i: 1, lambda i: lam(m, i)),
        assume=s.hypotheses(),
        repairs="lb-d1",
        uses=["sc-head-half", "sc-tail-half"],
        note="Each sum has one power of λ less, and β/100 takes the place of β/25.",
    ),
    claim(
        "lb-BMN",
        readings=readings(bound_on_B, "product"),
        assume=invertible,
        source="C.2, the bound on B_MN",
        uses=["eq-21", "lb-terms", "lb-split"],
        note="The terms d₁ and d₂ carry Φ̂, which overstates what earlier tasks leave behind.",
    ),
    claim(
        "lb-final",
        readings=readings(last_display, "cutoff", "product"),
        assume=invertible,
        source="C.2, last display",
        uses=["lb-BMN", "lb-b1", "lb-b2", "lb-d1"],
        note="Besides what it inherits, its terms lose a factor (1 − ηλ)^2N, and d₁′ loses η².",
    ),
]
