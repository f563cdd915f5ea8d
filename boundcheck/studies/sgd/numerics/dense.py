"""The error's whole second moment S, for covariances that need not commute."""

from typing import NamedTuple

import numpy as np

from boundcheck.studies.sgd.numerics.contour import geometric_sum, power
from boundcheck.studies.sgd.numerics.diagonal import DiagonalSteps
from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array, fourth_moment_sum
from boundcheck.studies.sgd.numerics.frames import Frame, frames, sensitivity
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.numerics.training import Training
from boundcheck.support.errors import InputError

# Floating-point operations for one data set: about a minute.
_MAX_DATA_WORK = 2e12
_MAX_OPERATOR_DIMENSION = 90


class Trained(NamedTuple):
    """What N steps make, in the task's eigenbasis."""

    moments: Array
    # The diagonal of what they make of the identity, and a bound on its norm: errors shrink like these.
    identity: Array
    growth: float
    # What noise builds, in units of ησ².
    noise: Array
    # New rounding errors on the diagonals of the bias, the variance and the noise.
    rounding: Array


class DenseState(NamedTuple):
    """The bias and variance parts of S, then any envelopes of their errors, and the norms of other errors."""

    moments: Array
    errors: Array
    # The task just trained, and its column of risks, which is far more accurate in its own basis.
    last: tuple[int, Array] | None = None


class DenseModel:
    """With `envelopes`, an error is bounded by a PSD matrix that is trained along with S, not by its norm.

    That takes twice the time, and sees that singular tasks shrink an error together though none does alone.
    """

    def __init__(self, scenario: Scenario, *, envelopes: bool = False) -> None:
        self._scenario, self._envelopes = scenario, envelopes
        self._frames, self._error = frames(scenario)
        self._steps: dict[int, SpectralSteps | DataSteps] = {}

    def start(self) -> DenseState:
        moments = np.zeros((4 if self._envelopes else 2, len(self._error), len(self._error)))
        moments[0] = np.outer(self._error, self._error)
        blur = 2 * EPSILON * np.linalg.norm(self._scenario.initial_error)
        return DenseState(moments, np.array([blur * (2 * np.linalg.norm(self._error) + blur), 0]))

    def train(self, state: DenseState, index: int) -> DenseState:
        scenario, task, frame = self._scenario, self._scenario.tasks[index], self._frames[index]
        training = scenario.training[index]
        angle, drift = sensitivity(task, training)
        entering = state.errors + angle * _traces(state.moments[:2])
        moments = _rotate(state.moments, frame.basis.T)
        if self._envelopes:
            moments[2:] += entering[:, None, None] * np.eye(len(frame.basis))
            entering = np.zeros(2)
        if index not in self._steps:
            self._steps[index] = (SpectralSteps if task.data is None else DataSteps)(task, frame, training)
        moments, identity, growth, noise, rounding = self._steps[index].apply(moments)
        # A step that seems to leave nothing may have left its rounding.
        residue = (32 * EPSILON) ** training.N
        made = rounding[:2] + drift * np.abs(_diagonals(moments[:2]))
        if scenario.sigma:
            scale = training.noise_scale(scenario.sigma)
            moments[1] += scale * noise
            made[1] += scale * (rounding[2] + angle * np.abs(np.diag(noise)))
        own_errors = entering * ((np.abs(identity) + residue) @ frame.eigenvalues) + made @ frame.eigenvalues
        is_blurred = (frame.eigenvalues > 0) | task.has_faint_eigenvalues
        own_errors += task.blur * np.abs(_diagonals(moments[:2])) @ is_blurred
        own = _column(_diagonals(moments) @ frame.eigenvalues, own_errors)
        errors = entering * max(growth, residue) + made.sum(axis=1) + 4 * EPSILON * _traces(moments[:2])
        return DenseState(_rotate(moments, frame.basis), errors, (index, own))

    def risks(self, state: DenseState) -> Array:
        flat = state.moments.reshape(len(state.moments), -1)
        columns = [
            _column(flat @ frame.covariance.ravel(), state.errors * frame.eigenvalues.sum())
            for frame in self._frames
        ]
        if state.last:
            columns[state.last[0]] = state.last[1]
        return np.array(columns).T


