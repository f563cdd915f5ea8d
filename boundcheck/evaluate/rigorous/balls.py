"""Rigorous numbers: exact rationals for as long as they stay short, and Arb balls after that."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous import matrices as ball_matrices
from boundcheck.evaluate.rigorous.evaluators import POINTWISE
from boundcheck.evaluate.rigorous.pointwise import Pointwise
from boundcheck.evaluate.rigorous.rationals import bracket, exact_root, is_exact, sharpened
from boundcheck.evaluate.rigorous.tails import TAILS
from boundcheck.operations.functions import SmoothFunction
from boundcheck.support.meter import Meter, require_room
from boundcheck.support.precision import working_precision
from boundcheck.support.signals import Indeterminate, TooLarge
from boundcheck.terms.term import Term

_GROWING = frozenset({"add", "sub", "mul", "div", "pow", "sum", "prod", "apply", "inv", "binomial_chance"})
_MAX_EXPONENT_BITS = 20_000
_SHORT_BITS = 512


def _length_cost(*matrices: Value) -> float:
    """How much more a product of long fractions costs, as in a high power of an operator."""
    lengths = [x.height_bits() for matrix in matrices for x in matrix.flat if isinstance(x, fmpq)]
    return float(max(1, max(lengths, default=0) / _SHORT_BITS) ** 1.5)


class Balls(Pointwise):
    """Every value is an `fmpq`, or an `arb` that is certain to contain the true value."""

    evaluators = POINTWISE
    definiteness = ball_matrices.definiteness
    spectral_power = ball_matrices.power
    bracket = staticmethod(bracket)

    def __init__(self, precision: int = 128, *, exact_bits: int | None = None, meter: Meter | None = None):
        super().__init__(meter)
        self.precision = precision
        self.exact_bits = 16 * precision if exact_bits is None else exact_bits
        self.matrix_functions = {name: partial(f, self) for name, f in ball_matrices.FUNCTIONS.items()}

    def active(self) -> AbstractContextManager[Any]:
        return working_precision(ctx, self.precision)

    def number(self, value: Fraction | int) -> Value:
        return value if isinstance(value, fmpq) else fmpq(value.numerator, value.denominator)

    def rounded(self, term: Term, value: Value) -> Value:
        is_array = isinstance(value, np.ndarray)
        self.meter.charge((6 + 2 * value.size if is_array else 5) * (1 + self.precision / 1000))
        if term.op not in _GROWING:
            return value
        return np.frompyfunc(self._shortened, 1, 1)(value) if is_array else self._shortened(value)

    def _shortened(self, value: Value) -> Value:
        if not isinstance(value, fmpq):
            return fmpq(value) if isinstance(value, int) else value
        # Small integers stay exact even where nothing else does, since they may be sizes.
        bits = value.height_bits()
        return arb(value) if bits > self.exact_bits and (bits > 64 or value.q != 1) else value

    def matmul(self, left: Value, right: Value) -> Value:
        require_room(*left.shape, right.shape[1])
        work = left.size * right.shape[1]
        self.meter.charge(work / 2 * (_length_cost(left, right) if work >= 64 else 1))
        if work > 64 and all(map(is_exact, left.flat)) and all(map(is_exact, right.flat)):
            return ball_matrices.product(self, left, right)
        return left @ right

    def sign(self, value: Value) -> int | None:
        # Overlapping balls and NaN compare false both ways, so each answer needs its own test.
        return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None

    def whole(self, value: Value) -> int | None:
        value = sharpened(value)
        if is_exact(value):
            return int(value.numerator) if value.denominator == 1 else None
        if value.is_finite() and not value.contains_integer():
            return None
        raise Indeterminate("a value that may be a whole number")

    def tails(self, family: str, x: Value, *parameters: Value) -> tuple[Value, Value]:
        return TAILS[family](self, x, *parameters)

    def _total_functions(self) -> dict[str, Callable[..., Value]]:
        return {
            "pi": arb.pi,
            "e": arb.const_e,
            "abs": abs,
            "floor": lambda x: fmpq(fmpq(x).floor()) if is_exact(x) else sharpened(x.floor()),
            "min": self._minimum,
            "max": lambda a, b: -self._minimum(-a, -b),
            "rising": _rising,
        }

    def _minimum(self, a: Value, b: Value) -> Value:
        return a if a <= b else b if b <= a else arb(a).min(arb(b))

    def _raw_smooth(self, function: SmoothFunction, value: Value) -> Value:
        for point, result in function.exact.items():
            if value == point:
                return fmpq(result)
        return function.balls(arb(value))

    def _raw_power(self, positive: Value, exponent: Value) -> Value:
        positive = sharpened(positive)
        if positive == 1:
            return fmpq(1)
        if is_exact(positive) and is_exact(exponent):
            root = exact_root(fmpq(positive), int(exponent.denominator))
            if root is not None:
                return self._power(root, fmpq(exponent.numerator))
        return arb(positive).sqrt() if exponent == fmpq(1, 2) else arb(positive) ** arb(exponent)

    def _integer_power(self, base: Value, natural: int) -> Value:
        if natural == 0:
            return fmpq(1)
        if is_exact(base):
            if abs(base) == 1 or base == 0:
                return base if natural % 2 else abs(base)
            if fmpq(base).height_bits() * natural <= max(self.exact_bits, 64):
                return fmpq(base) ** natural
        if natural.bit_length() > _MAX_EXPONENT_BITS:
            raise TooLarge("an exponent of thousands of digits")
        # Arb's own power is NaN on a ball that contains zero.
        self.meter.charge(natural.bit_length())
        total, ball = arb(1), arb(base)
        for bit in f"{natural:b}":
            total = total * total * ball if bit == "1" else total * total
        return total

    def _raw_factorial(self, n: int) -> Value:
        if n * n.bit_length() <= max(self.exact_bits, 128):
            return fmpq(math.factorial(n))
        return arb(n + 1).gamma()

    def _raw_binomial(self, n: int, k: int) -> Value:
        if min(k, n - k) * n.bit_length() <= max(self.exact_bits, 128):
            return fmpq(math.comb(n, k))
        return arb(n + 1).gamma() / (arb(k + 1).gamma() * arb(n - k + 1).gamma())


def _rising(start: Value, length: Value) -> Value:
    if is_exact(length) and length.denominator == 1 and abs(length) <= 1000:
        steps = int(length.numerator)
        product = np.prod([start + k for k in range(min(steps, 0), max(steps, 0))] or [fmpq(1)])
        return product if steps >= 0 else 1 / product
    return (arb(start + length).lgamma() - arb(start).lgamma()).exp()
