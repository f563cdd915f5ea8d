"""A sequence of tasks, and how SGD is run on them."""

import copy
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from boundcheck.studies.arguments import located
from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.numerics.task import MAX_MAGNITUDE, Task, real_array
from boundcheck.studies.sgd.numerics.training import (
    Schedule,
    Training,
    checked_options,
    real_number,
    resolve,
    whole_number,
)
from boundcheck.support.errors import InputError

Number = TypeVar("Number", int, float)

MAX_TASKS = 200
MAX_VISITS = 10_000
MAX_DIMENSION = 10**7
# Longer vectors are computed, not typed as decimals.
_MAX_TYPED = 10_000
# Numbers in all the covariances, of which a computation holds several copies.
_MAX_NUMBERS = 5 * 10**7


def _shared(key: str, kind: Callable[[float], Number]) -> "cached_property[Number]":
    def value(scenario: "Scenario") -> Number:
        if (number := scenario.common(key)) is None:
            raise InputError(f"{key} is not one number in this scenario; see scenario.training[m].{key}")
        return kind(number)

    return cached_property(value)


class Scenario:
    """SGD from `w0` with step size `eta`, for `N` steps on each task, on labels xᵀw* + N(0, `sigma`²).

    `w_star` is one vector, or one row for each task. The tasks are visited in `order`, `visits` times in
    all. A task may replace any option from `eta` to `replay` with its own, and `training[m]` is what holds
    for task m. As attributes, those options give the value that all tasks share, and raise if there is none.
    """

    eta, l2, replay = _shared("eta", float), _shared("l2", float), _shared("replay", float)
    N, batch, average_last = _shared("N", int), _shared("batch", int), _shared("average_last", int)

    def __init__(
        self,
        tasks: Iterable[Task],
        *,
        eta: Schedule | None = None,
        N: int | None = None,
        w_star: ArrayLike | None = None,
        w0: ArrayLike | None = None,
        sigma: float = 0.0,
        batch: int | None = None,
        l2: float | None = None,
        average_last: int | None = None,
        replay: float | None = None,
        order: str = "cyclic",
        visits: int | None = None,
    ) -> None:
        self.tasks = tuple(tasks)
        if not self.tasks or not all(isinstance(task, Task) for task in self.tasks):
            raise InputError("a scenario needs a list of one or more Task objects")
        check_size(self.d, len(self.tasks), diagonal=self.is_diagonal)
        given = {"eta": eta, "N": N, "batch": batch, "l2": l2, "average_last": average_last, "replay": replay}
        self.options = checked_options(**given)
        self.sigma = real_number("sigma", sigma, zero_allowed=True, most=MAX_MAGNITUDE)
        if order not in ("cyclic", "random"):
            raise InputError(f'order must be "cyclic" or "random", not {order!r}')
        self.order = order
        self._visits = None if visits is None else whole_number("visits", visits, most=MAX_VISITS)
        self._w_star = None if w_star is None else real_array("w_star", w_star, dimensions=(1, 2))
        self.w0 = np.zeros(self.d) if w0 is None else real_array("w0", w0, dimensions=(1,))
        self._check_sizes()
        self.w_star = self._targets()
        self.training = self._training()
        self._check_replay()

    def __repr__(self) -> str:
        how = f"with {', '.join(self.variants)}" if self.variants else f"N = {self.N}, eta = {self.eta:g}"
        return f"<Scenario: {len(self.tasks)} tasks, d = {self.d}, {how}>"

    @property
    def d(self) -> int:
        return self.tasks[0].d

    @property
    def visits(self) -> int:
        return self._visits or len(self.tasks)

    @property
    def visited(self) -> range:
        """The indices of the tasks that may be trained on."""
        return range(len(self.tasks) if self.order == "random" else min(self.visits, len(self.tasks)))

    @property
    def is_single_pass(self) -> bool:
        return self.order == "cyclic" and self.visits == len(self.tasks)

    @cached_property
    def variants(self) -> tuple[str, ...]:
        """How this differs from the paper's setting: one pass of plain SGD, with one eta, N and w_star."""
        first = self.training[0]
        uses = {
            "an eta for each task": any(training.eta != first.eta for training in self.training),
            "an N for each task": any(training.N != first.N for training in self.training),
            **{name: True for training in self.training for name in training.variants},
            "a w_star for each task": not self.shares_w_star,
            "random order": self.order == "random",
            "visits": self.order == "cyclic" and not self.is_single_pass,
        }
        return tuple(name for name, is_used in uses.items() if is_used)

    @property
    def has_closed_form(self) -> bool:
        """Whether each visit is a power of one step on the error's second moment alone."""
        return self.shares_w_star and all(training.variants in ([], ["batch"]) for training in self.training)

    @property
    def is_diagonal(self) -> bool:
        return all(task.basis is None for task in self.tasks)

    @property
    def shares_w_star(self) -> bool:
        return self.w_star.ndim == 1 or bool((self.w_star == self.w_star[0]).all())

    @property
    def targets(self) -> Array:
        """Each task's w*, as a row."""
        return np.broadcast_to(self.w_star, (len(self.tasks), self.d))

    @property
    def initial_error(self) -> Array:
        """w₀ − w*."""
        if not self.shares_w_star:
            raise InputError("the tasks differ in w_star, so there is no one initial error")
        return difference(self.w0, np.atleast_2d(self.w_star)[0])

    @property
    def R2(self) -> float:
        """The paper's R², the largest α·tr H."""
        return max(task.alpha * task.trace for task in self.tasks)

    def common(self, key: str) -> float | None:
        """The one number that an option is in every task and at every step, if there is one."""
        first, *others = (getattr(training, key) for training in self.training)
        return None if isinstance(first, tuple) or any(other != first for other in others) else first

    def choices(self, visit: int) -> Sequence[int]:
        """The indices of the tasks that a visit, counted from 0, is equally likely to be to."""
        return range(len(self.tasks)) if self.order == "random" else [visit % len(self.tasks)]

    def visits_to(self, index: int) -> float:
        """How often a task is visited, on average."""
        count = len(self.tasks)
        return self.visits / count if self.order == "random" else len(range(index, self.visits, count))

    def replace(self, **changes: Any) -> "Scenario":
        """The same scenario but for these arguments. Tasks keep the options that are their own."""
        given: dict[str, Any] = {"tasks": self.tasks, "w_star": self._w_star, "w0": self.w0}
        given |= {"sigma": self.sigma, "order": self.order, "visits": self._visits}
        return Scenario(**(given | self.options | changes))

    def reordered(self, order: Sequence[int]) -> "Scenario":
        """The same tasks, trained in this order of their indices."""
        tasks, w_star = [self.tasks[index] for index in order], self._w_star
        if w_star is not None and w_star.ndim == 2:
            w_star = w_star[list(order)]
        if tasks and tasks[0].options.get("replay") and not self._returns_to_first:
            tasks[0] = copy.copy(tasks[0])
            tasks[0].options = tasks[0].options | {"replay": 0.0}
        return self.replace(tasks=tasks, w_star=w_star)

    def check_variable(self, key: str) -> None:
        """Raise unless another number for the scenario's `eta` or `N` is a like-for-like change."""
        if all(key in task.options for task in self.tasks):
            raise InputError(f"every task has its own {key}, so there is no common {key} to vary")
        pairs = zip(self.tasks, self.training, strict=True)
        if key == "eta" and any(len(own.etas) > 1 and key not in task.options for task, own in pairs):
            raise InputError("eta is a schedule, so there is no one step size to vary")

    @property
    def _returns_to_first(self) -> bool:
        return self.visits > (1 if self.order == "random" else len(self.tasks))

    def _training(self) -> tuple[Training, ...]:
        if not any(task.options for task in self.tasks):
            return (resolve(self.options, self.d),) * len(self.tasks)
        training = []
        for number, task in enumerate(self.tasks, 1):
            with located(f"task {number}"):
                training.append(resolve(self.options | task.options, self.d))
        return tuple(training)

    def _targets(self) -> Array:
        if self._w_star is not None and all(task.w_star is None for task in self.tasks):
            return self._w_star
        rows: list[Array | None] = [None] * len(self.tasks)
        if self._w_star is not None:
            rows = list(np.broadcast_to(self._w_star, (len(self.tasks), self.d)))
        rows = [w if task.w_star is None else task.w_star for task, w in zip(self.tasks, rows, strict=True)]
        if any(row is None for row in rows):
            raise InputError("w_star is missing; give it for all tasks, or for each")
        return np.array(rows)

    def _check_replay(self) -> None:
        if not self.training[0].replay or self._returns_to_first:
            return
        others_replay = any(training.replay for training in self.training[1 : self.visits])
        if not others_replay and ("replay" in self.tasks[0].options or self.visits == 1):
            raise InputError("task 1: replay has no earlier task to draw from; give it to a later task")

    def _check_sizes(self) -> None:
        tasks = list(enumerate(self.tasks, 1))
        vectors = {"w_star": self._w_star, "w0": self.w0}
        vectors |= {f"the w_star of task {number}": task.w_star for number, task in tasks}
        for name, vector in (
            {f"task {number}": task.eigenvalues for number, task in tasks} | vectors
        ).items():
            if vector is not None and (size := vector.shape[-1]) != self.d:
                raise InputError(f"{name} has dimension {size:,}, but task 1 has dimension {self.d:,}")
        if self._w_star is not None and self._w_star.ndim == 2 and len(self._w_star) != len(self.tasks):
            raise InputError(f"w_star has {len(self._w_star)} rows, but there are {len(self.tasks)} tasks")


def difference(left: Array, right: Array) -> Array:
    """Where they cancel, the difference of two floats is far from that of the decimals they stand for."""
    result: Array = left - right
    if len(result) <= _MAX_TYPED:
        for i in np.flatnonzero((np.abs(result) < 1e-2 * np.abs(right)) & (result != 0)):
            result[i] = float(Decimal(str(left[i])) - Decimal(str(right[i])))
    return result


def check_size(d: int, tasks: int, *, diagonal: bool) -> None:
    if tasks > MAX_TASKS:
        raise InputError(f"{tasks:,} tasks are past the limit of {MAX_TASKS}")
    if (numbers := tasks * (d if diagonal else d * d)) > _MAX_NUMBERS:
        raise InputError(
            f"in dimension {d:,} the covariances hold {numbers:,} numbers, "
            f"past the memory limit of {_MAX_NUMBERS:,}"
        )
