"""Enclosures of P and E from a sample, which miss the true value with a stated chance at most."""

import math

import numpy as np
from flint import arb

from boundcheck.lowering.draws import Draws, NoTailBound
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.probability.checked_sample import checked_sample
from boundcheck.lowering.probability.ranges import limits
from boundcheck.lowering.probability.wary import DOUBT
from boundcheck.symbolic.term import Term

_SMALLEST_RANGE = 1e-100  # far below this, a variance underflows, and then the limits themselves
_STANDARD_ERRORS = 8
_FLAT_IN_PLACES = ("if", "min", "max", "minimum", "maximum", "floor", "ceil")


def enclosure(average: Term, frame: Frame, draws: Draws) -> Value:
    """A ball, or a matrix of them, for a P or an E in a frame of balls."""
    draws.looks += 1
    shape = frame.shape(average.sort)
    # The shares 1/(k(k + 1)) of the k-th look add up to 1. Each entry has two sides.
    error = draws.error / (draws.looks * (draws.looks + 1) * 2 * max(1, math.prod(shape)))
    low, high = (0.0, 1.0) if average.op == "P" else limits(average.args[0], frame)
    is_bounded = math.isfinite(high - low) and max(-low, high) > _SMALLEST_RANGE
    if not (is_bounded or draws.trust_standard_errors):
        raise NoTailBound("an expectation with no exact law and no known range")
    values = checked_sample(average, frame, draws)
    if average.op == "P":
        ends = _clopper_pearson(values, error)
    elif is_bounded and not draws.trust_standard_errors:
        ends = _empirical_bernstein(values, low, high, error)
    else:
        ends = _standard_errors(values, any(part.op in _FLAT_IN_PLACES for part in average.walk()))
    return np.frompyfunc(lambda a, b: arb(float(a)).union(arb(float(b))), 2, 1)(*ends)


def _clopper_pearson(values: Value, error: float) -> tuple[float, float]:
    from scipy.special import betainccinv, betaincinv

    count, sure, possible = len(values), int((values == 1).sum()), int((values != 0).sum())
    low = betaincinv(sure, count - sure + 1, error) if sure else 0.0
    high = betainccinv(possible + 1, count - possible, error) if possible < count else 1.0
    return float(low) * (1 - DOUBT), min(1.0, float(high) * (1 + DOUBT))


def _empirical_bernstein(values: Value, low: float, high: float, error: float) -> tuple[Value, Value]:
    """Maurer and Pontil (2009), Theorem 4, with a doubtful draw at whichever limit is worse."""
    count = len(values)
    if error <= 0 or count < 2:
        return np.full(values.shape[1:], low), np.full(values.shape[1:], high)
    level = math.log(2 / error)
    slack = 7 * (high - low) * level / (3 * (count - 1)) + DOUBT * max(-low, high)
    ends = []
    for sign, worst in ((-1, low), (1, high)):
        filled = np.clip(np.nan_to_num(values, nan=worst), low, high)
        radius = np.sqrt(2 * filled.var(axis=0, ddof=1) * level / count) + slack
        ends.append(np.clip(filled.mean(axis=0) + sign * radius, low, high))
    return ends[0], ends[1]


def _standard_errors(values: Value, may_be_flat: bool) -> tuple[Value, Value]:
    """A range that proves nothing. It is refused where a few draws carry the variance, or none show it."""
    doubtful = np.isnan(values).any(axis=tuple(range(1, values.ndim)))
    values = values[~doubtful]
    if doubtful.mean() > 0.01 or len(values) < 2:
        raise NoTailBound("an expectation that floats cannot sample reliably")
    mean, rounding = values.mean(axis=0), DOUBT * abs(values).mean()
    squares = (values - mean) ** 2
    spread = squares.sum(axis=0)
    varies = spread > len(values) * rounding**2
    share = np.where(varies, squares.max(axis=0) / np.where(varies, spread, 1), 0)
    if share.max(initial=0) > 0.1 or not np.isfinite(spread).all() or (may_be_flat and not varies.all()):
        raise NoTailBound("an expectation whose tails are too heavy for a sample to judge")
    radius = _STANDARD_ERRORS * (1 + 50 * share) * np.sqrt(spread) / len(values) + rounding
    radius = radius + doubtful.mean() * abs(values - mean).max(axis=0)
    return mean - radius, mean + radius
