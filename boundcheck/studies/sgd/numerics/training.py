"""How SGD is run on one task: the options of a scenario or a task, and what they come to together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from boundcheck.studies.arguments import located
from boundcheck.support.errors import InputError

MAX_STEPS = 10**15
MAX_SCHEDULE = 10**6
# A step size is as large as the covariances are small.
MAX_ETA = 1e300
OPTIONS = ("eta", "N", "batch", "l2", "average_last", "replay")

StepSizes = float | tuple[float, ...]
# A number, a formula in t, or one number for each step.
Schedule = float | str | Sequence[float] | np.ndarray[Any, Any]


@dataclass(frozen=True)
class Training:
    """`eta` is one step size, or a tuple of one for each of the `N` steps."""

    eta: StepSizes
    N: int
    batch: int = 1
    l2: float = 0.0
    average_last: int = 1
    replay: float = 0.0

    @property
    def etas(self) -> tuple[float, ...]:
        """The schedule, or the one step size."""
        return self.eta if isinstance(self.eta, tuple) else (self.eta,)

    def eta_at(self, step: int) -> float:
        """The size of a step, counted from 0."""
        return self.eta[step] if isinstance(self.eta, tuple) else self.eta

    def noise_scale(self, sigma: float) -> float:
        """ησ²/b, for one step size: a step adds this times ηH to the error's second moment."""
        return self.eta_at(0) * sigma**2 / self.batch

    @property
    def variants(self) -> list[str]:
        """What makes the steps differ from plain SGD."""
        uses = {
            "a schedule": isinstance(self.eta, tuple),
            "batch": self.batch > 1,
            "l2": self.l2 > 0,
            "average_last": self.average_last > 1,
            "replay": self.replay > 0,
        }
        return [name for name, is_used in uses.items() if is_used]

    def sources(self, index: int, earlier: Sequence[int]) -> dict[int, Fraction]:
        """The chance that a sample for task `index` is from each task, after so many visits to each."""
        if not self.replay or not any(earlier):
            return {index: Fraction(1)}
        replay, total = Fraction(repr(self.replay)), sum(earlier)
        chances = {task: replay * count / total for task, count in enumerate(earlier)}
        chances[index] += 1 - replay
        return {task: chance for task, chance in chances.items() if chance}


def checked_options(**given: Any) -> dict[str, Any]:
    """The options that are not None, each valid by itself."""
    return {key: _checked(key, value) for key, value in given.items() if value is not None}


def resolve(options: Mapping[str, Any], d: int) -> Training:
    """The training that checked options describe, if they fit together."""
    eta = options.get("eta")
    N = options.get("N", len(eta) if isinstance(eta, tuple) else None)
    if eta is None or N is None:
        raise InputError(f"{'eta' if eta is None else 'N'} is missing; give it for all tasks, or for each")
    if isinstance(eta, str):
        eta = _formula(eta, N, d)
    if isinstance(eta, tuple):
        if len(eta) != N:
            raise InputError(f"eta lists {len(eta):,} step sizes, but N = {N:,}; give one for each step")
        if eta[0] and all(size == eta[0] for size in eta):
            eta = eta[0]
    training = Training(**{**options, "eta": eta, "N": N})
    if training.average_last > N:
        raise InputError(f"average_last = {training.average_last:,} is more than the N = {N:,} iterates")
    return training


def whole_number(name: str, value: Any, *, most: int, least: int = 1) -> int:
    """A count, which may be written as a float such as 1e9."""
    if not (_is_number(value) and least <= value <= most and value % 1 == 0):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def real_number(name: str, value: Any, *, zero_allowed: bool, most: float) -> float:
    if not _is_number(value) or not 0 <= value <= most or not (value or zero_allowed):
        wanted = "a finite number, zero or more" if zero_allowed else "a finite positive number"
        raise InputError(f"{name} must be {wanted}, at most {most:g}, not {value!r}")
    return float(value)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _checked(key: str, value: Any) -> Any:
    if key == "eta":
        return value if isinstance(value, str) else _step_sizes(value)
    if key in ("l2", "replay"):
        return real_number(key, value, zero_allowed=True, most=1 if key == "replay" else MAX_ETA)
    return whole_number(key, value, most=MAX_STEPS)


def _step_sizes(value: Any) -> StepSizes:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return real_number("eta", value, zero_allowed=False, most=MAX_ETA)
    if not 1 <= len(value) <= MAX_SCHEDULE:
        raise InputError(f"eta must list from 1 to {MAX_SCHEDULE:,} step sizes, not {len(value):,}")
    sizes = enumerate(value, 1)
    return tuple(real_number(f"eta at t = {t}", size, zero_allowed=True, most=MAX_ETA) for t, size in sizes)


@lru_cache(maxsize=8)
def _formula(text: str, N: int, d: int) -> StepSizes:
    from boundcheck.studies.sgd.numerics.formulas import Formula

    with located("eta"):
        formula = Formula(text, {"N": N, "d": d}, "t")
        if N > MAX_SCHEDULE and not formula.is_constant:
            raise InputError(f"a schedule of N = {N:,} steps is past the limit of {MAX_SCHEDULE:,}")
        values = float(formula.values()[0]) if formula.is_constant else formula.values(N)
    return _step_sizes(values)
