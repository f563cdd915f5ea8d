"""The second moment S where features are in very different units, with its error judged entry by entry.

An error of ε‖S‖ in the largest feature can outweigh the whole risk, but none is made: rounding moves Sᵢⱼ by
about ε√(SᵢᵢSⱼⱼ). Such errors lie between −E and E for a diagonal E, and since training keeps the order of
matrices, E is trained along with S.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from boundcheck.studies.sgd.numerics.contour import POWER_ROUNDING
from boundcheck.studies.sgd.numerics.dense import DataSteps, SpectralSteps, can_square
from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array, in_like_units
from boundcheck.studies.sgd.numerics.frames import Frame
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task

# The estimates are of first order, so they hold only while they are small.
_MOST_RELATIVE_ERROR = 1e-3


class _View(NamedTuple):
    """A task as floats have it."""

    covariance: Array
    # Entry ij of `covariance` is off by at most ε·sizesᵢ·sizesⱼ.
    sizes: Array
    basis: Array
    # The share of each eigendirection that training may have leaked into each other one.
    leaks: Array
    relative_error: float


def has_unlike_units(scenario: Scenario) -> bool:
    return not all(in_like_units(np.sqrt(task.variances)) for task in scenario.tasks)


class UnlikeUnitsModel:
    """A state is the bias and variance parts of S, then the envelope E of each.

    It bounds nothing where a task's features are collinear, and its errors are then infinite.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        with np.errstate(all="ignore"):
            self._views = [_view(task, scenario) for task in scenario.tasks]

    def start(self) -> Array:
        error = self._scenario.initial_error
        state = np.zeros((4, len(error), len(error)))
        state[0] = np.outer(error, error)
        return state

    def train(self, state: Array, index: int) -> Array:
        scenario, task, view = self._scenario, self._scenario.tasks[index], self._views[index]
        is_affordable = task.data is None or can_square(len(task.data), task.d, scenario.N)
        if not (view.relative_error <= _MOST_RELATIVE_ERROR and is_affordable and np.isfinite(state).all()):
            return np.full_like(state, np.inf)
        kind = SpectralSteps if task.data is None else partial(DataSteps, by_squaring=True)
        frame = Frame(task.eigenvalues, view.basis, view.covariance, to_basis=view.basis)
        steps = kind(task, frame, scenario.training[index])
        state, _, _, noise, rounding = steps.apply(_with_leaks(_rotated(state, view.basis.T), view))
        scale = scenario.eta * scenario.sigma**2
        state[1] += scale * noise
        if task.data is None:
            state[2] += np.diag(rounding[0])
            state[3] += np.diag(rounding[1] + scale * rounding[2])
        return _rotated(_with_leaks(state, view), view.basis)

    def risks(self, state: Array) -> Array:
        columns = []
        for view in self._views:
            column = state.reshape(4, -1) @ view.covariance.ravel()
            column[2:] = np.abs(column[2:]) + EPSILON * (_spreads(state) @ view.sizes) ** 2
            columns.append(column / 2)
        return np.array(columns).T


def _view(task: Task, scenario: Scenario) -> _View:
    values, basis = task.eigenvalues, task.eigenvectors
    overlaps = np.abs(basis.T) @ np.abs(basis)
    skew = np.abs(basis.T @ basis - np.eye(task.d)) + 2 * EPSILON * overlaps
    covariance = task.source if task.data is None else task.data.T @ task.data / len(task.data)
    if covariance is None:
        covariance, misfit = task.covariance, np.zeros_like(basis)
        sizes = 4 * np.abs(basis) @ overlaps @ np.sqrt(values)
    else:
        sizes = 2 * np.sqrt(np.diag(covariance))
        turned = sizes @ np.abs(basis)
        misfit = np.abs(basis.T @ covariance @ basis - np.diag(values)) + EPSILON * np.outer(turned, turned)
        misfit += skew * np.add.outer(values, values)
    # A misfit turns two eigenvectors by its ratio to their gap, unless training is too short to part them.
    reach = 1 / np.abs(np.subtract.outer(values, values))
    if not task.depends_on_basis:
        reach = np.minimum(reach, scenario.N * scenario.eta)
    leaks = skew + misfit * np.where(np.isinf(reach), scenario.N * scenario.eta, reach)
    shares = np.where(misfit > 0, misfit / np.outer(np.sqrt(values), np.sqrt(values)), 0)
    # A step that removes nearly all of a direction leaves mostly rounding.
    stepping = 4 * scenario.N * EPSILON / np.min((1 - scenario.eta * values) ** 2, initial=1)
    error = POWER_ROUNDING + stepping + shares.sum(axis=1).max() + leaks.diagonal().max()
    return _View(covariance, sizes, basis, leaks, float(error))


def _spreads(state: Array) -> Array:
    """√Sᵢᵢ for the bias and for the variance."""
    spreads: Array = np.sqrt(np.abs(np.diagonal(state[:2], axis1=1, axis2=2)))
    return spreads


def _widened(state: Array, squares: Array) -> Array:
    """The state with room for errors of at most √(squaresᵢ·squaresⱼ) in entry ij of each part."""
    d = squares.shape[1]
    state[2:, range(d), range(d)] += d * squares
    return state


def _rotated(state: Array, basis: Array) -> Array:
    return _widened(basis @ state @ basis.T, 4 * EPSILON * (_spreads(state) @ np.abs(basis.T)) ** 2)


def _with_leaks(state: Array, view: _View) -> Array:
    # The cross terms of a spread s and a leak k are within θs² + k²/θ, whatever θ is.
    spreads, theta = _spreads(state), view.relative_error
    return _widened(state, 2 * (theta * spreads**2 + (spreads @ view.leaks.T) ** 2 / theta))
