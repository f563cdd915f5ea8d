"""Appendix A: the operators, and the split into bias and variance."""

from boundcheck import Term, claim, sgd, variables
from boundcheck.functions import E, Sum, det, eigmax, eq, inner, inv

from .setting import H, T_tilde, d, eta, sigma, task

A, B, C, w, w_star, z = variables(
    d, A="psd(d)", B="psd(d)", C="psd(d)", w="vector(d)", w_star="vector(d)", z="normal()"
)
one = sgd.Model(tasks=1)


def psd_mappings(first: Term, second: Term) -> Term:
    return (first(A) >= 0) & (second(A) >= 0)


def with_and_without_inverse(H: Term, hypotheses: list[Term]) -> dict[str, dict[str, list[Term]]]:
    """The lemma's source takes H positive definite, and Appendix C inverts it, but Section 2 does not say."""
    return {"H is invertible": {"assume": [det(H) > 0, *hypotheses]}, "any H": {"assume": hypotheses}}


def residual(k: Term) -> Term:
    """xᵀw − y, for the input x[k] and the noise σz."""
    return task.x[k].T * w - (task.x[k].T * w_star + sigma * z)


def next_error(k: Term) -> Term:
    """After the update (2)."""
    return w - eta * residual(k) * task.x[k] - w_star


square, noise = (w - w_star) * (w - w_star).T, eta**2 * sigma**2 * task.H
excess_risk = Sum(lambda k: task.p[k] * E(residual(k) ** 2), 0, task.n - 1) / 2 - sigma**2 / 2
next_square = Sum(lambda k: task.p[k] * E(next_error(k) * next_error(k).T), 0, task.n - 1)

claims = [
    claim("lem-A.1.1", psd_mappings(task.cal_M, task.cal_M_tilde), source="Lemma A.1, part 1"),
    claim(
        "lem-A.1.2",
        psd_mappings(task.cal_M - task.cal_M_tilde, task.cal_T_tilde - task.cal_T),
        source="Lemma A.1, part 2",
    ),
    claim("lem-A.1.3", psd_mappings(task.step, task.step_tilde), source="Lemma A.1, part 3"),
    claim(
        "lem-A.1.4",
        readings={
            name: {"show": inv(T_tilde)(A) >= 0, **reading}
            for name, reading in with_and_without_inverse(H, [eigmax(H) > 0, eta < 1 / eigmax(H)]).items()
        },
        source="Lemma A.1, part 4",
        note="The inverse exists only if H is invertible, which the paper leaves unsaid.",
    ),
    claim(
        "lem-A.1.5",
        readings={
            name: {"show": inv(one.cal_T(1))(A) >= 0, **reading}
            for name, reading in with_and_without_inverse(one.H(1), one.hypotheses()).items()
        },
        source="Lemma A.1, part 5",
        note="The inverse exists only if H is invertible, which the paper leaves unsaid.",
    ),
    claim(
        "lem-A.2",
        eq(excess_risk, inner(task.H, square) / 2)
        & eq(next_square, task.step(square) + noise)
        & eq(task.step(B + C) + noise, task.step(B) + (task.step(C) + noise)),
        source="Lemma A.2, (9) and (10)",
        note="Checked one step at a time, given the iterate, for every law: the excess risk is half of "
        "⟨H, ·⟩ at the error's square, whose expected update is the sum of (9) and (10).",
    ),
]
