"""Batches of float64, with NaN wherever a value is undefined or has overflowed. Floats only suggest."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any

import numpy as np

from boundcheck.evaluate.floats import matrices as float_matrices
from boundcheck.evaluate.floats.arrays import Batched
from boundcheck.evaluate.floats.evaluators import BATCHED, natural
from boundcheck.evaluate.numbers import Value
from boundcheck.operations.functions import REAL_FUNCTIONS, SMOOTH_FUNCTIONS, RealFunction, SmoothFunction
from boundcheck.support.meter import Meter
from boundcheck.support.signals import Ragged, Undefined
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_ROUNDED = {
    *("add", "sub", "mul", "div", "pow", "sum", "prod", "sqrt", "P", "E", "tr", "inner", "norm", "apply"),
    *SMOOTH_FUNCTIONS,
    *float_matrices.FUNCTIONS,
}


def _finite(function: Callable[..., Value]) -> Callable[..., Value]:
    def guarded(*operands: Value) -> Value:
        value = function(*operands)
        return value + 0 * value  # turns infinities into NaN

    return guarded


def _of_record(function: RealFunction) -> Callable[..., Value]:
    may_overflow = isinstance(function, SmoothFunction) and not function.image.is_bounded
    return _finite(function.floats) if may_overflow else function.floats


def _power(base: Value, exponent: Value) -> Value:
    return np.power(base, exponent) + 0 * base + 0 * exponent  # NumPy has NaN^0 = 1^NaN = 1


def _rising(start: Value, length: Value) -> Value:
    from scipy.special import poch

    return poch(start, length)


def _factorial(n: Value) -> Value:
    from scipy.special import gamma

    return gamma(natural(n) + 1)


def _binomial(n: Value, k: Value) -> Value:
    from scipy.special import binom

    count = np.where((k < 0) | (k > n), 0 * n, np.round(binom(n, k)))
    return count + 0 * natural(n) + 0 * natural(abs(k))


class Floats(Batched):
    evaluators = BATCHED
    matrix_functions = float_matrices.FUNCTIONS
    functions = {  # noqa: RUF012
        **{name: _of_record(function) for name, function in REAL_FUNCTIONS.items()},
        "pi": lambda: np.float64(math.pi),
        "e": lambda: np.float64(math.e),
        "min": np.minimum,
        "max": np.maximum,
        "mod": np.mod,
        "div": _finite(np.divide),
        "pow": _finite(_power),
        "factorial": _finite(_factorial),
        "binomial": _finite(_binomial),
        "rising": _finite(_rising),
    }

    def active(self) -> AbstractContextManager[Any]:
        return np.errstate(all="ignore")

    def number(self, value: Fraction | int) -> Value:
        try:
            return np.float64(float(value))
        except OverflowError:
            return np.float64(np.nan)

    def integer(self, value: Value) -> int:
        first = value.flat[0] if isinstance(value, np.ndarray) else value
        if np.ndim(value) and (value != first).any():
            raise Ragged("a size that varies")
        if not float(first).is_integer():
            raise Undefined(f"{first} where a whole number is needed")
        return int(first)

    def rounded(self, term: Term, value: Value) -> Value:
        self.meter.charge(8 + getattr(value, "size", 0) / 200)
        return value

    def spectral_power(self, matrix: Value, exponent: Value, symmetric: bool) -> Value:
        return float_matrices.spectral(matrix, lambda x: np.power(x, np.asarray(exponent)[..., None]))


class NoisyFloats(Floats):
    """Floats that round a few hundred times worse. How far a result moves bounds its rounding error."""

    NOISE = 1.5e-14
    heeds_cutoffs = False  # they certify nothing, and their noise would trip every cutoff

    def __init__(self, rng: np.random.Generator, meter: Meter | None = None) -> None:
        super().__init__(meter)
        self._rng = rng

    def rounded(self, term: Term, value: Value) -> Value:
        if term.op in _ROUNDED and term.sort != INTEGER:
            # Sizes may be written with division, and must stay whole.
            exact, shaken = np.ndim(value) == 0 and float(value).is_integer(), self.shaken(value)
            value = value if exact else shaken
        return super().rounded(term, value)

    def shaken(self, value: Value) -> Value:
        draw = self._rng.uniform(-1, 1, np.shape(value))
        return value * (1 + self.NOISE * (draw + np.sign(draw)))
