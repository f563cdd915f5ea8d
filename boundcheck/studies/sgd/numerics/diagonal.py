"""The diagonal b of the error's second moment, which is all that matters for diagonal tasks.

With x = ηλ, one step is b ← Db + coupling·x⟨x, b⟩ + ησ²x, where D is diagonal.
"""

from functools import cached_property, partial

import numpy as np

from boundcheck.studies.sgd.numerics.contour import (
    MIN_STEPS,
    POWER_ROUNDING,
    Complex,
    Contour,
    geometric_sum,
    power,
)
from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.numerics.training import Training

_MAX_STEPPING_WORK = 3e8


def can_step(d: int, N: int) -> bool:
    """Whether N steps, one by one, take no more than a few seconds."""
    return N < MIN_STEPS or N * (d + 2000) <= _MAX_STEPPING_WORK


class DiagonalSteps:
    """N steps of one task. Each method gives values and an estimate of their rounding errors."""

    def __init__(self, task: Task, eigenvalues: Array, training: Training, *, one_by_one: bool) -> None:
        eta, N, moment = training.eta_at(0), training.N, task.fourth_moment.of_mean(training.batch)
        self._x = x = eta * eigenvalues
        self._N, self._coupling = N, moment.coupling
        self._rates = x * (2 - moment.square * x - eta * moment.linear)
        kept = 1 - self._rates + self._coupling * x * x
        self._most_kept = float(kept[x > 0].max(initial=0))
        # A step that removes nearly all of an entry leaves mostly rounding.
        self._step_rounding = 2 * EPSILON / float(np.clip(kept.min(), EPSILON, 1))
        # The contour misses negative poles, so their powers must be negligible.
        negative = float(self._rates.max()) - 1
        integrable = N >= MIN_STEPS and negative < self._most_kept * np.exp(-45 / N)
        self._is_uncoupled = not self._coupling or not x.any()
        self._is_integrated = integrable and not one_by_one

    def carry(self, rows: Array) -> tuple[Array, Array]:
        """Each row after N steps without noise."""
        values, errors = self._carry(rows)
        if self._step_rounding > 0.1:
            # What a step leaves of some entry is below rounding, so even a zero is in doubt.
            errors += rows * (self._x > 0.5) * (32 * EPSILON) ** self._N
        return values, errors

    def _carry(self, rows: Array) -> tuple[Array, Array]:
        if not (self._is_uncoupled or self._is_integrated):
            return self._step(rows, 0.0)
        direct = np.where(rows == 0, 0.0, rows * self._decay)
        if self._is_uncoupled:
            cancellation = self._N * self._step_rounding if self._rates.max() > 0.9 else 0
            return direct, (POWER_ROUNDING + cancellation) * direct
        contour, gain, gain_size = self._contour
        values, sizes = contour.gather(rows)
        coupled, errors = contour.scatter(values * (self._coupling * gain), sizes * gain_size)
        return direct + coupled, errors + POWER_ROUNDING * (np.abs(direct) + np.abs(coupled))

    @cached_property
    def noise(self) -> tuple[Array, Array]:
        """What N steps build from nothing, in units of ησ²."""
        if self._is_uncoupled:
            total = self._x * geometric_sum(self._rates, self._N)
            return total, POWER_ROUNDING * total
        if self._is_integrated:
            # The sum over steps adds a pole at z = 1, which the other contour may already enclose.
            encloses = self._reach >= 0
            contour, gain, gain_size = self._contour if encloses else self._contour_reaching(0.0)
            pole = 1 / contour.z_minus_one
            values, errors = contour.scatter(gain * pole, gain_size * np.abs(pole))
        else:
            values, errors = self._step(np.zeros((1, len(self._x))), 1.0)
        return values[0], errors[0]

    @cached_property
    def _decay(self) -> Array:
        return power(self._rates, self._N)

    @cached_property
    def _contour(self) -> tuple[Contour, Complex, Array]:
        return self._contour_reaching(self._reach)

    def _contour_reaching(self, reach: float) -> tuple[Contour, Complex, Array]:
        """A contour, the Sherman-Morrison factor at its nodes, and the size of that for error estimates."""
        contour = Contour(self._x, self._rates, self._N, reach)
        feedback, size = contour.gather(self._coupling * self._x[None])
        gain = 1 / (1 - feedback)
        return contour, gain, np.abs(gain) * (1 + size * np.abs(gain))

    @cached_property
    def _reach(self) -> float:
        """The step's largest eigenvalue less 1, from above and to well within 1/N.

        It is the root of the secular equation Σ weight/(shift + gap) = 1. The reciprocal of the left
        side is concave, so Newton's method on it never passes the root.
        """
        active = self._x > 0
        slowest = float(self._rates[active].min())
        weights, gaps = self._coupling * self._x[active] ** 2, self._rates[active] - slowest
        shift = tolerance = self._most_kept / (4 * self._N)
        while (total := float((terms := weights / (shift + gaps)).sum())) > 1:
            slope = float((terms / (shift + gaps)).sum())
            shift += (total - 1) * (total / slope) + tolerance + EPSILON * shift
        return shift - slowest

    def _step(self, rows: Array, noise: float) -> tuple[Array, Array]:
        if not can_step(len(self._x), self._N):
            return np.zeros_like(rows), np.full_like(rows, np.inf)
        factors = 1 - self._rates
        for _ in range(self._N):
            rows = factors * rows + (self._coupling * (rows @ self._x) + noise)[:, None] * self._x
        return rows, self._N * self._step_rounding * np.abs(rows)


class DiagonalModel:
    """A state has four rows: the bias, the variance, and the rounding error of each."""

    def __init__(self, scenario: Scenario, *, one_by_one: bool = False) -> None:
        self._scenario, self._prepare = scenario, partial(DiagonalSteps, one_by_one=one_by_one)
        self._steps: dict[int, DiagonalSteps] = {}

    def start(self) -> Array:
        state = np.zeros((4, self._scenario.d))
        state[0] = self._scenario.initial_error**2
        return state

    def train(self, state: Array, index: int) -> Array:
        scenario = self._scenario
        task, training = scenario.tasks[index], scenario.training[index]
        steps = self._steps.get(index) or self._prepare(task, task.eigenvalues, training)
        if scenario.d * len(scenario.tasks) <= 1_000_000:
            self._steps[index] = steps
        state, errors = steps.carry(state)
        np.abs(state, out=state)
        state[2:] += errors[:2]
        if scenario.sigma:
            state[1::2] += training.noise_scale(scenario.sigma) * np.array(steps.noise)
        return state

    def risks(self, state: Array) -> Array:
        return np.array([state @ task.eigenvalues for task in self._scenario.tasks]).T / 2


def mean(states: list[Array]) -> Array:
    """The state after one of these, chosen at random."""
    state: Array = np.mean(states, axis=0)
    state[2:] += len(states) * EPSILON * state[:2]
    return state
