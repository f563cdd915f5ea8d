"""Small scenarios in Arb balls of many bits, for results that cancel in floats.

A float is read as the shortest decimal that rounds to it, which is what its author typed.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import mpmath
import numpy as np
from flint import arb, arb_mat, ctx
from numpy.typing import NDArray

from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.support.precision import working_precision

Balls = NDArray[Any]
Result = TypeVar("Result")

# The second resolves the smallest float beside numbers of size 1e100.
PRECISIONS = (256, 1500)
# The seconds that lost digits are worth.
PATIENCE = 10.0


def seconds(scenario: Scenario) -> float:
    """Roughly what balls would take. A formula, so that every machine makes the same choice."""
    d, doublings = scenario.d, scenario.N.bit_length()
    work = 0.0
    for task in scenario.tasks:
        size = d if task.data is None else d * (d + 1) // 2
        work += doublings * size**3 + d * d * (len(scenario.tasks) * 20 + 500)
        work += 0 if scenario.is_diagonal else 400 * d**3
        work += 0 if task.data is None else 20 * task.data.size * d + len(task.data) * size**2
    return 2e-7 * work


def at_each_precision(compute: Callable[[], Result]) -> list[Callable[[], Result]]:
    def at(bits: int) -> Result:
        with working_precision(ctx, bits):
            return compute()

    return [partial(at, bits) for bits in PRECISIONS]


def balls(values: Array | float) -> Balls:
    return np.array(np.frompyfunc(lambda value: arb(repr(float(value))), 1, 1)(values), dtype=object)


def midpoints(values: Balls) -> Array:
    return np.array([float(arb(value).mid()) for value in values.flat]).reshape(values.shape)


def radii(values: Balls) -> Array:
    return np.array([float(arb(value).rad()) for value in values.flat]).reshape(values.shape)


def ball_power(base: Any, exponent: int) -> Any:
    """A power of a ball, or of each in an array. Arb's own is NaN for a ball that holds zero."""
    result = base * 0 + 1
    for digit in bin(exponent)[2:]:
        result = result * result * base if digit == "1" else result * result
    return result


def product(*factors: Balls) -> Balls:
    result = arb_mat(factors[0].tolist())
    for factor in factors[1:]:
        result *= arb_mat(factor.tolist())
    return np.array(result.tolist(), dtype=object)


class BallFrame(NamedTuple):
    eigenvalues: Balls
    basis: Balls | None
    # Only its diagonal, where every task is diagonal.
    covariance: Balls
    # A data set's rows, in `basis`.
    rows: Balls | None = None


def ball_frames(scenario: Scenario) -> tuple[list[BallFrame], Balls]:
    """Each task's frame, and w₀ − w*, at the current precision."""
    error = balls(scenario.w0) - balls(np.atleast_2d(scenario.w_star)[0])
    if scenario.is_diagonal:
        spectra = [balls(task.eigenvalues) for task in scenario.tasks]
        return [BallFrame(spectrum, None, spectrum) for spectrum in spectra], error
    return [_frame(task, ctx.prec) for task in scenario.tasks], error


@lru_cache(maxsize=32)
def _frame(task: Task, _precision: int) -> BallFrame:
    """Kept for each precision, since bounds, orders and sweeps ask again for the same tasks."""
    rows = None if task.data is None else balls(task.data)
    if rows is not None:
        matrix = product(rows.T, rows) / len(rows)
    elif task.source is not None:
        matrix = balls(task.source)
    else:
        eigenvalues = balls(task.eigenvalues)
        basis = _nearest_orthogonal(balls(task.eigenvectors))
        return BallFrame(eigenvalues, basis, product(basis * eigenvalues, basis.T))
    positive = task.eigenvalues[task.eigenvalues > 0]
    rank = task.d if task.has_faint_eigenvalues else len(positive)
    if task.factor is not None and 0 < rank < task.d:
        # Zeroing the smallest eigenvalues would keep the rounding of large features, and lose small features.
        pivots = task.factor.pivots[:rank]
        weights = _solve(matrix[np.ix_(pivots, pivots)], matrix[pivots], task.factor.scales[pivots])
        matrix = product(matrix[:, pivots], weights)
        rows = None if rows is None else product(rows[:, pivots], weights)
    spread = int(np.log2(positive[0]) - np.log2(positive[-1])) if len(positive) else 0
    eigenvalues, basis = _eigenpairs(matrix, guard=(128 if task.has_faint_eigenvalues else 64) + spread)
    eigenvalues[rank:] = arb(0)
    if rows is not None:
        rows = product(rows, basis)
        rows[:, rank:] = arb(0)
    return BallFrame(eigenvalues, basis, product(basis * eigenvalues, basis.T), rows)


