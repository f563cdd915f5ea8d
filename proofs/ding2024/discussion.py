"""Section 4.3: the limit of Γ, and the order of the tasks."""

from collections.abc import Callable

from boundcheck import Term, claim, sgd, variables
from boundcheck.functions import All, Sum, exp, inner, inv

from .setting import M, N, aligned, d, eta, m, sigma

(i,) = variables(d, i="int[1, d]")
pair, gaussian_pair = sgd.AlignedModel(tasks=2), sgd.AlignedModel(laws=["gaussian"], tasks=2)
lam = pair.eigenvalue
second_is_larger = All(lambda i: pair.eigenvalues[2][i] > pair.eigenvalues[1][i], 1, d)
invertible = pair.eigenvalues[1][d] > 0


def forgetting(s: sgd.Model, first: int, last: int) -> Term:
    """F when two tasks are trained in this order."""

    def trained(j: int, S: Term) -> Term:
        noise = eta**2 * sigma**2 * Sum(lambda t: (s.step(j) ** t)(s.H(j)), 0, N - 1)
        return (s.step(j) ** N)(S) + noise

    return inner(s.H_bar, trained(last, trained(first, s.B0))) / 2


def limit(s: sgd.Model, first: int, last: int) -> Term:
    """Its limit as N grows: the last task's stationary variance."""
    return eta * sigma**2 * inner(s.H_bar, inv(s.cal_T(last))(s.H(last))) / 2


def larger_last_is_worse(F: Callable[[sgd.Model, int, int], Term], s: sgd.Model) -> Term:
    return F(s, 1, 2) >= F(s, 2, 1)


claims = [
    # Γ never grows with N, so it can tend to a value only if it stays at or above that value.
    claim(
        "s4.3-gamma",
        aligned.Gamma_i(m, M, i) >= exp(m - M),
        assume=aligned.hypotheses(),
        source="Section 4.3",
        note="Γ falls with N, so a limit of e^(m − M) would bound it from below. At a fixed step size it "
        "tends to 0 wherever an eigenvalue is positive.",
    ),
    claim(
        "s4.3-gamma-repaired",
        aligned.Gamma_i(m, M, i) <= exp(-2 * N * eta * Sum(lambda j: aligned.eigenvalue(j, i), m, M)),
        assume=aligned.hypotheses(),
        repairs="s4.3-gamma",
        note="Γ is at most exp(−2Nη Σλ), with the sum over tasks m to M.",
    ),
    claim(
        "s4.3-order",
        readings={
            "Gaussian tasks, with every eigenvalue above the cut-off": {
                "show": larger_last_is_worse(forgetting, gaussian_pair),
                "assume": [*gaussian_pair.hypotheses(), second_is_larger, N * eta * lam(1, d) >= 1],
            },
            "any laws, in the limit of large N": {
                "show": larger_last_is_worse(limit, pair),
                "assume": [*pair.hypotheses(), second_is_larger, invertible],
            },
        },
        source="Section 4.3",
        uses=["s4.3-gamma"],
        note="It is offered as an insight, and holds in the limit for Gaussian tasks with noise. Without "
        "noise the bias can favour either order however large N is, and between laws the fourth moments "
        "matter too.",
    ),
    claim(
        "s4.3-order-repaired",
        larger_last_is_worse(limit, gaussian_pair),
        assume=[*gaussian_pair.hypotheses(), second_is_larger, invertible, sigma > 0],
        repairs="s4.3-order",
        note="It holds in the limit of large N if both tasks are Gaussian and there is noise.",
    ),
]
