"""mpmath at high precision: a second opinion that shares no arithmetic with FLINT. It proves nothing."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb
from mpmath import mp
from mpmath.libmp import NoConvergence

from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.evaluators import POINTWISE
from boundcheck.evaluate.rigorous.pointwise import Pointwise
from boundcheck.evaluate.rigorous.rationals import bracket
from boundcheck.operations.functions import SmoothFunction
from boundcheck.support.meter import Meter
from boundcheck.support.precision import working_precision
from boundcheck.support.signals import TooLarge, Undefined, Unsupported
from boundcheck.terms.term import Term

_SINGULAR = (ZeroDivisionError, TypeError)  # mpmath raises the second on a column without a pivot
_LARGEST_SHAPE = 200_000


def _array(matrix: Any) -> Value:
    return np.array(matrix.tolist(), dtype=object)


def _matrix(array: Value) -> Any:
    if not array.size:
        raise Unsupported("an empty matrix")
    return mp.matrix(array.tolist())


def _determinant(array: Value) -> Value:
    try:
        return mp.mpf(mp.det(_matrix(array)))
    except _SINGULAR:
        return mp.zero


def _beta_tails(x: Value, a: Value, b: Value) -> tuple[Value, Value]:
    if max(a, b) > _LARGEST_SHAPE:
        raise NoConvergence
    return mp.betainc(a, b, 0, x, regularized=True), mp.betainc(b, a, 0, 1 - x, regularized=True)


def _gamma_tails(x: Value, shape: Value) -> tuple[Value, Value]:
    if 2 * shape > _LARGEST_SHAPE:
        raise NoConvergence
    return mp.gammainc(shape, 0, x, regularized=True), mp.gammainc(shape, x, regularized=True)


def _binomial_tails(k: Value, n: Value, p: Value) -> tuple[Value, Value]:
    if n > _LARGEST_SHAPE:
        raise NoConvergence
    return _beta_tails(p, k + 1, n - k)[::-1]


TAILS: dict[str, Callable[..., tuple[Value, Value]]] = {
    "normal": lambda x: (mp.ncdf(x), mp.ncdf(-x)),
    "gamma": _gamma_tails,
    "beta": _beta_tails,
    "binomial": _binomial_tails,
}


class Multiprecision(Pointwise):
    """What cancels to within half of the working digits counts as zero."""

    evaluators = POINTWISE
    _raw_power = _integer_power = staticmethod(mp.power)
    _raw_factorial = staticmethod(mp.factorial)
    _raw_binomial = staticmethod(mp.binomial)

    def __init__(self, precision: int, meter: Meter | None = None) -> None:
        super().__init__(meter)
        self.precision = precision
        self._tiny = mp.ldexp(1, -precision // 2)
        self.matrix_functions = {
            "det": lambda matrix, _: _determinant(matrix),
            "inv": lambda matrix, _: self._inverse(matrix),
            "pinv": lambda matrix, _: self._spectral(matrix.T @ matrix, lambda x: x and 1 / x) @ matrix.T,
            "rank": lambda matrix, _: mp.mpf(sum(map(bool, self._eigen(matrix.T @ matrix)[0]))),
            "opnorm": lambda matrix, _: mp.sqrt(max(self._eigen(matrix.T @ matrix)[0])),
            "eigmin": lambda matrix, _: min(self._real_parts(matrix)),
            "eigmax": lambda matrix, _: max(self._real_parts(matrix)),
            "sqrtm": lambda matrix, _: self._spectral(matrix, self.functions["sqrt"]),
            "logm": lambda matrix, _: self._spectral(matrix, self.functions["log"]),
            "expm": lambda matrix, _: _array(mp.expm(_matrix(matrix))),
        }

    def active(self) -> AbstractContextManager[Any]:
        return working_precision(mp, self.precision)

    def number(self, value: Fraction | int) -> Value:
        return mp.mpf(int(value.numerator)) / int(value.denominator)

    def rounded(self, term: Term, value: Value) -> Value:
        self.meter.charge(10 * np.size(value))
        return value

    def sign(self, value: Value) -> int:
        return 0 if abs(value) < self._tiny else int(mp.sign(value))

    def whole(self, value: Value) -> int | None:
        return None if self.sign(value - mp.nint(value)) else int(mp.nint(value))

    def definiteness(self, matrix: Value) -> int:
        return int(mp.sign(min(self._eigen(matrix)[0])))

    def spectral_power(self, matrix: Value, exponent: Value, symmetric: bool) -> Value:
        return self._spectral(matrix, lambda x: self._power(x, exponent))

    def bracket(self, value: Value) -> tuple[Fraction, Fraction]:
        value = mp.mpf(value)
        return bracket(arb((int(mp.sign(value)) * int(value.man), int(value.exp))))

    def tails(self, family: str, x: Value, *parameters: Value) -> tuple[Value, Value]:
        try:
            return TAILS[family](x, *parameters)
        except (NoConvergence, ValueError):
            raise TooLarge("a tail that mpmath cannot sum") from None

    def _total_functions(self) -> dict[str, Callable[..., Value]]:
        return {
            "pi": lambda: +mp.pi,
            "e": lambda: +mp.e,
            "abs": abs,
            "min": min,
            "max": max,
            "rising": mp.rf,
            "floor": lambda x: mp.floor(x + self._tiny),
        }

    def _raw_smooth(self, function: SmoothFunction, value: Value) -> Value:
        return function.mpmath(value)

    def _inverse(self, matrix: Value) -> Value:
        try:
            return _array(mp.inverse(_matrix(matrix)))
        except _SINGULAR:
            raise Undefined("the inverse of a singular matrix") from None

    def _eigen(self, matrix: Value) -> tuple[list[Value], Value]:
        values, vectors = mp.eigsy(_matrix(matrix))
        return [value if self.sign(value) else mp.zero for value in values], _array(vectors)

    def _real_parts(self, matrix: Value) -> list[Value]:
        values = [matrix[0, 0]] if len(matrix) == 1 else mp.eig(_matrix(matrix), right=False)
        return [mp.re(value) for value in values]

    def _spectral(self, matrix: Value, function: Callable[[Value], Value]) -> Value:
        values, vectors = self._eigen(matrix)
        return (vectors * np.array([function(value) for value in values], dtype=object)) @ vectors.T