def _solve(matrix: Balls, right: Balls, scales: Array) -> Balls:
    """matrix⁻¹·right, for a covariance whose features have these scales."""
    units = 1 / balls(scales)[:, None]
    solution = arb_mat((matrix * units * units.T).tolist()).solve(arb_mat((right * units).tolist()))
    unscaled: Balls = np.array(solution.tolist(), dtype=object) * units
    return unscaled


def _eigenpairs(matrix: Balls, *, guard: int) -> tuple[Balls, Balls]:
    """Largest first, from mpmath with guard bits, since Arb's own routine fails on repeated eigenvalues."""
    with working_precision(mpmath.mp, ctx.prec + guard):
        entries = [[mpmath.mpf(tuple(map(int, entry.mid().man_exp()))) for entry in row] for row in matrix]
        values, vectors = mpmath.eigsy(mpmath.matrix(entries))
    eigenvalues = np.array([arb(value) for value in values], dtype=object)[::-1]
    basis = np.array([[arb(entry) for entry in row] for row in vectors.tolist()], dtype=object)[:, ::-1]
    return eigenvalues + eigenvalues[0] * _rounding(), basis + _rounding()


def _nearest_orthogonal(basis: Balls) -> Balls:
    for _ in range((ctx.prec // 40).bit_length()):
        basis = (3 * basis - product(basis, basis.T, basis)) / 2
    widened: Balls = basis + _rounding()
    return widened


def _rounding() -> Any:
    return arb(0, 1) * arb(2) ** (16 - ctx.prec)


class PreciseModel:
    """A state is the bias and variance parts of S, or of its diagonal. Use it within `working_precision`."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._frames, self._error = ball_frames(scenario)
        self._eta, self._sigma = balls(np.array([scenario.eta, scenario.sigma]))

    def start(self) -> Balls:
        moment = (np.multiply if self._scenario.is_diagonal else np.outer)(self._error, self._error)
        return np.array([moment, moment * 0])

    def train(self, state: Balls, index: int) -> Balls:
        task, (eigenvalues, basis, _, rows) = self._scenario.tasks[index], self._frames[index]
        x = eigenvalues * self._eta
        if basis is None:
            return self._iterate(_diagonal_step(task, x), x, state)
        moments = np.array([product(basis.T, moment, basis) for moment in state])
        if rows is None:
            i = j = np.arange(task.d)
            moved = self._iterate(_diagonal_step(task, x), x, moments[:, i, j])
            factors = 1 - np.add.outer(x, x) + np.outer(x, x) * coefficients(task)[0]
            moments = moments * ball_power(factors, self._scenario.N)
        else:
            i, j = np.triu_indices(task.d)
            pairs = rows[:, i] * rows[:, j] * self._eta
            fourth = product(pairs.T, np.where(i == j, pairs, 2 * pairs)) / len(rows)
            moved = self._iterate(np.diag(1 - x[i] - x[j]) + fourth, np.diag(x)[i, j], moments[:, i, j])
        moments[:, i, j] = moments[:, j, i] = moved
        return np.array([product(basis, moment, basis.T) for moment in moments])

    def risks(self, state: Balls) -> Array:
        values = np.array([[(part * frame.covariance).sum() / 2 for frame in self._frames] for part in state])
        return np.vstack([midpoints(values), radii(values)])

    def _iterate(self, step: Balls, x: Balls, parts: Balls) -> Balls:
        """N steps on both parts. One more coordinate, which is 1 for the variance, adds the noise."""
        affine = np.zeros((len(x) + 1, len(x) + 1), dtype=object)
        affine[:-1, :-1] = step
        affine[:-1, -1] = x * (self._eta * self._sigma * self._sigma)
        affine[-1, -1] = 1
        columns = arb_mat([*parts.T.tolist(), [0, 1]])
        after = arb_mat(affine.tolist()) ** self._scenario.N * columns
        return np.array(after.tolist(), dtype=object)[:-1].T


def coefficients(task: Task) -> Balls:
    """The `cross`, `square` and `coupling` of the fourth moment, which are multiples of 1/(d + 2)."""
    cross, square, _, coupling = task.fourth_moment
    return np.array([arb(round(value * (task.d + 2))) / (task.d + 2) for value in (cross, square, coupling)])


def _diagonal_step(task: Task, x: Balls) -> Balls:
    _, square, coupling = coefficients(task)
    linear = x.sum() if task.fourth_moment.linear else 0
    step: Balls = np.diag(1 - x * (2 - x * square - linear)) + np.outer(x, x) * coupling
    return step
