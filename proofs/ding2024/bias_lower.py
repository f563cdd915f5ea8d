"""Section C.2, first half: the bias from below, in terms of operators."""

from boundcheck import Term, claim, sgd, variables
from boundcheck.functions import Prod, inner, tr

from .setting import POSITIVE_BETA, I, M, N, chain, d, eta, general_b, over_t, readings, task

# One step, for every law, from any PSD matrix B at which Assumption 2.3 (B) holds.

B, beta = variables(d, B="psd(d)", beta="real[0, inf)")
assumption_b = task.cal_M(B) - task.H * B * task.H >= beta * tr(task.H * B) * task.H
one_step = chain(
    task.step(B),
    "==", task.step_tilde(B) + eta**2 * (task.cal_M - task.cal_M_tilde)(B),
    ">=", task.step_tilde(B) + beta * eta**2 * task.H * inner(task.H, B),
)  # fmt: skip

# All of the steps.

s = general_b
m = M  # the tasks after m play no part in what follows, so it may be the last
A, H, step, step_tilde = s.A(m), s.H(m), s.step(m), s.step_tilde(m)
start, weight = s.B(m, 0), s.beta(m) * eta**2
kept = (step_tilde**N)(start)
eq_21 = chain(
    s.B(m, N),
    ">=", kept + weight * over_t(lambda t: (step_tilde**t)(H) * inner(H, s.B(m, t))),
    "==", kept + weight * over_t(lambda t: A ** (2 * t) * H * inner(H, s.B(m, t))),
    "==", kept + weight * over_t(lambda t: A ** (2 * t) * H * inner(H, (step**t)(start))),
)  # fmt: skip


def with_Phi(product: str) -> Term:
    exact = Prod(lambda j: s.step(j) ** N, 1, m - 1)(H)
    return exact >= Prod(lambda j: s.step_tilde(j) ** N, 1, m - 1)(H) + s.Phi_hat(m, product=product) * I


# Tasks 1 and 2 stand for tasks m − 1 and m.
two = sgd.Model(laws=POSITIVE_BETA, tasks=2)
H1, H2, beta1, tilde1 = two.H(1), two.H(2), two.beta(1), two.step_tilde(1)
N_steps = chain(
    (two.step(1) ** N)(H2),
    ">=", (tilde1**N)(H2) + beta1 * eta**2 * over_t(lambda t: (tilde1**t)(H1) * inner(H1, H2)),
    ">=", (tilde1**N)(H2) + beta1 * eta / 2 * (I - two.A(1) ** (2 * N)) * inner(H1, H2),
)  # fmt: skip
decaying = over_t(lambda t: (tilde1 ** (N - 1 - t))(H1) * inner(H1, (tilde1**t)(H2)))

claims = [
    claim("eq-20", one_step, assume=[assumption_b], source="(20)"),
    claim(
        "eq-21",
        eq_21,
        assume=s.hypotheses(),
        source="(21)",
        uses=["eq-20"],
        note="What step t adds is shrunk by the N − 1 − t steps left, not by t. The printed order spares the "
        "early and largest additions.",
    ),
    claim(
        "eq-21-repaired",
        s.B(m, N) >= kept + weight * over_t(lambda t: A ** (2 * (N - 1 - t)) * H * inner(H, s.B(m, t))),
        assume=s.hypotheses(),
        repairs="eq-21",
        uses=["eq-20"],
        note="The power t becomes N − 1 − t.",
    ),
    claim(
        "lb-Nstep",
        N_steps,
        assume=two.hypotheses(),
        source="C.2, N steps on Hₘ",
        uses=["eq-20"],
        note="⟨Hₘ₋₁, Hₘ⟩ is held at its first value, although it decays with the steps.",
    ),
    claim(
        "lb-Nstep-repaired",
        (two.step(1) ** N)(H2) >= (tilde1**N)(H2) + beta1 * eta**2 * decaying,
        assume=two.hypotheses(),
        repairs="lb-Nstep",
        uses=["eq-20"],
        note="At step t the inner product is taken with (I − ηT̃)ᵗ ∘ Hₘ.",
    ),
    claim(
        "lb-Phi",
        readings=readings(with_Phi, "product"),
        assume=s.hypotheses(),
        source="C.2, the definition of Φ̂",
        uses=["lb-Nstep"],
        note="Φ̂ does not decay with N, and it is added in directions that no earlier task touches.",
    ),
]