class SpectralSteps:
    """In the eigenbasis, each entry off the diagonal is only ever multiplied by its own factor."""

    def __init__(self, task: Task, frame: Frame, training: Training) -> None:
        x, cross = training.eta_at(0) * frame.eigenvalues, task.fourth_moment.of_mean(training.batch).cross
        self._factors = power(x[:, None] + np.outer(1 - cross * x, x), training.N)
        self._diagonal = DiagonalSteps(task, frame.eigenvalues, training, one_by_one=False)

    def apply(self, moments: Array) -> Trained:
        size = len(self._factors)
        diagonals, errors = self._diagonal.carry(np.vstack([_diagonals(moments), np.ones(size)]))
        moments *= self._factors
        moments[:, range(size), range(size)] = diagonals[:-1]
        identity = np.abs(diagonals[-1]) + errors[-1]
        noise, errors[2] = self._diagonal.noise
        return Trained(moments, identity, float(identity.max()), np.diag(noise), errors[:3])


class DataSteps:
    """A data set has no closed form: diagonalise the step on symmetric matrices, or take the steps.

    `by_squaring` replaces the diagonalising, which is faster but lets large entries drown small ones.
    """

    def __init__(self, task: Task, frame: Frame, training: Training, *, by_squaring: bool = False) -> None:
        assert task.data is not None
        assert frame.to_basis is not None
        eta, N, batch = training.eta_at(0), training.N, training.batch
        count, d = len(task.data), len(frame.eigenvalues)
        self._x, self._N = eta * frame.eigenvalues, N
        self._rows = task.data @ (frame.to_basis * np.sqrt(eta / np.sqrt(float(count * batch))))
        # What a step takes from each entry, before the fourth moment adds to it.
        self._rates = self._x[:, None] + np.outer(1 - (1 - 1 / batch) * self._x, self._x)
        self._pairs = np.triu_indices(d)
        self._scales = np.where(np.equal(*self._pairs), 1.0, np.sqrt(2))
        step_work, operator_work = _data_work(count, d, N, by_squaring=by_squaring)
        if min(N * step_work, operator_work) > _MAX_DATA_WORK:
            raise InputError(
                f"a data set with {count:,} rows in dimension {d:,} has no closed form, and the limit for "
                f"stepping through it is N = {int(_MAX_DATA_WORK / step_work):,}; lower N, or reduce the "
                f"data to {_MAX_OPERATOR_DIMENSION} columns or fewer"
            )
        self._is_stepped = N * step_work <= operator_work
        # A step whose operator overflows cannot be diagonalised.
        is_squared = by_squaring or self._x.max() > 1e140
        self._modes = None if self._is_stepped or is_squared else np.linalg.eigh(self._operator())

    def apply(self, moments: Array) -> Trained:
        d = len(self._x)
        stack = np.array([*moments, np.eye(d), np.zeros((d, d))])
        if self._modes is not None:
            stack = self._leap(stack, *self._modes)
        else:
            stack = self._step(stack) if self._is_stepped else self._square(stack)
        relative = 4 * EPSILON * self._amplification() * _traces(stack[[0, 1, -1]])
        growth = float(np.linalg.norm(stack[-2], 2)) if np.isfinite(stack[-2]).all() else np.inf
        rounding = np.outer(relative, np.full(d, d**-0.5))
        return Trained(stack[:-2], np.diag(stack[-2]), growth, stack[-1], rounding)

    def _amplification(self) -> Array:
        """How many roundings add up in the bias, the variance and the noise."""
        if self._modes is None:
            return np.full(3, np.sqrt(self._N))
        rates = self._modes.eigenvalues
        horizons = np.array([self._N, self._N, self._N / max(1, self._N * rates[0])])
        amplification: Array = 4 + horizons * np.abs(rates).max() / max(np.abs(1 - rates).max(), EPSILON)
        return amplification

    def _operator(self) -> Array:
        """The identity less one step, in orthonormal coordinates of the symmetric matrices."""
        i, j = self._pairs
        operator = np.diag(self._rates[i, j])
        for block in np.array_split(self._rows, len(self._rows) // 2000 + 1):
            products = block[:, i] * block[:, j] * self._scales
            operator -= products.T @ products
        return operator

    def _leap(self, stack: Array, rates: Array, modes: Array) -> Array:
        i, j = self._pairs
        stack[-1] = np.diag(self._x)
        weights = stack[:, i, j] * self._scales @ modes
        weights[:-1] *= power(rates, self._N)
        weights[-1] *= geometric_sum(rates, self._N)
        stack[:, i, j] = stack[:, j, i] = weights @ modes.T / self._scales
        return stack

    def _square(self, stack: Array) -> Array:
        i, j = self._pairs
        steps, noise = np.eye(len(i)) - self._operator(), np.diag(self._x)[i, j]
        entries = stack[:, i, j] * self._scales
        for doubling in range(self._N.bit_length()):
            if doubling:
                steps, noise = steps @ steps, noise + steps @ noise
            if self._N >> doubling & 1:
                entries = entries @ steps
                entries[-1] += noise
        stack[:, i, j] = stack[:, j, i] = entries / self._scales
        return stack

    def _step(self, stack: Array) -> Array:
        source = np.diag(self._x)
        for _ in range(self._N):
            for moment in stack:
                moment += fourth_moment_sum(self._rows, moment) - self._rates * moment
            stack[-1] += source
        return stack


def mean(states: list[DenseState]) -> DenseState:
    """The state after one of these, chosen at random."""
    moments = np.mean([state.moments for state in states], axis=0)
    errors = np.mean([state.errors for state in states], axis=0)
    return DenseState(moments, errors + len(states) * EPSILON * _traces(moments[:2]))


def can_square(count: int, d: int, N: int) -> bool:
    """Whether a data set of this shape is within the limit on work without diagonalising its step."""
    step_work, operator_work = _data_work(count, d, N, by_squaring=True)
    return min(N * step_work, operator_work) <= _MAX_DATA_WORK


def _data_work(count: int, d: int, N: int, *, by_squaring: bool) -> tuple[float, float]:
    """The operations for one step through a data set, and for N of them by way of the operator."""
    size, products = d * (d + 1) // 2, 2 * N.bit_length() if by_squaring else 10
    operator_work = size * size * (products * size + count) if d <= _MAX_OPERATOR_DIMENSION else np.inf
    return 16 * count * d * d + 2e5 + 400 * count * d, operator_work


def _column(products: Array, errors: Array) -> Array:
    """Risks and their errors, from ⟨H, ·⟩ of a state's moments."""
    envelopes = np.abs(products[2:]) if len(products) > 2 else 0
    return np.concatenate([products[:2], errors + envelopes]) / 2


def _diagonals(moments: Array) -> Array:
    return np.diagonal(moments, axis1=1, axis2=2)


def _traces(moments: Array) -> Array:
    traces: Array = np.abs(_diagonals(moments)).sum(axis=1)
    return traces


def _rotate(moments: Array, basis: Array) -> Array:
    """basis · S · basisᵀ for each S."""
    rotated = np.zeros_like(moments)
    for moment, trace, result in zip(moments, _traces(moments), rotated, strict=True):
        if trace:
            # Entries far below rounding would become subnormal, which slows a product a hundredfold.
            kept = np.where(np.abs(moment) < min(1e-40 * trace, 1e-250), 0.0, moment)
            np.matmul(basis @ kept, basis.T, out=result)
    return rotated
