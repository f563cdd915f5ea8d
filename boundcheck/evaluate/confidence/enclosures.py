"""Enclosures of P and E from a sample, which miss the true value with a stated chance at most.

Why one evaluation errs with chance `draws.error` at most:

- Every sample is a look. The k-th look may miss with chance error/(k(k + 1)), and these add up to `error`.
  A look divides its share among both ends of every entry, and among the levels at which it truncates.
- Ranges, moments and levels come from the form of the body and not from the sample, and truncation is paid
  for with a bound that is certain.
- A mean inside another takes its look first. Its ball is then a constant to the outer looks, which have
  draws of their own, and what they enclose holds for every value in that ball.
- A draw in doubt counts as whatever is worst, so it does not matter which draws are in doubt.
"""

import math
from dataclasses import replace

import numpy as np
from flint import arb

from boundcheck.evaluate.confidence.checked_sample import checked_sample
from boundcheck.evaluate.confidence.nested import centred
from boundcheck.evaluate.confidence.perturbed import DOUBT
from boundcheck.evaluate.confidence.truncation import Truncation, truncations
from boundcheck.evaluate.confidence.unrolling import with_means_apart
from boundcheck.evaluate.draws import Draws, NoTailBound
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.means import conditions_of_laws
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.divergence import require_value
from boundcheck.evaluate.probability.intervals import FloatInterval, of_balls
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.rigorous.means import require
from boundcheck.moments.exact import exact_form
from boundcheck.support.meter import Meter
from boundcheck.terms import means
from boundcheck.terms.term import MEANS, Term, is_random, randoms

_STANDARD_ERRORS = 8
_FLAT_IN_PLACES = ("if", "min", "max", "minimum", "maximum", "floor", "ceil")


class SampledBalls(Balls):
    """Balls in which a P or an E with no exact law is enclosed from a sample."""

    def __init__(
        self, draws: Draws, precision: int = 128, *, exact_bits: int | None = None, meter: Meter | None = None
    ) -> None:
        super().__init__(precision, exact_bits=exact_bits, meter=meter)
        self.draws = draws

    def without_exact_law(self, mean: Term, frame: Frame) -> Value:
        require_value(mean, frame)
        self.draws.used = True
        return enclosure(mean, frame, self.draws)


def enclosure(average: Term, frame: Frame, draws: Draws) -> Value:
    """A ball, or a matrix of them, for a P or an E in a frame of balls."""
    body = average.args[0]
    if body.op in MEANS and is_random(body) and exact_form(means.frozen(body, randoms(body))[0]) is None:
        require(conditions_of_laws(body), frame)
        return enclosure(means.average(body.op, body.args[0]), frame, draws)  # the tower rule
    if (nested := centred(with_means_apart(body, frame, average.free), frame)) is None:
        ends = _look(average, frame, draws, draws.seed)
    else:

        def look(part: Term) -> FloatInterval:
            # No other look has this seed, since each has a number of its own.
            seed = draws.seed + (draws.looks + 1) * 2**32
            return _look(means.average(average.op, part), nested.frame, draws, seed)

        if average.op == "P":
            low = look(nested.surely(nested.body)).low
            ends = FloatInterval(low, look(nested.possibly(nested.body)).high)
        else:
            ends = look(nested.body)
            radius = look(nested.radius(nested.body)).high
            ends += FloatInterval(-radius, radius)
    return np.frompyfunc(lambda a, b: arb(float(a)).union(arb(float(b))), 2, 1)(ends.low, ends.high)


def _look(average: Term, frame: Frame, draws: Draws, seed: int) -> FloatInterval:
    if not average.bound:
        return of_balls(frame(average))
    draws.looks += 1
    error = draws.error / (draws.looks * (draws.looks + 1) * 2 * max(1, math.prod(frame.shape(average.sort))))
    sampling = replace(draws, seed=seed)
    if average.op == "P":
        return FloatInterval(*_clopper_pearson(checked_sample(average, frame, sampling), error))
    if draws.trust_standard_errors:
        may_be_flat = any(part.op in _FLAT_IN_PLACES for part in average.walk())
        return FloatInterval(*_standard_errors(checked_sample(average, frame, sampling), may_be_flat))
    limits, levels = truncations(average, frame, draws.count, error)
    values = checked_sample(average, frame, sampling)
    for level in levels:
        frame.numbers.meter.charge(values.size / 50)
        limits &= _empirical_bernstein(values, level, error / len(levels))
    return limits


def _clopper_pearson(values: Value, error: float) -> tuple[float, float]:
    from scipy.special import betainccinv, betaincinv

    count, sure, possible = len(values), int((values == 1).sum()), int((values != 0).sum())
    low = betaincinv(sure, count - sure + 1, error) if sure else 0.0
    high = betainccinv(possible + 1, count - possible, error) if possible < count else 1.0
    return float(low) * (1 - DOUBT), min(1.0, float(high) * (1 + DOUBT))


def _empirical_bernstein(values: Value, truncation: Truncation, error: float) -> FloatInterval:
    """Maurer and Pontil (2009), Theorem 4, for the truncated value, plus what truncation may have removed."""
    low, high, count = truncation.low, truncation.high, len(values)
    if error <= 0 or count < 2:
        return FloatInterval(np.full(values.shape[1:], -np.inf), np.full(values.shape[1:], np.inf))
    level = math.log(2 / error)
    slack = 7 * (high - low) * level / (3 * (count - 1)) + DOUBT * max(-low, high)
    # The true values of the draws in doubt could add this much to the standard deviation.
    hidden = (high - low) * np.sqrt(np.isnan(values).sum(axis=0) / (count - 1))
    ends = []
    for sign, worst, removed in ((-1, low, truncation.below), (1, high, truncation.above)):
        filled = np.clip(np.nan_to_num(values, nan=worst), low, high)
        radius = (filled.std(axis=0, ddof=1) + hidden) * math.sqrt(2 * level / count) + slack
        ends.append(filled.mean(axis=0) + sign * (radius + removed))
    return FloatInterval(*ends)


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
