"""Section C.1, first half: the bias from above, in terms of operators."""

from collections.abc import Callable

from boundcheck import Term, claim, sgd, variables
from boundcheck.functions import Prod, Sum, define, eq, inner, opnorm, tr

from .setting import (
    B0,
    I,
    M,
    N,
    OrderedProduct,
    chain,
    d,
    eta,
    general,
    in_each_order,
    over_t,
    readings,
    task,
)

# One step, for every law, from any PSD matrix B at which Assumption 2.3 (A) holds.

B, alpha = variables(d, B="psd(d)", alpha="real(0, inf)")
assumption_a = task.cal_M(B) <= alpha * tr(task.H * B) * task.H
one_step = chain(
    task.step(B),
    "==", task.step_tilde(B) + eta**2 * (task.cal_M - task.cal_M_tilde)(B),
    "<=", task.step_tilde(B) + alpha * eta**2 * task.H * inner(task.H, B),
)  # fmt: skip

# All of the steps.

s = general
A, H, step, step_tilde = s.A, s.H, s.step, s.step_tilde
P = define(
    "P", lambda m: s.alpha(m) * eta**2 * over_t(lambda t: A(m) ** (2 * t) * H(m) * inner(H(m), s.B(m, t)))
)


def unrolled(s: sgd.Model, P: Callable[[Term], Term], ordered: OrderedProduct = Prod) -> Term:
    """∏ (I − ηT̃ₘ)ᴺ ∘ B₀ + Σₘ ∏_{j=m}^M (I − ηT̃ⱼ)ᴺ ∘ Pₘ."""
    rest = Sum(lambda m: ordered(lambda j: s.step_tilde(j) ** N, m, M)(P(m)), 1, M)
    return ordered(lambda m: s.step_tilde(m) ** N, 1, M)(B0) + rest


def added(m: Term) -> Term:
    steps = over_t(lambda t: A(m) ** (2 * (N - 1 - t)) * H(m) * inner(H(m), s.B(m, t)))
    return s.in_turn(lambda j: step_tilde(j) ** N, m + 1, M)(s.alpha(m) * eta**2 * steps)


m = M  # the tasks after m play no part in what follows, so it may be the last
start, weight = s.B(m, 0), s.alpha(m) * eta**2
kept = (step_tilde(m) ** N)(start)
unroll = chain(
    s.B(m, N),
    "<=", kept + weight * over_t(lambda t: (step_tilde(m) ** t)(H(m)) * inner(H(m), s.B(m, t))),
    "==", kept + weight * over_t(lambda t: A(m) ** (2 * t) * H(m) * inner(H(m), s.B(m, t))),
    "==", kept + weight * over_t(lambda t: A(m) ** (2 * t) * H(m) * inner(H(m), (step(m) ** t)(start))),
    "<=", kept + weight * over_t(lambda t: H(m) * inner(H(m), (step(m) ** t)(start))),
)  # fmt: skip

seen = over_t(lambda t: inner(H(m), (step(m) ** t)(start)))
backwards = Prod(lambda j: step(j) ** N, 1, m - 1)
backwards_tilde = Prod(lambda j: step_tilde(j) ** N, 1, m - 1)


def commute(ordered: OrderedProduct) -> Term:
    moved = ordered(lambda j: step(j) ** N, 1, m - 1)(H(m))
    return eq(seen, over_t(lambda t: inner(moved, (step(m) ** t)(B0))))


# Tasks 1 and 2 stand for tasks m − 1 and m.
two = sgd.Model(tasks=2)
series = chain(over_t(lambda t: eta * (two.step_tilde(1) ** t)(two.H(1))), "<=", I - two.A(1) ** N, "<=", I)
N_steps = (two.step(1) ** N)(two.H(2)) <= (
    (two.step_tilde(1) ** N)(two.H(2)) + two.alpha(1) * eta * I * inner(two.H(1), two.H(2))
)

claims = [
    claim(
        "lem-C.4",
        readings=in_each_order(lambda ordered: s.B(M, N) <= unrolled(s, P, ordered)),
        assume=s.hypotheses(),
        source="Lemma C.4",
        uses=["eq-18", "ub-unroll"],
        note="The product starts at j = m, so what task m adds is shrunk by N steps that it never meets.",
    ),
    claim(
        "lem-C.4-repaired",
        s.B(M, N) <= s.in_turn(lambda m: step_tilde(m) ** N, 1, M)(B0) + Sum(added, 1, M),
        assume=s.hypotheses(),
        repairs="lem-C.4",
        uses=["eq-18"],
        note="The product starts at j = m + 1, and what step t adds is shrunk by the N − 1 − t steps left.",
    ),
    claim("eq-18", one_step, assume=[assumption_a], source="(18)", uses=["lem-A.1.1"]),
    claim(
        "ub-unroll",
        unroll,
        assume=s.hypotheses(),
        source="C.1, after (18)",
        uses=["eq-18"],
        note="Unrolling (18) gives the power N − 1 − t where t is printed.",
    ),
    claim(
        "ub-commute",
        readings=in_each_order(commute),
        assume=s.hypotheses(),
        source="C.1, the second term",
        note="The operators are self-adjoint, but those of different tasks do not commute, even if the "
        "covariances do.",
    ),
    claim(
        "ub-commute-repaired",
        eq(seen, over_t(lambda t: inner(backwards((step(m) ** t)(H(m))), B0))),
        assume=s.hypotheses(),
        repairs="ub-commute",
        note="Task m's operator crosses the inner product too, and acts first.",
    ),
    claim(
        "ub-onestep",
        one_step,
        assume=[assumption_a],
        source="C.1, one step on Hₘ",
        uses=["lem-A.1.1"],
        note="This is (18) again: B stands for Hₘ, and the task is task m − 1.",
    ),
    claim(
        "ub-Nstep",
        series & N_steps,
        assume=two.hypotheses(),
        source="C.1, N steps on Hₘ",
        uses=["ub-onestep"],
    ),
    claim(
        "ub-Phi",
        readings=readings(
            lambda product: backwards(H(m)) <= backwards_tilde(H(m)) + s.Phi(m, product=product) * I,
            "product",
        ),
        assume=s.hypotheses(),
        source="C.1, the definition of Φ",
        uses=["ub-Nstep"],
        note="Every term of Φ has a factor that vanishes with Hₘ₋₁, whatever the tasks before it add.",
    ),
    claim(
        "ub-Phi-repaired",
        backwards(H(m))
        <= backwards_tilde(H(m)) + eta * Sum(lambda j: s.alpha(j) * opnorm(H(j)), 1, m - 1) * tr(H(m)) * I,
        assume=s.hypotheses(),
        repairs="ub-Phi",
        uses=["ub-Nstep"],
        note="η Σⱼ αⱼ‖Hⱼ‖ tr Hₘ takes the place of Φ.",
    ),
]
