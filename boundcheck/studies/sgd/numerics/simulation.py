"""Learners that really draw samples and take steps, many runs at once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from boundcheck.studies.arguments import advice
from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.stability import diverging_tasks
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.numerics.training import Training, whole_number
from boundcheck.support.errors import InputError

Learner = Literal["sgd", "normalised", "min-norm"]
Batch = tuple[int, int]

MAX_RUNS = 10**7
# Numbers drawn or updated in all: some minutes on one core.
_MAX_WORK = 5e10
# Numbers in one batch's samples.
_BATCH_NUMBERS = 4_000_000
_MAX_DATA_SET_NUMBERS = 50_000_000
# Past this ratio of two features, a pseudoinverse may take the smaller for rounding.
_MOST_UNLIKE = 1e6


@dataclass(frozen=True, eq=False)
class Simulation:
    """Each run's result, averaged over the tasks.

    `samples` holds the excess risk ½‖w − w*‖²_H, and `distances` holds ‖w − w*‖². `warning` says why
    `stderr` cannot be trusted, where it cannot.
    """

    samples: Array
    distances: Array
    warning: str | None

    @property
    def mean(self) -> float:
        return float(self.samples.mean())

    @property
    def stderr(self) -> float:
        scale = self.mean
        if not 0 < scale < np.inf:
            return scale
        return scale * float((self.samples / scale).std(ddof=1) / np.sqrt(len(self.samples)))

    @property
    def trusted(self) -> bool:
        return self.warning is None


def simulate(
    scenario: Scenario,
    *,
    runs: int,
    learner: str = "sgd",
    epochs: int = 1,
    seed: int = 0,
    mapper: Callable[[Callable[[Batch], Array], list[Batch]], Iterable[Array]] = map,
) -> Simulation:
    """Train `runs` times, on fresh samples at each visit to a task.

    `"sgd"` steps by η and `"normalised"` by 1/‖x‖², for `epochs` passes over the samples, reshuffled each
    time. `"min-norm"` moves to the nearest least-squares fit of them. The runs come in batches with
    seeds of their own, so any `mapper` that keeps their order, parallel or not, gives the same result.
    """
    if learner not in get_args(Learner):
        raise InputError(f"unknown learner {learner!r}{advice(learner, get_args(Learner), 'learners')}")
    runs = whole_number("the number of runs", runs, least=2, most=MAX_RUNS)
    epochs = whole_number("epochs", epochs, most=10**6)
    if learner == "min-norm" and epochs > 1:
        raise InputError("the min-norm learner fits each task at once, so it takes no epochs")
    changed_steps = [name for training in scenario.training for name in training.variants]
    if changed_steps and (learner != "sgd" or epochs > 1):
        raise InputError(f"{changed_steps[0]} can be simulated only with the learner sgd and one epoch")
    batches = _batches(scenario, runs, learner, epochs)
    run_batch = partial(_run_batch, scenario, learner, epochs, seed)
    samples, distances = np.hstack(list(mapper(run_batch, batches)))
    warning = _known_trouble(scenario, learner) or _seen_trouble(samples)
    if warning is None and learner == "sgd":
        warning = _hidden_trouble(scenario, samples)
    return Simulation(samples, distances, warning)


def draw(task: Task, shape: tuple[int, ...], generator: np.random.Generator) -> Array:
    """Inputs x of a task, along a new last axis."""
    if task.data is not None:
        return np.asarray(task.data[generator.integers(len(task.data), size=shape)])
    inputs = _draw_in_eigenbasis(task, shape, generator)
    return inputs if task.basis is None else inputs @ task.basis.T


def samples_drawn(scenario: Scenario) -> float:
    """By one run, on average."""
    return sum(scenario.visits_to(m) * own.N * own.batch for m, own in enumerate(scenario.training))


def _draw_in_eigenbasis(task: Task, shape: tuple[int, ...], generator: np.random.Generator) -> Array:
    white: Array
    if task.law == "one-hot":
        chosen = generator.choice(task.d, size=shape, p=task.eigenvalues / task.trace if task.trace else None)
        signs = generator.choice([-1.0, 1.0], size=(*shape, 1))
        return np.where(chosen[..., None] == np.arange(task.d), signs * np.sqrt(task.trace), 0.0)
    if task.law == "rademacher":
        white = 2.0 * generator.integers(2, size=(*shape, task.d), dtype=np.int8) - 1
    else:
        white = generator.standard_normal((*shape, task.d))
    if task.law == "sphere":
        white *= np.sqrt(task.d) / np.linalg.norm(white, axis=-1, keepdims=True)
    white *= np.sqrt(task.eigenvalues)
    return white


def _batches(scenario: Scenario, runs: int, learner: str, epochs: int) -> list[Batch]:
    """The number and size of each batch, which depend on the work alone."""
    N, d = max(training.N for training in scenario.training), scenario.d
    batch = max(training.batch for training in scenario.training)
    keeps_samples = epochs > 1 or learner == "min-norm"
    stored = d * (N if keeps_samples else batch)
    if stored > _MAX_DATA_SET_NUMBERS:
        held = f"a data set of N = {N:,}" if keeps_samples else f"a batch of {batch:,}"
        raise InputError(
            f"{held} samples in dimension {d:,} is past the memory limit of {_MAX_DATA_SET_NUMBERS:,} numbers"
        )
    size = min(runs, max(1, min(50_000 // d + 1, _BATCH_NUMBERS // stored, 5000)))
    # A step is taken apart for each task that the runs are on, and for each that they replay.
    pieces = len(scenario.choices(0))
    if any(training.replay for training in scenario.training):
        pieces *= 2 * len(scenario.tasks)
    per_sample = d * (1 + min(N, d) / 50) if learner == "min-norm" else d + 1000 * pieces / (size * batch)
    work = runs * samples_drawn(scenario) * epochs * per_sample
    if work > _MAX_WORK:
        raise InputError(
            f"simulating {runs:,} runs of N = {N:,} steps in dimension {d:,} is {work / _MAX_WORK:,.1f} "
            "times the limit on work; lower the runs or N"
        )
    return [(number, min(size, runs - start)) for number, start in enumerate(range(0, runs, size))]


def _run_batch(scenario: Scenario, learner: str, epochs: int, seed: int, batch: Batch) -> Array:
    number, size = batch
    generator = np.random.default_rng([seed, number])
    targets = scenario.targets
    # Holding w − w* rather than w keeps an error far below the rounding of w*.
    errors = np.tile(scenario.w0 - targets[0], (size, 1))
    # The task that each run is on, and those that it has been on.
    current, history = np.zeros(size, dtype=np.uint8), np.zeros((size, scenario.visits), dtype=np.uint8)
    results = np.zeros((2, size))
    with np.errstate(all="ignore"):
        for visit in range(scenario.visits):
            choices = scenario.choices(visit)
            history[:, visit] = generator.choice(choices, size) if len(choices) > 1 else choices[0]
            for index in np.unique(history[:, visit]).tolist():
                runs = np.flatnonzero(history[:, visit] == index)
                moved = errors[runs] + (targets[current[runs]] - targets[index])
                visitor = _Visit(scenario, index, history[:, :visit], runs, generator)
                errors[runs] = visitor.train(moved, learner, epochs)
            current = history[:, visit]
        for task, target in zip(scenario.tasks, targets, strict=True):
            misses = errors if scenario.shares_w_star else errors + (targets[current] - target)
            squares = (misses if task.basis is None else misses @ task.basis) ** 2
            results += [squares @ task.eigenvalues / 2, squares.sum(axis=1)]
    return np.where(np.isnan(results), np.inf, results / len(scenario.tasks))


@dataclass(frozen=True)
class _Visit:
    """By some `runs` to task `index`. `past` holds the task of every run at each earlier visit."""

    scenario: Scenario
    index: int
    past: NDArray[np.uint8]
    runs: NDArray[np.intp]
    generator: np.random.Generator

    def train(self, errors: Array, learner: str, epochs: int) -> Array:
        training = self.scenario.training[self.index]
        if training.variants:
            return self._train_variant(errors, training)
        if learner == "min-norm":
            _interpolate(errors, *self._samples(training.N))
            return errors
        for inputs, noise in self._stream(training.N, epochs):
            residuals = np.einsum("ri,ri->r", inputs, errors) - noise
            if learner == "sgd":
                residuals *= training.eta_at(0)
            else:
                lengths = np.einsum("ri,ri->r", inputs, inputs)
                residuals /= np.where(lengths > 0, lengths, np.inf)
            errors -= residuals[:, None] * inputs
        return errors

    def _samples(self, *count: int) -> tuple[Array, Array]:
        """Inputs and their label noise, for every run."""
        shape = (len(self.runs), *count)
        inputs = draw(self.scenario.tasks[self.index], shape, self.generator)
        return inputs, self.scenario.sigma * self.generator.standard_normal(shape)

    def _stream(self, N: int, epochs: int) -> Iterator[tuple[Array, Array]]:
        if epochs == 1:
            return (self._samples() for _ in range(N))
        inputs, noise = self._samples(N)
        return ((inputs[:, k], noise[:, k]) for _ in range(epochs) for k in self.generator.permutation(N))

    def _train_variant(self, errors: Array, training: Training) -> Array:
        start, total = errors.copy(), np.zeros_like(errors)
        for step in range(training.N):
            inputs, labels = self._batch(training)
            residuals = np.einsum("rbi,ri->rb", inputs, errors) - labels
            gradients = np.einsum("rb,rbi->ri", residuals, inputs) / training.batch
            errors -= training.eta_at(step) * (gradients + training.l2 * (errors - start))
            if step >= training.N - training.average_last:
                total += errors
        return total / training.average_last

    def _batch(self, training: Training) -> tuple[Array, Array]:
        """One step's inputs for every run, and their labels less xᵀw* of the visited task."""
        scenario, generator, visits = self.scenario, self.generator, self.past.shape[1]
        shape = (len(self.runs), training.batch)
        labels = scenario.sigma * generator.standard_normal(shape)
        if not training.replay or not visits:
            return draw(scenario.tasks[self.index], shape, generator), labels
        earlier = self.past[self.runs[:, None], generator.integers(visits, size=shape)]
        sources = np.where(generator.random(shape) < training.replay, earlier, self.index)
        inputs = np.empty((*shape, scenario.d))
        for source in np.unique(sources).tolist():
            chosen = sources == source
            inputs[chosen] = drawn = draw(scenario.tasks[source], (int(chosen.sum()),), generator)
            labels[chosen] += drawn @ (scenario.targets[source] - scenario.targets[self.index])
        return inputs, labels


