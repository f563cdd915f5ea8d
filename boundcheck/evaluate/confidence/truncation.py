"""Where to cut off a value whose range is wide or unbounded, and what that can take from its mean."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from boundcheck.evaluate.confidence.unrolling import unrolled
from boundcheck.evaluate.draws import NoTailBound
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.intervals import FloatInterval
from boundcheck.evaluate.probability.moments import log_moments
from boundcheck.evaluate.probability.ranges import RandomRanges
from boundcheck.support.signals import TooLarge
from boundcheck.terms.term import Term

_ORDERS = np.array([1.1, 1.25, 1.5, 1.9, 2.5, 3, 4, 6, 8, 12, 16])
_SCALES = 1e-100, 1e100  # far outside these, a variance underflows or overflows
_LOWER_LEVELS = 4.0 ** -np.arange(6)  # a moment's bound may be far too large
_MOST_WORK = 200_000
_WORTH_CUTTING = 30  # a range this many times wider than the best level


@dataclass(frozen=True)
class Truncation:
    """The mean is within `below` and `above` of the mean of the value clipped to [low, high]."""

    low: float
    high: float
    below: float = 0.0
    above: float = 0.0


def truncations(mean: Term, frame: Frame, count: int, error: float) -> tuple[FloatInterval, list[Truncation]]:
    """For an E in a frame of balls: the range of its body, and the truncations to try on `count` draws."""
    body, ranges = mean.args[0], RandomRanges(frame, mean.free)
    with np.errstate(all="ignore"):
        limits, written = ranges.by_balls(body), unrolled(body, frame, mean.free)
        with suppress(TooLarge), frame.numbers.meter.at_most(_MOST_WORK):
            limits &= ranges(written)
        moments = np.fmin(log_moments(written, ranges, _ORDERS), _ORDERS * abs(limits).log().high)
        low, high, widest = float(limits.low), float(limits.high), float(abs(limits).high)
        if widest == 0:  # the range alone encloses it
            return limits, []
        level = _best_level(moments, 7 * math.log(2 / max(error, 1e-300)) / (3 * count))
        if not _SCALES[0] < min(level, widest) < _SCALES[1]:
            raise NoTailBound("an expectation with no exact law and no known range or moment")
        if widest <= _WORTH_CUTTING * level:
            return limits, [Truncation(low, high)]
        levels = max(level, 2 * float(abs(limits).low)) * _LOWER_LEVELS
        return limits, [_at(each, low, high, moments) for each in levels if each > abs(limits).low]


def _at(level: float, low: float, high: float, moments: Value) -> Truncation:
    removed = float(_excess(moments, level).min())
    below, above = removed if low < -level else 0.0, removed if high > level else 0.0
    return Truncation(max(low, -level), min(high, level), below, above)


def _excess(moments: Value, level: Value) -> Value:
    """Bounds on E max(|x| - c, 0), since t - c <= t^p (p - 1)^(p - 1) / (p^p c^(p - 1)) for every t >= 0."""
    p = _ORDERS
    return np.exp(moments + (p - 1) * np.log((p - 1) / level) - p * np.log(p) + 1e-9) + 1e-300


def _best_level(moments: Value, price: float) -> float:
    """The level c that makes the excess plus price × c least, where price × c is what a range costs."""
    levels = np.exp(moments / _ORDERS) * (1 - 1 / _ORDERS) * price ** (-1 / _ORDERS)
    return float(levels[np.nan_to_num(_excess(moments, levels) + price * levels, nan=np.inf).argmin()])
