"""Exact expected forgetting: the fastest method first, then slower ones until the digits are there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from boundcheck.studies.sgd.numerics import dense, diagonal, precise
from boundcheck.studies.sgd.numerics.dense import DenseModel
from boundcheck.studies.sgd.numerics.diagonal import DiagonalModel, can_step
from boundcheck.studies.sgd.numerics.eigenpairs import SMALLEST, Array
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.stability import diverging_tasks
from boundcheck.studies.sgd.numerics.unlike_units import UnlikeUnitsModel, has_unlike_units
from boundcheck.studies.sgd.numerics.variants import cost
from boundcheck.studies.sgd.numerics.variants.recursion import Recursion
from boundcheck.support.errors import InputError

TOLERANCE = 5e-10
# More than all that underflow can take from an entry of the second moment.
_UNDERFLOW = 1e-318
_MOST_DIGITS = 12

# Ways to the tables, the fastest first, each with the rough seconds that it takes.
Attempts = Iterator[tuple[float, Callable[[], Array]]]


class Model(Protocol):
    """A way to carry the error's second moment through the tasks."""

    def start(self) -> Any: ...

    def train(self, state: Any, index: int) -> Any:
        """A new state, after N steps on one task."""

    def risks(self, state: Any) -> Array:
        """A column for each task: the bias and variance of its excess risk, then the error of each."""


@dataclass(frozen=True, eq=False)
class Forgetting:
    """Expected excess risks. In each table, entry [m, k] is that of task k after m visits to tasks.

    An entry too large for a float is infinite. `diverging` maps the index of each task on which SGD
    diverges to the largest step size at which it would not.
    """

    bias_table: Array
    variance_table: Array
    bias_errors: Array
    variance_errors: Array
    diverging: dict[int, float]

    @property
    def table(self) -> Array:
        return self.bias_table + self.variance_table

    @property
    def bias(self) -> float:
        return float(self.bias_table[-1].mean())

    @property
    def variance(self) -> float:
        return float(self.variance_table[-1].mean())

    @property
    def excess(self) -> float:
        """F: the mean over all tasks, after the last."""
        return self.bias + self.variance

    @property
    def error(self) -> float:
        """An estimate, from above, of the rounding error in `excess`."""
        return float((self.bias_errors[-1] + self.variance_errors[-1]).mean())

    @property
    def digits(self) -> int:
        """How many significant digits of `excess` can be relied on."""
        return digits_kept(self.excess, self.error)


def exact_forgetting(scenario: Scenario) -> Forgetting:
    """The expected excess risk on every task, after every visit to a task."""
    attempts = _variant_attempts(scenario) if scenario.variants else _plain_attempts(scenario)
    _, first = next(attempts)
    best = first()
    for seconds, attempt in attempts:
        final = best[:, -1].sum(axis=1)
        # A lone tiny entry of the table is worth less of a wait than the bias or the variance is.
        if is_accurate(best[:2], best[2:]) or (seconds > 1 and is_accurate(final[:2], final[2:])):
            break
        tables = attempt()
        best = np.where(np.tile(tables[2:] < best[2:], (2, 1, 1)), tables, best)
    diverging = diverging_tasks(scenario)
    if scenario.has_closed_form and not diverging and not np.isfinite(best).all():
        N = max(training.N for training in scenario.training)
        raise InputError(
            f"N = {N:,} is too many steps to take one by one in dimension {scenario.d:,}, "
            "and at a step size this close to divergence there is no shorter way; lower N or eta"
        )
    best[:2][np.isinf(best[2:])] = np.inf
    return Forgetting(best[0], best[1], best[2], best[3], diverging)


def excess_of_orders(scenario: Scenario, orders: Sequence[Sequence[int]]) -> Array:
    """F for each order of the task indices. Neighbours in the list share the work on their common start."""
    if scenario.variants:
        return np.array([exact_forgetting(scenario.reordered(order)).excess for order in orders])
    model = _fast_model(scenario)
    results = np.empty(len(orders))
    underflow = _UNDERFLOW * max(task.trace for task in scenario.tasks)
    path: list[int] = []
    states = [model.start()]
    for position, order in enumerate(orders):
        while path != list(order[: len(path)]):
            del path[-1], states[-1]
        with np.errstate(all="ignore"):
            for index in order[len(path) :]:
                states.append(model.train(states[-1], index))
                path.append(index)
            bias, variance, *errors = model.risks(states[-1]).sum(axis=1) / len(scenario.tasks)
        results[position] = bias + variance
        if not sum(errors) + underflow <= TOLERANCE * results[position] + SMALLEST < np.inf:
            results[position] = exact_forgetting(scenario.reordered(order)).excess
    return results


