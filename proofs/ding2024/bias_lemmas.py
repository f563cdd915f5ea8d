"""Appendix C: Lemmas C.1 to C.3, each about one task."""

from boundcheck import Term, claim, sgd
from boundcheck.functions import Sum, let, tr

from .setting import B0, POSITIVE_BETA, I, N, chain, eta, over_t, t

s, s_b = sgd.Model(tasks=1), sgd.Model(laws=POSITIVE_BETA, tasks=1)


def S(s: sgd.Model) -> Term:
    return let("S_t", Sum(lambda k: (s.step(1) ** k)(B0), 0, t - 1))


def B0N(s: sgd.Model, m: Term | int) -> Term:
    return let("B_0N", B0 - s.A(m) ** N * B0 * s.A(m) ** N, latex=r"\mathbf{B}_{0,N}")


def gain(s: sgd.Model, m: Term | int) -> Term:
    """α tr(B₀,N)/(1 − ηα tr H), which recurs throughout Section C.1."""
    return s.alpha(m) * tr(B0N(s, m)) / (1 - eta * s.alpha(m) * tr(s.H(m)))


lemma_c1 = chain(
    1 / (2 * eta) * (I - s.A(1) ** (2 * N)),
    "<=", over_t(lambda t: (s.step(1) ** t)(s.H(1))),
    "<=", 1 / eta * (I - s.A(1) ** (2 * N)),
)  # fmt: skip
lemma_c2 = S(s) <= Sum(lambda k: s.A(1) ** k * (eta * gain(s, 1) * s.H(1) + B0) * s.A(1) ** k, 0, t - 1)


def lemma_c3(first: int) -> Term:
    A = s_b.A(1)
    learned = I - A ** (t / 2)
    return S(s_b) >= s_b.beta(1) / 4 * tr(learned * B0) * learned + Sum(
        lambda k: A**k * B0 * A**k, first, t - 1
    )


claims = [
    claim("lem-C.1", lemma_c1, assume=s.hypotheses(), source="Lemma C.1"),
    claim("lem-C.2", lemma_c2, assume=s.hypotheses(), source="Lemma C.2"),
    claim(
        "lem-C.3",
        readings={
            "the sum starts at 1, as printed": {"show": lemma_c3(1)},
            "the sum starts at 0, as used": {"show": lemma_c3(0)},
        },
        assume=s_b.hypotheses(),
        source="Lemma C.3",
        note="At t = 1 the left side is B₀, of rank one, and no step has yet added the first term.",
    ),
    claim(
        "lem-C.3-repaired",
        lemma_c3(0),
        assume=[*s_b.hypotheses(), t >= 2],
        repairs="lem-C.3",
        note="It holds from t = 2 on. Rounding t/2 down would also mend it.",
    ),
]
