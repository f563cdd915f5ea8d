"""Measured numbers with their sampling errors."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Array = NDArray[np.float64]

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error and confidence interval. All are NaN if training diverged."""

    value: float
    stderr: float
    low: float
    high: float

    @classmethod
    def student(cls, value: float, stderr: float, *, runs: int) -> "Estimate":
        if not math.isfinite(value + stderr):
            return cls(math.nan, math.nan, math.nan, math.nan)
        margin = stderr * float(stdtrit(runs - 1, (1 + CONFIDENCE) / 2)) if stderr else 0.0
        return cls(value, stderr, value - margin, value + margin)

    def exp(self) -> "Estimate":
        value, low, high = np.exp([self.value, self.low, self.high]).tolist()
        return Estimate(value, value * self.stderr, low, high)


def standard_error(runs: Array) -> Array:
    """Of the mean over the first axis. A single entry there is an exact value, and has none."""
    if len(runs) == 1:
        return np.zeros(runs.shape[1:])
    return np.asarray(runs.std(axis=0, ddof=1) / math.sqrt(len(runs)))


def mean(runs: Array) -> Estimate:
    return Estimate.student(float(runs.mean()), float(standard_error(runs)), runs=len(runs))


def difference(first: Array, second: Array) -> Estimate:
    """Of the means of two independent samples, with the smaller one's degrees of freedom to be safe."""
    stderr = math.hypot(standard_error(first), standard_error(second))
    return Estimate.student(float(first.mean() - second.mean()), stderr, runs=min(len(first), len(second)))


def ratio(first: Array, second: Array) -> Estimate:
    """Of the means of two independent positive samples."""
    relative = difference(first / first.mean(), second / second.mean())
    runs = min(len(first), len(second))
    return Estimate.student(math.log(first.mean() / second.mean()), relative.stderr, runs=runs).exp()


def jackknife(statistic: Callable[[Array], float], runs: Array) -> Estimate:
    """A smooth function of the means over the first axis. Noise shared within a run cancels."""
    count, total = len(runs), runs.sum(axis=0)
    if count == 1:
        return Estimate.student(statistic(total), 0.0, runs=1)
    without_one = np.array([statistic((total - run) / (count - 1)) for run in runs])
    stderr = math.sqrt((count - 1) * without_one.var())
    # Noise in the means inflates a spread between them. This removes such bias to first order.
    unbiased = count * statistic(total / count) - (count - 1) * float(without_one.mean())
    return Estimate.student(unbiased, stderr, runs=count)
