"""A sequence of tasks, and how SGD is run on them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundcheck.errors import InputError
from boundcheck.models.sgd.task import MAX_MAGNITUDE, Array, Task, real_array

MAX_STEPS = 10**15
MAX_TASKS = 200
MAX_DIMENSION = 10**7
# A step size is as large as the covariances are small.
MAX_ETA = 1e300
# Longer vectors are computed, not typed as decimals.
_MAX_TYPED = 10_000
# Numbers in all the covariances, of which a computation holds several copies.
_MAX_NUMBERS = 5 * 10**7


class Scenario:
    """SGD from `w0` with step size `eta`, for `N` steps on each task, on labels xᵀw* + N(0, `sigma`²).

    `w_star` is one vector or, for the simulator alone, one row for each task.
    """

    def __init__(
        self,
        tasks: Iterable[Task],
        *,
        eta: float,
        N: int,
        w_star: ArrayLike,
        w0: ArrayLike | None = None,
        sigma: float = 0.0,
    ) -> None:
        self.tasks = tuple(tasks)
        if not self.tasks or not all(isinstance(task, Task) for task in self.tasks):
            raise InputError("a scenario needs a list of one or more Task objects")
        check_size(self.d, len(self.tasks), diagonal=self.is_diagonal)
        self.eta = _number("eta", eta, zero_allowed=False, most=MAX_ETA)
        self.sigma = _number("sigma", sigma, zero_allowed=True, most=MAX_MAGNITUDE)
        self.N = whole_number("N", N, most=MAX_STEPS)
        self.w_star = real_array("w_star", w_star, dimensions=(1, 2))
        self.w0 = np.zeros(self.d) if w0 is None else real_array("w0", w0, dimensions=(1,))
        self._check_sizes()

    def __repr__(self) -> str:
        return f"<Scenario: {len(self.tasks)} tasks, d = {self.d}, N = {self.N}, eta = {self.eta:g}>"

    @property
    def d(self) -> int:
        return self.tasks[0].d

    @property
    def is_diagonal(self) -> bool:
        return all(task.basis is None for task in self.tasks)

    @property
    def shares_w_star(self) -> bool:
        return self.w_star.ndim == 1 or bool((self.w_star == self.w_star[0]).all())

    @property
    def initial_error(self) -> Array:
        """w₀ − w*."""
        if not self.shares_w_star:
            raise InputError("exact forgetting needs one w_star for all tasks; these can only be simulated")
        w_star = np.atleast_2d(self.w_star)[0]
        error: Array = self.w0 - w_star
        if self.d <= _MAX_TYPED:
            # Where they cancel, the difference of two floats is far from that of the decimals they stand for.
            for i in np.flatnonzero((np.abs(error) < 1e-2 * np.abs(w_star)) & (error != 0)):
                error[i] = float(Decimal(str(self.w0[i])) - Decimal(str(w_star[i])))
        return error

    @property
    def R2(self) -> float:
        """The paper's R², the largest α·tr H."""
        return max(task.alpha * task.trace for task in self.tasks)

    def replace(self, **changes: Any) -> "Scenario":
        """The same scenario but for these arguments."""
        return Scenario(**(vars(self) | changes))

    def reordered(self, order: Sequence[int]) -> "Scenario":
        """The same tasks, trained in this order of their indices."""
        w_star = self.w_star if self.w_star.ndim == 1 else self.w_star[list(order)]
        return self.replace(tasks=[self.tasks[index] for index in order], w_star=w_star)

    def _check_sizes(self) -> None:
        sizes = {f"task {number}": task.d for number, task in enumerate(self.tasks, 1)}
        for name, size in (sizes | {"w_star": self.w_star.shape[-1], "w0": len(self.w0)}).items():
            if size != self.d:
                raise InputError(f"{name} has dimension {size:,}, but task 1 has dimension {self.d:,}")
        if self.w_star.ndim == 2 and len(self.w_star) != len(self.tasks):
            raise InputError(f"w_star has {len(self.w_star)} rows, but there are {len(self.tasks)} tasks")


def check_size(d: int, tasks: int, *, diagonal: bool) -> None:
    if tasks > MAX_TASKS:
        raise InputError(f"{tasks:,} tasks are past the limit of {MAX_TASKS}")
    if (numbers := tasks * (d if diagonal else d * d)) > _MAX_NUMBERS:
        raise InputError(
            f"in dimension {d:,} the covariances hold {numbers:,} numbers, "
            f"past the memory limit of {_MAX_NUMBERS:,}"
        )


def whole_number(name: str, value: Any, *, most: int, least: int = 1) -> int:
    """A count, which may be written as a float such as 1e9."""
    if not (_is_number(value) and least <= value <= most and value % 1 == 0):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _number(name: str, value: Any, *, zero_allowed: bool, most: float) -> float:
    if not _is_number(value) or not 0 <= value <= most or not (value or zero_allowed):
        wanted = "a finite number, zero or more" if zero_allowed else "a finite positive number"
        raise InputError(f"{name} must be {wanted}, at most {most:g}, not {value!r}")
    return float(value)
