"""The law of one trial, whose draws cost the same at any p. Importing this module registers it."""

import math

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import Shape, batch_of, sampler
from boundcheck.operations.laws import ProbabilityLaw, register
from boundcheck.studies.rotated.draws import MAX_D, MAX_P, MAX_SCALE
from boundcheck.studies.rotated.sampler import draw
from boundcheck.support.meter import require_room
from boundcheck.support.signals import TooLarge
from boundcheck.terms.algebra import scalars
from boundcheck.terms.sorts import INTEGER, Matrix, ShapeError, Sort
from boundcheck.terms.term import Term, number

# Stored statements refer to these by position, so the order is fixed.
OUTCOMES = ("drop", "risk_a", "norm_a", "norm_b_in_w", "norm_a_in_b")


def _rotated_tasks(term: Term) -> Sort:
    """(d, n, p, γ): the `OUTCOMES` of one trial at ‖θ‖ = 1."""
    scalars(term)
    d, n, p, _ = term.args
    for count in (d, n, p):
        if count.sort != INTEGER:
            raise ShapeError(f"{count} must be an integer here, but it is {count.sort}")
    return Matrix(number(len(OUTCOMES)), number(1))


# It states no conditions, since nothing but its sampler knows them, and that gives NaN out of range.
register(
    ProbabilityLaw(
        "rotated_tasks",
        draw=_rotated_tasks,
        conditions=lambda *parameters: [],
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
