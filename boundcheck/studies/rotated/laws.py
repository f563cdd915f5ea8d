"""Laws whose draws cost the same at any p. Importing this module registers them."""

import math

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import MOST_DEGREES, Shape, batch_of, sampler
from boundcheck.operations.laws import ProbabilityLaw, register
from boundcheck.studies.rotated.draws import MAX_D, MAX_P, MAX_SCALE
from boundcheck.studies.rotated.sampler import draw
from boundcheck.support.meter import require_room
from boundcheck.support.signals import TooLarge
from boundcheck.terms.algebra import scalars
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import INTEGER, Matrix, ShapeError, Sort
from boundcheck.terms.term import Term, number

# Stored statements refer to these by position, so the order is fixed.
OUTCOMES = ("drop", "risk_a", "norm_a", "norm_b_in_w", "norm_a_in_b")


def _rotated_tasks(term: Term) -> Sort:
    """(d, n, p, γ): the `OUTCOMES` of one trial at ‖θ‖ = 1."""
    scalars(term)
    _require_integers(*term.args[:3])
    return Matrix(number(len(OUTCOMES)), number(1))


def _wishart(term: Term) -> Sort:
    """(n, k): GGᵀ for an n × k standard Gaussian G. It is singular if k < n, and zero if k = 0."""
    _require_integers(*term.args)
    return Matrix(as_size(term.args[0]), as_size(term.args[0]))


def _require_integers(*counts: Term) -> None:
    for count in (count for count in counts if count.sort != INTEGER):
        raise ShapeError(f"{count} must be an integer here, but it is {count.sort}")


# These state no conditions, since nothing but their samplers knows them, and those give NaN out of range.
register(
    ProbabilityLaw(
        "rotated_tasks",
        draw=_rotated_tasks,
        conditions=lambda *parameters: [],
        latex=r"\mathrm{RotatedTasks}(#1, #2, #3, #4), \quad \text{the drop, the risk and three norms}"
        r" \quad \text{at } \|\boldsymbol{\theta}\| = 1",
    )
)
register(
    ProbabilityLaw("wishart", draw=_wishart, conditions=lambda n, k: [], latex=r"\mathrm{Wishart}_{#1}(#2)")
)


@sampler("rotated_tasks")
def _draw_tasks(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    parameters = [frame(each) for each in law.args]
    batch, count = batch_of(frame, *parameters), math.prod(lead)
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
    return outcomes[:, which.ravel()].reshape(*lead, *batch, len(OUTCOMES), 1)


@sampler("wishart")
def _draw_wishart(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    """By Bartlett's factor: lower triangular, N(0, 1) below the diagonal and χ_k, χ_{k−1}, ... on it."""
    n, k = frame.size(law.args[0]), np.asarray(frame(law.args[1]))
    shape = (*lead, *batch_of(frame, k), n, n)
    require_room(*shape)
    frame.numbers.meter.charge(50 + math.prod(shape) * (1 + 3 / n + n / 200) / 40)
    freedom = np.maximum(np.nan_to_num(k)[..., None] - np.arange(n), 0)
    factor = np.tril(rng.standard_normal(shape), -1) * (freedom > 0)[..., None, :]
    factor[..., np.arange(n), np.arange(n)] = np.sqrt(2 * rng.standard_gamma(freedom / 2, shape[:-1]))
    valid = (k >= 0) & (k <= MOST_DEGREES)
    return np.where(valid[..., None, None], factor @ factor.mT, np.nan)
