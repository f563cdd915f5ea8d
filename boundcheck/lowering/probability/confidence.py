"""Enclosures of P and E from a sample, which miss the true value with a stated chance at most."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from flint import arb

from boundcheck.lowering.draws import Draws, NeedsSampling, NoTailBound
from boundcheck.lowering.floats import Floats, NoisyFloats
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.logic import TIE
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.probability.monte_carlo import sample_frames
from boundcheck.lowering.probability.outcomes import outcome_values
from boundcheck.lowering.probability.ranges import limits
from boundcheck.lowering.signals import Meter, Undefined, Unsupported, require_room
from boundcheck.symbolic.laws.randomness import fixed_parts
from boundcheck.symbolic.sorts import INTEGER, TRUTH, Matrix, Scalar
from boundcheck.symbolic.term import Term

_DOUBT = 1e-9  # floats are not trusted to tell apart what is relatively closer than this
_LARGEST_WHOLE = 1e12  # past this, integers that differ may count as tied
_SMALLEST_RANGE = 1e-100  # far below this, a variance underflows, and then the limits themselves
_STANDARD_ERRORS = 8
_FLAT_IN_PLACES = ("if", "min", "max", "minimum", "maximum", "floor", "ceil")


class _WaryFloats(NoisyFloats):
    """Noisy floats that give NaN wherever rounding could tip a comparison or a step function."""

    def __init__(self, seed: int, meter: Meter) -> None:
        super().__init__(np.random.default_rng(seed % 2**64), meter)
        self.functions = {
            **self.functions,
            "floor": partial(_away_from_steps, np.floor),
            "ceil": partial(_away_from_steps, np.ceil),
            "mod": _wary_remainder,
        }

    def settle(self, term: Term, value: Value) -> Value:
        if term.op in ("le", "lt", "eq", "ne"):
            unclear = np.abs(value) < _DOUBT
            if any(side.sort != INTEGER for side in term.args):
                unclear |= np.abs(value) == TIE
            value = np.where(unclear, np.nan, value)
        elif term.sort == INTEGER:
            value = np.where(np.abs(value) < _LARGEST_WHOLE, value, np.nan)[()]
        return super().settle(term, value)


def _wary_remainder(a: Value, b: Value) -> Value:
    are_whole = (a == np.floor(a)) & (b == np.floor(b)) & (abs(a) < _LARGEST_WHOLE)
    return np.mod(a, b) + np.where(are_whole, 0, 0 * _away_from_steps(np.floor, a / b))


def _away_from_steps(step: Callable[[Value], Value], value: Value) -> Value:
    return np.where(abs(value - np.round(value)) <= _DOUBT * abs(value), np.nan, step(value))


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
    values = _sample(average, frame, draws)
    if average.op == "P":
        ends = _clopper_pearson(values, error)
    elif is_bounded and not draws.trust_standard_errors:
        ends = _empirical_bernstein(values, low, high, error)
    else:
        ends = _standard_errors(values, any(part.op in _FLAT_IN_PLACES for part in average.walk()))
    return np.frompyfunc(lambda a, b: arb(float(a)).union(arb(float(b))), 2, 1)(*ends)


def _sample(average: Term, frame: Frame, draws: Draws) -> Value:
    """The value at each draw, or NaN where floats cannot be relied on for it."""
    require_room(draws.count, *frame.shape(average.sort))
    fixed, meter = _fixed_values(average, frame), frame.numbers.meter
    runs = []
    for numbers in (Floats(meter), _WaryFloats(draws.seed, meter)):
        numbers.draws = None  # an estimate inside an estimate would have an error that nothing counts
        try:
            with numbers.active():
                samples = sample_frames(average, Frame(numbers, fixed), draws)
                runs.append(np.concatenate([outcome_values(average, sample) for sample in samples]))
        except NeedsSampling:
            raise NoTailBound("one sampled value inside another") from None
    plain, wary = runs
    if not np.isfinite(plain).all():
        raise Unsupported("a draw at which floats find no value")
    return np.where(abs(plain - wary) <= _DOUBT * (abs(plain) + abs(plain).mean()), plain, np.nan)


def _fixed_values(average: Term, frame: Frame) -> dict[Term, Value]:
    """What is not random is computed in balls, and rounded only once."""
    fixed: dict[Term, Value] = {}
    for part in (*average.free, *fixed_parts(average.args[0])):
        if part.op == "family":
            raise NoTailBound("a sampled value inside a recurrence")
        if part in average.free or isinstance(part.sort, Scalar | Matrix):
            try:
                fixed[part] = _rounded(frame(part))
            except Undefined:
                fixed[part] = np.full(frame.shape(part.sort), np.nan)[()]
        elif part.sort == TRUTH and (truth := frame(part)) is not None:
            fixed[part] = np.float64(1 if truth else -1)
    return fixed


def _rounded(value: Value) -> Value:
    balls = [arb(entry) for entry in np.ravel(value)]
    centres = np.array([float(ball) for ball in balls])
    if not all(float(ball.rad()) <= 1e-15 * abs(centres).max() + 1e-30 for ball in balls):
        raise NoTailBound("a value inside P or E that is itself known only roughly")
    return centres.reshape(np.shape(value))[()]


def _clopper_pearson(values: Value, error: float) -> tuple[float, float]:
    from scipy.special import betainccinv, betaincinv

    count, sure, possible = len(values), int((values == 1).sum()), int((values != 0).sum())
    low = betaincinv(sure, count - sure + 1, error) if sure else 0.0
    high = betainccinv(possible + 1, count - possible, error) if possible < count else 1.0
    return float(low) * (1 - _DOUBT), min(1.0, float(high) * (1 + _DOUBT))


def _empirical_bernstein(values: Value, low: float, high: float, error: float) -> tuple[Value, Value]:
    """Maurer and Pontil (2009), Theorem 4, with a doubtful draw at whichever limit is worse."""
    count = len(values)
    if error <= 0 or count < 2:
        return np.full(values.shape[1:], low), np.full(values.shape[1:], high)
    level = math.log(2 / error)
    slack = 7 * (high - low) * level / (3 * (count - 1)) + _DOUBT * max(-low, high)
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
    mean, rounding = values.mean(axis=0), _DOUBT * abs(values).mean()
    squares = (values - mean) ** 2
    spread = squares.sum(axis=0)
    varies = spread > len(values) * rounding**2
    share = np.where(varies, squares.max(axis=0) / np.where(varies, spread, 1), 0)
    if share.max(initial=0) > 0.1 or not np.isfinite(spread).all() or (may_be_flat and not varies.all()):
        raise NoTailBound("an expectation whose tails are too heavy for a sample to judge")
    radius = _STANDARD_ERRORS * (1 + 50 * share) * np.sqrt(spread) / len(values) + rounding
    radius = radius + doubtful.mean() * abs(values - mean).max(axis=0)
    return mean - radius, mean + radius
