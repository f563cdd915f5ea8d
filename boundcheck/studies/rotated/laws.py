"""The law of one trial, whose draws cost the same at any p. Importing this module registers it."""

import math
from functools import partial

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import Shape, batch_of, sampler
from boundcheck.operations.laws import Construction, ProbabilityLaw, register
from boundcheck.studies.rotated.draws import MAX_D, MAX_P, MAX_SCALE
from boundcheck.studies.rotated.sampler import draw
from boundcheck.support.meter import require_room
from boundcheck.support.signals import TooLarge
from boundcheck.terms.algebra import scalars
from boundcheck.terms.build import build
from boundcheck.terms.domains import unbounded
from boundcheck.terms.sorts import INTEGER, Matrix, ShapeError, Sort
from boundcheck.terms.term import Term, number

# Stored statements refer to these by position, so the order is fixed.
OUTCOMES = ("drop", "risk_a", "norm_a", "norm_b_in_w", "norm_a_in_b")
eq, identity, inv, norm, sqrt = (partial(build, op) for op in ("eq", "I", "inv", "norm", "sqrt"))


def _rotated_tasks(term: Term) -> Sort:
    """(d, n, p, γ): the `OUTCOMES` of one trial at ‖θ‖ = 1."""
    scalars(term)
    d, n, p, _ = term.args
    for count in (d, n, p):
        if count.sort != INTEGER:
            raise ShapeError(f"{count} must be an integer here, but it is {count.sort}")
    return Matrix(number(len(OUTCOMES)), number(1))


def _definition() -> Construction:
    """The latent space model of Section 2.1 and the tasks of (12) to (14), for any W and any unit θ.

    The columns of V complete those of W/√(pγ) to an orthonormal basis, in which U₁ and U₂ are the coordinates
    of the standard Gaussian noise U.
    """
    d, n, p = (Term("variable", [unbounded("int")], name) for name in "dnp")
    gamma = Term("variable", [unbounded("real")], "gamma")
    W, V = _symbol("variable", "W", "matrix", p, d), _symbol("variable", "V", "matrix", p, p - d)
    theta = _symbol("variable", "theta", "unit", d)
    Z, U_1 = _symbol("random", "Z", "normal", n, d), _symbol("random", "U_1", "normal", n, d)
    U_2, O = _symbol("random", "U_2", "normal", n, p - d), _symbol("random", "O", "haar", p)

    U = U_1 * W.T / sqrt(p * gamma) + U_2 * V.T
    A, y = Z * W.T + U, Z * theta
    B = A * O.T
    P_B, P_W = B.T * inv(B * B.T) * B, W * inv(W.T * W) * W.T
    beta_A, beta_B = A.T * inv(A * A.T) * y, B.T * inv(B * B.T) * y
    beta_BA = beta_A + beta_B - P_B * beta_A

    def risk(b: Term) -> Term:
        """(15) to (18)."""
        beta = W * inv(W.T * W + identity(d)) * theta
        variance = theta.T * inv(W.T * W + identity(d)) * theta
        return variance + (b - beta).T * (W * W.T + identity(p)) * (b - beta)

    norms = map(norm, (beta_A, P_W * beta_B, P_B * beta_A))
    return Construction(
        parameters=(d, n, p, gamma),
        draws=(Z, U_1, U_2, O),
        value=Term("stack", [Term("listed", [risk(beta_BA) - risk(beta_A), risk(beta_A), *norms])]),
        choices=(W, V, theta),
        assuming=(eq(W.T * W, p * gamma * identity(d)), eq(V.T * V, identity(p - d)), eq(W.T * V, 0)),
    )


def _symbol(op: str, name: str, kind: str, *sizes: Term) -> Term:
    return Term(op, [Term(kind, sizes)], name)


register(
    ProbabilityLaw(
        "rotated_tasks",
        draw=_rotated_tasks,
        conditions=lambda d, n, p, gamma: [d >= 1, n >= 1, p > d, p > n, gamma > 0],
        definition=_definition(),
        latex=r"\mathrm{RotatedTasks}(#1, #2, #3, #4), \quad \text{the drop, the risk and three norms}"
        r" \quad \text{at } \|\boldsymbol{\theta}\| = 1",
    )
)


@sampler("rotated_tasks")
def _draw_tasks(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    parameters = [frame(each) for each in law.args]
    batch, count = batch_of(frame, *parameters), math.prod(leading)
    require_room(count, *batch, len(OUTCOMES))
    points = np.stack([np.broadcast_to(each, batch).ravel() for each in parameters], axis=1)
    settings, which = np.unique(points, axis=0, return_inverse=True)
    seed = rng.integers(2**63)  # one for all, so that a point's draws do not depend on its batch
    outcomes = np.full((count, len(settings), len(OUTCOMES)), np.nan)
    for column, (d, n, p, gamma) in enumerate(settings):
        if d > MAX_D:
            raise TooLarge(f"rotated tasks with d above {MAX_D:,}")
        if min(d, n) >= 1 and max(d, n) < p <= MAX_P and 1 / MAX_SCALE <= gamma <= MAX_SCALE:
            frame.numbers.meter.charge(500 + 10 * d + count * (1 + d / 5))
            draws = draw(np.random.default_rng(seed), int(d), int(n), int(p), float(gamma), count)
            outcomes[:, column] = np.stack([getattr(draws, name) for name in OUTCOMES], axis=1)
    return outcomes[:, which.ravel()].reshape(*leading, *batch, len(OUTCOMES), 1)