def _interpolate(errors: Array, inputs: Array, noise: Array) -> None:
    cutoff = max(inputs.shape[1:]) * EPSILON
    sizes = np.abs(inputs).max(axis=(0, 1))
    if sizes.max() <= _MOST_UNLIKE * sizes[sizes > 0].min(initial=np.inf):
        inverses, passes = np.linalg.pinv(inputs, rtol=cutoff), 1
    else:
        # Each pass leaves ε of the error in the largest feature, which may still outweigh all the others.
        spread = np.log10(sizes.max()) - np.log10(sizes[sizes > 0].min())
        inverses, passes = np.array([_pseudoinverse(run, cutoff) for run in inputs]), 2 + int(spread / 10)
    for _ in range(passes):
        errors -= (inverses @ (inputs @ errors[..., None] - noise[..., None]))[..., 0]


def _pseudoinverse(samples: Array, cutoff: float) -> Array:
    """Its rank is decided after every feature is scaled to the same size."""
    sizes = np.abs(samples).max(axis=0)
    order = np.argsort(-sizes)[: np.count_nonzero(sizes)]
    inverse = np.zeros(samples.T.shape)
    if len(order):
        left, singular, _ = np.linalg.svd(samples[:, order] / sizes[order], full_matrices=False)
        left = left[:, singular > cutoff * singular[0]]
        # With the largest rows first and pivoting, QR keeps the digits of every row.
        Q, R, pivots = linalg.qr(samples[:, order].T @ left, mode="economic", pivoting=True)
        inverse[order] = Q @ linalg.solve_triangular(R, left.T[pivots], trans="T")
    return inverse


