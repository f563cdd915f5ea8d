"""The two tasks as terms, for claims in which p is a number and not the size of any array."""

from typing import NamedTuple

from boundcheck.functions import let, norm, sqrt
from boundcheck.studies.rotated.laws import OUTCOMES
from boundcheck.terms.build import Operand
from boundcheck.terms.sorts import Matrix, ShapeError
from boundcheck.terms.term import Term, as_term


class TwoTasks(NamedTuple):
    """Random quantities of one trial, with their exact joint law. Use them inside P and E."""

    drop: Term  # R(β̂_BA) − R(β̂_A)
    risk_a: Term  # R(β̂_A)
    norm_a: Term  # ‖β̂_A‖, which is also ‖β̂_B‖
    norm_b_in_w: Term  # ‖P_W β̂_B‖
    norm_a_in_b: Term  # ‖P_B β̂_A‖


_POWER_AND_LATEX = {
    "drop": (2, r"\left(R(f_{\hat{\beta}_{BA}}) - R(f_{\hat{\beta}_A})\right)"),
    "risk_a": (2, r"R(f_{\hat{\beta}_A})"),
    "norm_a": (1, r"\|\hat{\beta}_A\|"),
    "norm_b_in_w": (1, r"\|\mathcal{P}_W \hat{\beta}_B\|"),
    "norm_a_in_b": (1, r"\|\mathcal{P}_{B^\top} \hat{\beta}_A\|"),
}


def two_tasks(theta: Term, *, n: Operand, p: Operand, gamma: Operand, name: str = "trial") -> TwoTasks:
    """Tasks A and B of (2) to (14), for any W with WᵀW = pγI and for p > max(n, d).

    d is the length of `theta`. Trials with different names are independent.
    """
    if not (isinstance(theta.sort, Matrix) and theta.sort.is_column):
        raise ShapeError(f"theta must be a vector, but {theta} is {theta.sort}")
    law = Term("rotated_tasks", [theta.sort.rows, *map(as_term, (n, p, gamma))])
    trial = Term("random", [law], name)

    def outcome(field: str) -> Term:
        power, latex = _POWER_AND_LATEX[field]
        scale = norm(theta) ** 2 if power == 2 else norm(theta)
        return let(field, scale * trial[OUTCOMES.index(field)], latex=latex)

    return TwoTasks(*map(outcome, TwoTasks._fields))


def drop_bound(theta: Term, *, n: Operand, p: Operand, gamma: Operand) -> Term:
    """The right side of Theorem 2.3."""
    n, p, gamma = map(as_term, (n, p, gamma))
    return (66 * sqrt(n / p) + 12 / (p * gamma)) * norm(theta) ** 2


def wishart(name: str, size: Operand, freedom: Operand) -> Term:
    """The random matrix GGᵀ, where G is `size` × `freedom` and standard Gaussian, drawn without forming G."""
    return Term("random", [Term("wishart", [as_term(size), as_term(freedom)])], name)