def forgetting_grid(
    scenario: Scenario, *, etas: Sequence[float], Ns: Sequence[int], orders: Sequence[Sequence[int]]
) -> Array:
    """F at every step size, number of steps and order of the task indices, with axes in that order."""
    for order in orders:
        if sorted(order) != list(range(len(scenario.tasks))):
            raise InputError(f"{tuple(order)} is not an order of the indices 0 to {len(scenario.tasks) - 1}")
    scenario.check_variable("eta")
    scenario.check_variable("N")
    return np.array([[excess_of_orders(scenario.replace(eta=eta, N=N), orders) for N in Ns] for eta in etas])


def is_accurate(values: Array, errors: Array) -> bool:
    return bool((np.isfinite(errors) & (errors <= TOLERANCE * values + SMALLEST)).all())


def digits_kept(value: float, error: float) -> int:
    if error <= SMALLEST:
        return _MOST_DIGITS
    if not error < value < np.inf:
        return 0
    return min(_MOST_DIGITS, int(np.log10(value) - np.log10(error)))


def _fast_model(scenario: Scenario) -> Model:
    return DiagonalModel(scenario) if scenario.is_diagonal else DenseModel(scenario)


def _variant_attempts(scenario: Scenario) -> Attempts:
    cost.check_affordable(scenario)
    in_floats, in_balls = cost.seconds(scenario, in_balls=False), cost.seconds(scenario, in_balls=True)
    patience = precise.PATIENCE
    if scenario.has_closed_form:
        yield 0, lambda: _tables(_fast_model(scenario), scenario)
    else:
        patience = max(patience, min(in_floats, in_balls))
    if in_floats <= min(patience, in_balls):
        yield in_floats, lambda: _recursion_tables(scenario, in_balls=False)
    if in_balls <= patience:
        for attempt in precise.at_each_precision(lambda: _recursion_tables(scenario, in_balls=True)):
            yield in_balls, attempt


def _plain_attempts(scenario: Scenario) -> Attempts:
    yield 0, lambda: _tables(_fast_model(scenario), scenario)
    d, N, count = scenario.d, scenario.N, len(scenario.tasks)
    in_balls = precise.seconds(scenario)
    if scenario.is_diagonal and can_step(d, N) and (stepping := 2e-8 * count * N * (d + 500)) < in_balls:
        yield stepping, lambda: _tables(DiagonalModel(scenario, one_by_one=True), scenario)
    if not scenario.is_diagonal and has_unlike_units(scenario):
        yield 3e-9 * count * d**3, lambda: _tables(UnlikeUnitsModel(scenario), scenario)
    is_singular = not all(task.eigenvalues.all() for task in scenario.tasks)
    if not scenario.is_diagonal and in_balls > 1 and is_singular:
        yield 2e-9 * count * d**3, lambda: _tables(DenseModel(scenario, envelopes=True), scenario)
    if in_balls <= precise.PATIENCE:
        for attempt in precise.at_each_precision(lambda: _tables(precise.PreciseModel(scenario), scenario)):
            yield in_balls, attempt


def _recursion_tables(scenario: Scenario, *, in_balls: bool) -> Array:
    with np.errstate(all="ignore"):
        return _cleaned(Recursion(scenario, in_balls=in_balls).tables(), scenario)


def _tables(model: Model, scenario: Scenario) -> Array:
    """Bias, variance and the error of each, before and after every visit."""
    with np.errstate(all="ignore"):
        state = model.start()
        stages = [model.risks(state)]
        for visit in range(scenario.visits):
            states = [model.train(state, index) for index in scenario.choices(visit)]
            # Only the fast models are given a random order.
            mean: Callable[[Any], Any] = diagonal.mean if scenario.is_diagonal else dense.mean
            state = states[0] if len(states) == 1 else mean(states)
            stages.append(model.risks(state))
    tables = np.stack(stages, axis=1)
    if not isinstance(model, precise.PreciseModel):
        tables[2:] += [_UNDERFLOW * task.trace for task in scenario.tasks]
    return _cleaned(tables, scenario)


def _cleaned(tables: Array, scenario: Scenario) -> Array:
    tables[~np.tile(np.isfinite(tables[:2] + tables[2:]), (2, 1, 1))] = np.inf
    # An overflow turns even a part that is zero throughout into NaN.
    tables[0::2] = tables[0::2] if (scenario.w0 != scenario.w_star).any() else 0
    tables[1::2] = tables[1::2] if scenario.sigma else 0
    return np.maximum(tables, 0)
