"""What the systems that compute one point at a time share: the conditions for being defined."""

from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Numbers, Value, described
from boundcheck.operations.functions import SMOOTH_FUNCTIONS, SmoothFunction
from boundcheck.support.meter import Meter
from boundcheck.support.signals import Indeterminate, NeedsSampling, Undefined
from boundcheck.terms.term import Term

Truth = bool | None  # None: both sides are defined, but too close to tell apart


class Pointwise(Numbers):
    """Values are Python objects, and an undefined expression raises."""

    batched = False
    dtype = object
    precision: int  # in bits
    exact_bits = 0  # how long a rational may grow before it is rounded

    def __init__(self, meter: Meter | None = None) -> None:
        super().__init__(meter)
        self.functions = {
            **{name: partial(self._smooth, function) for name, function in SMOOTH_FUNCTIONS.items()},
            **self._total_functions(),
            "sqrt": lambda x: self._power(x, self.number(1) / 2),
            "div": self._divide,
            "pow": self._power,
            "mod": lambda a, b: a - b * self.functions["floor"](self._divide(a, b)),
            "ceil": lambda x: -self.functions["floor"](-x),
            "factorial": lambda n: self._raw_factorial(self._natural(n)),
            "binomial": self._binomial,
            "binomial_chance": self._binomial_chance,
        }

    @abstractmethod
    def sign(self, value: Value) -> int | None:
        """-1, 0 or 1, or None if it cannot be told."""

    @abstractmethod
    def whole(self, value: Value) -> int | None:
        """The value as an integer, or None if it is certainly not one."""

    @abstractmethod
    def definiteness(self, matrix: Value) -> int | None:
        """The sign of the least eigenvalue of a symmetric matrix."""

    @abstractmethod
    def bracket(self, value: Value) -> tuple[Fraction, Fraction]:
        """Rationals on both sides of a value."""

    @abstractmethod
    def tails(self, family: str, x: Value, *parameters: Value) -> tuple[Value, Value]:
        """P(X <= x) and P(X > x), at a rational x strictly inside the support."""

    @abstractmethod
    def _total_functions(self) -> dict[str, Callable[..., Value]]:
        """pi, e, abs, floor, min, max and rising."""

    @abstractmethod
    def _raw_smooth(self, function: SmoothFunction, value: Value) -> Value:
        """At a value in the function's domain."""

    @abstractmethod
    def _raw_power(self, positive: Value, exponent: Value) -> Value: ...

    @abstractmethod
    def _integer_power(self, base: Value, natural: int) -> Value: ...

    @abstractmethod
    def _raw_factorial(self, n: int) -> Value: ...

    @abstractmethod
    def _raw_binomial(self, n: int, k: int) -> Value: ...

    def without_exact_law(self, mean: Term, frame: Frame) -> Value:
        """The last resort for a P or an E."""
        raise NeedsSampling("a sample, since no exact law is known,")

    def certain_sign(self, value: Value) -> int:
        sign = self.sign(value)
        if sign is None:
            raise Indeterminate("a value that may be zero")
        return sign

    def integer(self, value: Value) -> int:
        whole = self.whole(value)
        if whole is None:
            raise Undefined(f"{described(value)} where a whole number is needed")
        return whole

    def _natural(self, value: Value) -> int:
        if (whole := self.integer(value)) < 0:
            raise Undefined(f"{described(whole)} where a natural number is needed")
        return whole

    def _divide(self, top: Value, bottom: Value) -> Value:
        if self.certain_sign(bottom) == 0:
            raise Undefined("division by zero")
        return top / bottom

    def _smooth(self, function: SmoothFunction, value: Value) -> Value:
        for end in function.defined_on.ends:
            if end.excludes(self.certain_sign(value - end.value if end.value else value)):
                raise Undefined(function.why_undefined)
        return self._raw_smooth(function, value)

    def _power(self, base: Value, exponent: Value) -> Value:
        sign = self.sign(base)
        try:
            whole = self.whole(exponent)
        except Indeterminate:
            if sign not in (0, 1):
                raise
            whole = None
        if whole is not None:
            power = self._integer_power(base, abs(whole))
            return power if whole >= 0 else self._divide(self.number(1), power)
        if self.certain_sign(base) < 0:
            raise Undefined("a root or a fractional power of a negative number")
        if sign == 0 and self.certain_sign(exponent) < 0:
            raise Undefined("a negative power of zero")
        return self._raw_power(base, exponent) if sign else self.number(int(self.sign(exponent) == 0))

    def _binomial(self, n: Value, k: Value) -> Value:
        size, chosen = self._natural(n), self.integer(k)
        return self._raw_binomial(size, chosen) if 0 <= chosen <= size else self.number(0)

    def _binomial_chance(self, hits: Value, count: Value, chance: Value) -> Value:
        return self._binomial(count, hits) * self._power(chance, hits) * self._power(1 - chance, count - hits)
