"""Numbers that depend on a parameter t, known rigorously for all large enough t.

A germ is a short sum of terms c·t^p·(log t)^q, perhaps with a remainder O(t^p (log t)^q). Its sign is
that of its leading term. So a statement that is false on germs is false for all large enough t.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from flint import arb, fmpq

from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.evaluate.rigorous.rationals import is_exact, is_zero, to_fraction
from boundcheck.operations.functions import SMOOTH_FUNCTIONS, SmoothFunction
from boundcheck.support.signals import Indeterminate, Unsupported

Order = tuple[Fraction, Fraction]  # (p, q), which compare as the terms' growth does
_CONSTANT: Order = (Fraction(0), Fraction(0))
_TERMS = 5
_EXP, _LOG = SMOOTH_FUNCTIONS["exp"], SMOOTH_FUNCTIONS["log"]


def _times(a: Order, b: Order) -> Order:
    return a[0] + b[0], a[1] + b[1]


def _largest(*orders: Order | None) -> Order | None:
    return max((order for order in orders if order is not None), default=None)


class Germ:
    def __init__(self, terms: Mapping[Order, Value], remainder: Order | None = None) -> None:
        present = (order for order, coefficient in terms.items() if not is_zero(coefficient))
        kept = sorted((order for order in present if remainder is None or order > remainder), reverse=True)
        self.terms = {order: terms[order] for order in kept[:_TERMS]}
        self.remainder = kept[_TERMS] if len(kept) > _TERMS else remainder

    @classmethod
    def of(cls, value: Value) -> Germ:
        if isinstance(value, Germ):
            return value
        if not isinstance(value, int | fmpq | arb) or not arb(value).is_finite():
            raise TypeError(f"not a finite number: {value!r}")
        return cls({_CONSTANT: value + fmpq(0)})

    @property
    def order(self) -> Order | None:
        """A bound on its growth, or None if it is zero."""
        return next(iter(self.terms), self.remainder)

    def __add__(self, value: Value) -> Germ:
        other = Germ.of(value)
        terms = {o: self.terms.get(o, 0) + other.terms.get(o, 0) for o in {*self.terms, *other.terms}}
        return Germ(terms, _largest(self.remainder, other.remainder))

    def __mul__(self, value: Value) -> Germ:
        other, terms = Germ.of(value), dict[Order, Value]()
        for a, x in self.terms.items():
            for b, y in other.terms.items():
                terms[_times(a, b)] = terms.get(_times(a, b), 0) + x * y
        pairs = ((self.remainder, other.order), (self.order, other.remainder))
        return Germ(terms, _largest(*(_times(a, b) for a, b in pairs if a and b)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Germ:
        return self * -1

    def __sub__(self, value: Value) -> Germ:
        return self + -Germ.of(value)

    def __rsub__(self, value: Value) -> Germ:
        return -self + Germ.of(value)

    def split(self) -> tuple[Order, Value, Germ]:
        """(order, c, ε) such that the germ is c·t^p·(log t)^q·(1 + ε), with ε tending to zero."""
        (order, leading), *rest = self.terms.items()
        return order, leading, Germ(dict(rest), self.remainder) * Germ({(-order[0], -order[1]): 1 / leading})

    def series(self, ratio: Callable[[int], Value]) -> Germ:
        """1 + a₁ε + a₂ε² + …, where aₖ/aₖ₋₁ is given and this germ is ε, which tends to zero."""
        total = term = Germ.of(1)
        for k in range(1, _TERMS):
            term = term * self * ratio(k)
            total = total + term
        if self.order is None:
            return total
        return total + Germ({}, (self.order[0] * _TERMS, self.order[1] * _TERMS))


class Germs(DivergenceAwareBalls):
    """Balls, and arithmetic, powers, exp and log on germs. Anything else on a germ raises `TypeError`."""

    def sign(self, value: Value) -> int | None:
        if not isinstance(value, Germ):
            return super().sign(value)
        self.meter.charge(200)
        if value.terms:
            return super().sign(next(iter(value.terms.values())))
        return None if value.remainder else 0

    def whole(self, value: Value) -> int | None:
        if isinstance(value, Germ):
            raise Indeterminate("a value that may be a whole number")
        return super().whole(value)

    def _shortened(self, value: Value) -> Value:
        if isinstance(value, Germ):
            self.meter.charge(100)
            return value
        return super()._shortened(value)

    def matmul(self, left: Value, right: Value) -> Value:
        self.meter.charge(100 * left.size * right.shape[1])
        return left @ right

    def _total_functions(self) -> dict[str, Callable[..., Value]]:
        plain = super()._total_functions()
        return plain | {
            "floor": lambda x: _floor(x) if isinstance(x, Germ) else plain["floor"](x),
            "abs": lambda x: x * self.certain_sign(x) if isinstance(x, Germ) else abs(x),
        }

    def _minimum(self, a: Value, b: Value) -> Value:
        if isinstance(a, Germ) or isinstance(b, Germ):
            return a if self.certain_sign(b - a) >= 0 else b
        return super()._minimum(a, b)

    def _divide(self, top: Value, bottom: Value) -> Value:
        if isinstance(bottom, Germ) and self.certain_sign(bottom):
            return top * self._raw_power(bottom, fmpq(-1))
        return top * super()._divide(fmpq(1), fmpq(0) if isinstance(bottom, Germ) else bottom)

    def _integer_power(self, base: Value, natural: int) -> Value:
        if not isinstance(base, Germ):
            return super()._integer_power(base, natural)
        if natural < 2:
            return base if natural else fmpq(1)
        half = self._shortened(self._integer_power(base, natural // 2))
        return half * half * base if natural % 2 else half * half

    def _raw_power(self, positive: Value, exponent: Value) -> Value:
        if not isinstance(positive, Germ) and not isinstance(exponent, Germ):
            return super()._raw_power(positive, exponent)
        if not isinstance(exponent, fmpq):
            return self._exp(Germ.of(exponent * self._raw_smooth(_LOG, positive)))
        (p, q), leading, small = positive.split()
        head = Germ({(p * to_fraction(exponent), q * to_fraction(exponent)): self._power(leading, exponent)})
        return head * small.series(lambda k: (exponent - k + 1) / k)

    def _raw_smooth(self, function: SmoothFunction, value: Value) -> Value:
        if isinstance(value, Germ) and function is _EXP:
            return self._exp(value)
        if isinstance(value, Germ) and function is _LOG:
            return self._log(value)
        return super()._raw_smooth(function, value)

    def _log(self, positive: Germ) -> Value:
        (p, q), leading, small = positive.split()
        if q:
            raise Unsupported("the logarithm of a logarithm")
        head = Germ({(Fraction(0), Fraction(1)): self.number(p), _CONSTANT: self._raw_smooth(_LOG, leading)})
        return head + small * small.series(lambda k: fmpq(-k, k + 1))

    def _exp(self, germ: Germ) -> Germ:
        if germ.order is None or germ.order <= _CONSTANT:
            if germ.remainder == _CONSTANT:
                raise Indeterminate("a value that is known only to be bounded")
            small = Germ({order: c for order, c in germ.terms.items() if order < _CONSTANT}, germ.remainder)
            limit = self.functions["exp"](germ.terms.get(_CONSTANT, fmpq(0)))
            return small.series(lambda k: fmpq(1, k)) * Germ.of(limit)
        if self.certain_sign(germ) > 0:
            raise Unsupported("exponential growth")
        # It falls faster than any power of t, or failing that, of log t.
        return Germ({}, (Fraction(-100), Fraction(0)) if germ.order[0] > 0 else (Fraction(0), Fraction(-100)))


def _floor(germ: Germ) -> Germ:
    """With t a whole number, a polynomial in t with whole coefficients is one too."""
    is_whole = all(
        q == 0 <= p and p.denominator == 1 and is_exact(c) and c.denominator == 1
        for (p, q), c in germ.terms.items()
    )
    if germ.remainder is not None or not is_whole:
        raise Indeterminate("a value that may be a whole number")
    return germ
