"""Learners that really draw samples and take steps, many runs at once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

import numpy as np
from scipy import linalg

from boundcheck.errors import InputError, suggestion
from boundcheck.models.sgd.scenario import Scenario, whole_number
from boundcheck.models.sgd.stability import diverging_tasks
from boundcheck.models.sgd.task import EPSILON, Array, Task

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
    """Train `runs` times, on N fresh samples of each task.

    `"sgd"` steps by η and `"normalised"` by 1/‖x‖², for `epochs` passes over the samples, reshuffled each
    time. `"min-norm"` moves to the nearest least-squares fit of them. The runs come in batches with
    seeds of their own, so any `mapper` that keeps their order, parallel or not, gives the same result.
    """
    if learner not in get_args(Learner):
        hint = suggestion(learner, get_args(Learner)) or f"; the learners are {', '.join(get_args(Learner))}"
        raise InputError(f"unknown learner {learner!r}{hint}")
    runs = whole_number("the number of runs", runs, least=2, most=MAX_RUNS)
    epochs = whole_number("epochs", epochs, most=10**6)
    if learner == "min-norm" and epochs > 1:
        raise InputError("the min-norm learner fits each task at once, so it takes no epochs")
    batches = _batches(scenario, runs, learner, epochs)
    samples, distances = np.hstack(
        list(mapper(partial(_run_batch, scenario, learner, epochs, seed), batches))
    )
    warning = _known_trouble(scenario, learner) or _seen_trouble(samples)
    if warning is None and learner == "sgd":
        warning = _hidden_trouble(scenario, samples)
    return Simulation(samples, distances, warning)


def draw(task: Task, shape: tuple[int, ...], generator: np.random.Generator) -> Array:
    """Inputs x of a task, along a new last axis."""
    if task.data is not None:
        return np.asarray(task.data[generator.integers(len(task.data), size=shape)])
    inputs = _draw_in_eigenbasis(task, shape, generator)
    if task.basis is not None:
        inputs = inputs @ task.basis.T
    return inputs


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
    N, d = scenario.N, scenario.d
    stored = N * d if epochs > 1 or learner == "min-norm" else d
    if stored > _MAX_DATA_SET_NUMBERS:
        raise InputError(
            f"a data set of N = {N:,} samples in dimension {d:,} is past the memory limit of "
            f"{_MAX_DATA_SET_NUMBERS:,} numbers"
        )
    size = min(runs, max(1, min(50_000 // d + 1, _BATCH_NUMBERS // stored, 5000)))
    per_step = d * (1 + min(N, d) / 50) if learner == "min-norm" else d + 1000 / size
    work = runs * len(scenario.tasks) * N * epochs * per_step
    if work > _MAX_WORK:
        raise InputError(
            f"simulating {runs:,} runs of N = {N:,} steps in dimension {d:,} is {work / _MAX_WORK:,.1f} "
            "times the limit on work; lower the runs or N"
        )
    return [(number, min(size, runs - start)) for number, start in enumerate(range(0, runs, size))]


def _run_batch(scenario: Scenario, learner: str, epochs: int, seed: int, batch: Batch) -> Array:
    number, size = batch
    generator = np.random.default_rng([seed, number])
    targets = np.broadcast_to(scenario.w_star, (len(scenario.tasks), scenario.d))
    # Holding w − w* rather than w keeps an error far below the rounding of w*.
    errors = np.tile(scenario.w0 - targets[0], (size, 1))
    results = np.zeros((2, size))
    with np.errstate(all="ignore"):
        for task, target, previous in zip(scenario.tasks, targets, [targets[0], *targets], strict=False):
            errors += previous - target
            if learner == "min-norm":
                _interpolate(errors, *_data_set(scenario, task, size, generator))
            else:
                eta = scenario.eta if learner == "sgd" else None
                _descend(errors, _stream(scenario, task, size, epochs, generator), eta)
        for task, target in zip(scenario.tasks, targets, strict=True):
            misses = errors + (targets[-1] - target)
            squares = (misses if task.basis is None else misses @ task.basis) ** 2
            results += [squares @ task.eigenvalues / 2, squares.sum(axis=1)]
    return np.where(np.isnan(results), np.inf, results / len(scenario.tasks))


def _data_set(
    scenario: Scenario, task: Task, size: int, generator: np.random.Generator
) -> tuple[Array, Array]:
    shape = (size, scenario.N)
    return draw(task, shape, generator), scenario.sigma * generator.standard_normal(shape)


def _stream(
    scenario: Scenario, task: Task, size: int, epochs: int, generator: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """An input and its label noise for every run, step after step."""
    if epochs == 1:
        for _ in range(scenario.N):
            yield draw(task, (size,), generator), scenario.sigma * generator.standard_normal(size)
        return
    inputs, noise = _data_set(scenario, task, size, generator)
    for _ in range(epochs):
        for sample in generator.permutation(scenario.N):
            yield inputs[:, sample], noise[:, sample]


def _descend(errors: Array, stream: Iterator[tuple[Array, Array]], eta: float | None) -> None:
    for inputs, noise in stream:
        residuals = np.einsum("ri,ri->r", inputs, errors) - noise
        if eta is None:
            lengths = np.einsum("ri,ri->r", inputs, inputs)
            residuals /= np.where(lengths > 0, lengths, np.inf)
        else:
            residuals *= eta
        errors -= residuals[:, None] * inputs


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
    for task in scenario.tasks:
        rank = int(np.count_nonzero(task.eigenvalues))
        # The noise is divided by a chi-square, whose inverse has a variance past 4 degrees of freedom.
        freedom = rank if learner == "normalised" else abs(rank - scenario.N) + 1
        if scenario.sigma and task.law == "gaussian" and rank and freedom <= 4:
            return "this learner divides the noise by numbers near zero, so its risk has infinite variance"
    return None


def _hidden_trouble(scenario: Scenario, samples: Array) -> str | None:
    """Along its steepest direction, a step multiplies the error by 1 − ηλg², so rare runs carry its mean.

    That matters if there are too few runs to meet them, and their share is not lost in the standard error.
    """
    second = fourth = 0.0  # logarithms of the moments of the whole product
    for task in (task for task in scenario.tasks if task.law == "gaussian"):
        x = scenario.eta * float(task.eigenvalues.max())
        second += scenario.N * np.log(1 - 2 * x + 3 * x**2)
        fourth += scenario.N * np.log(1 - 4 * x + 18 * x**2 - 60 * x**3 + 105 * x**4)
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