def _known_trouble(scenario: Scenario, learner: str) -> str | None:
    """Heavy tails that theory predicts, and that a sample can miss."""
    if learner == "sgd":
        return "SGD diverges, so rare runs carry the mean" if diverging_tasks(scenario) else None
    for task, training in zip(scenario.tasks, scenario.training, strict=True):
        rank = int(np.count_nonzero(task.eigenvalues))
        # The noise is divided by a chi-square, whose inverse has a variance past 4 degrees of freedom.
        freedom = rank if learner == "normalised" else abs(rank - training.N) + 1
        if scenario.sigma and task.law == "gaussian" and rank and freedom <= 4:
            return "this learner divides the noise by numbers near zero, so its risk has infinite variance"
    return None


def _hidden_trouble(scenario: Scenario, samples: Array) -> str | None:
    """Along its steepest direction, a step multiplies the error by 1 − ηλg², so rare runs carry its mean.

    In a batch, g² is a mean of such squares, and l2 and replay are left out of this estimate.
    It matters if there are too few runs to meet them, and their share is not lost in the standard error.
    """
    second = fourth = 0.0  # logarithms of the moments of the whole product
    for index in scenario.visited:
        task, training = scenario.tasks[index], scenario.training[index]
        if task.law != "gaussian":
            continue
        steps, x = scenario.visits_to(index) * training.N, np.array(training.etas) * task.eigenvalues.max()
        m2, m3, m4 = np.cumprod(1 + np.array([2, 4, 6]) / training.batch)
        with np.errstate(all="ignore"):
            second += steps * np.log(1 - 2 * x + m2 * x**2).mean()
            fourth += steps * np.log(1 - 4 * x + 6 * m2 * x**2 - 4 * m3 * x**3 + m4 * x**4).mean()
    steepest = max(float(task.eigenvalues.max()) for task in scenario.tasks)
    share = steepest * np.sum((scenario.w0 - scenario.w_star) ** 2, axis=-1).max() * np.exp(second) / 2
    if fourth - 2 * second > np.log(len(samples)) and share > samples.std() / np.sqrt(len(samples)):
        return "runs too rare to be met carry part of the mean, so it is probably too low"
    return None


def _seen_trouble(samples: Array) -> str | None:
    """Cochran's rule: a mean is close to normal once the runs exceed 25 times the squared skewness."""
    if not np.isfinite(samples).all():
        return "some runs overflowed"
    if len(samples) < 30:
        return "fewer than 30 runs say little about their own spread"
    deviations = samples / (samples.mean() or 1)
    deviations -= deviations.mean()
    if deviations.std() > 1e-12 and 25 * np.mean(deviations**3) ** 2 > len(samples) * deviations.var() ** 3:
        return "a few runs carry most of the spread, so the mean is probably too low; use more runs"
    return None
