"""One draw at a time in rationals and balls, which decide what floats leave in doubt."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.evaluate.probability.samplers import is_drawn_exactly
from boundcheck.evaluate.rigorous.means import outcome_value
from boundcheck.operations.laws import record_of
from boundcheck.support.signals import Indeterminate
from boundcheck.terms.term import Term

_EXACT_BITS = 20_000  # enough for a high power of a matrix of floats
_ROUNDING = 1e-13
_SHARP = 1e-10  # the relative radius of a ball that may stand for its centre
_STEADY = 1e-7


def exactly(numbers: Numbers, floats: Value) -> Value:
    numbers.meter.charge(5 * np.size(floats))
    return numbers.convert(np.frompyfunc(Fraction, 1, 1)(floats))


def roughly(numbers: Numbers, floats: Value) -> Value:
    """Balls around floats that were rounded from the values meant. Whole numbers were not."""

    def widened(entry: Value) -> Value:
        return entry if entry.denominator == 1 else entry * arb(1, _ROUNDING)

    return np.frompyfunc(widened, 1, 1)(exactly(numbers, floats))


def at_draw(frame: Frame, outcome: Mapping[Term, Value]) -> Frame:
    """A point of the sphere, say, is not exactly the floats that were drawn, but lies very near them."""
    values = {}
    for symbol, floats in outcome.items():
        values[symbol] = exactly(frame.numbers, floats)
        if not is_drawn_exactly(symbol.args[0]):
            values[symbol] = values[symbol] + arb(0, _ROUNDING * float(np.abs(floats).max(initial=0)))
    numbers = DivergenceAwareBalls(exact_bits=_EXACT_BITS, meter=frame.numbers.meter)
    return Frame(numbers, values, parent=frame)


def recomputed(average: Term, frame: Frame, outcome: Mapping[Term, Value]) -> Value:
    """From a frame of balls: what is averaged at this draw, in floats, or NaN if balls cannot tell either.

    Floats lie on a grid, where 2^60 u is always even, so a value counts only if it is the same just off it.
    """
    drawn = at_draw(frame, outcome)
    value = _in_floats(average, drawn)
    continuous = [s for s in outcome if record_of(s.args[0]).has_density and is_drawn_exactly(s.args[0])]
    if not continuous or np.isnan(value).any():
        return value
    nudged = drawn.bind({symbol: drawn(symbol) * _nudges(outcome[symbol]) for symbol in continuous})
    is_steady = np.all(abs(_in_floats(average, nudged) - value) <= _STEADY * np.max(abs(value), initial=0))
    return value if is_steady else np.nan


def _nudges(floats: Value) -> Value:
    """Rationals within 1e-10 of 1, which the draw decides, so that a replay finds the same."""
    rng = np.random.default_rng(np.frombuffer(np.asarray(floats).tobytes(), dtype=np.uint32))
    steps = rng.integers(-(10**9), 10**9, np.shape(floats))
    return np.frompyfunc(lambda step: 1 + fmpq(int(step), 3**40), 1, 1)(steps)


def _in_floats(average: Term, frame: Frame) -> Value:
    frame.numbers.meter.charge(40)
    try:
        value = outcome_value(average, frame)
    except Indeterminate:
        return np.nan
    balls = [arb(entry) for entry in np.ravel(value)]
    centres = np.array([float(ball) for ball in balls])
    limit = _SHARP * abs(centres).max(initial=0)
    if not (np.isfinite(limit) and all(float(ball.rad()) <= limit for ball in balls)):
        return np.nan
    return centres.reshape(np.shape(value))
