"""How hard a point is to read, and the changes that would make it easier."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from boundcheck.claims.points import Point
from boundcheck.evaluate.numbers import Value
from boundcheck.operations.domains import has_coupled_entries, holds_symmetric
from boundcheck.search.rounding import rounded, simple_near, weight
from boundcheck.terms.domains import element_domain
from boundcheck.terms.term import Term

_PLAIN = tuple(map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "3", "4", "1/3", "1/4", "10", "1/10")))
_COARSE = (0.5, 0.1, 0.01, 1e-3, 1e-5, 1e-8)
_FACTORS = (Fraction(10**6), Fraction(1000), Fraction(10), Fraction(2), Fraction(5, 4))


def complexity(point: Point) -> float:
    return sum(map(weight, point.values()))


@dataclass(frozen=True, eq=False)
class Change:
    symbol: Term
    positions: tuple[tuple[int, ...], ...]  # an entry and its mirror image, or none for the whole value
    value: Value
    gain: float

    def applied(self, point: Point) -> Point:
        if not self.positions:
            return point | {self.symbol: self.value}
        changed = point[self.symbol].copy()
        for position in self.positions:
            changed[position] = self.value
        return point | {self.symbol: changed}


def changes(symbol: Term, value: Value) -> Iterator[Change]:
    """Ways to simplify one variable. They need not stay in its domain."""
    op = element_domain(symbol.args[0]).op
    if not isinstance(value, np.ndarray):
        yield from (Change(symbol, (), new, gain) for new, gain in _simpler(value, op, _FACTORS))
        return
    before = weight(value)
    for whole in _rescaled(symbol, value):
        if (gain := before - weight(whole)) > 0:
            yield Change(symbol, (), whole, gain)
    if has_coupled_entries(op):
        return
    for position in np.ndindex(value.shape):
        mirror = (*position[:-2], *position[:-3:-1]) if holds_symmetric(op) else position
        if position and position <= mirror:
            yield from (
                Change(symbol, (position, mirror), *option) for option in _simpler(value[position], op, ())
            )


def _simpler(value: Value, op: str, factors: tuple[Fraction, ...]) -> list[tuple[Fraction, float]]:
    before = weight(value)
    if before <= 1:
        return [(Fraction(0), before)] if value else []
    nearer_one = (
        simple_near(value / factor if abs(value) > 1 else value * factor, 0.1) for factor in factors
    )
    candidates = sorted({*_PLAIN, *nearer_one, *(simple_near(value, tolerance) for tolerance in _COARSE)})
    options = [(new, before - weight(new)) for new in candidates if op != "int" or new.denominator == 1]
    return [(new, gain) for new, gain in options if gain > 0]


def _rescaled(symbol: Term, value: Value) -> Iterator[Value]:
    sizes = [abs(entry) for entry in value.flat if entry]
    if not sizes or max(sizes) > 1e300:
        return
    yield value * 0
    common = math.lcm(*(size.denominator for size in sizes))
    for factor in dict.fromkeys(
        (1, 1 / max(sizes), 1 / min(sizes), common, 10 / max(sizes), 100 / max(sizes))
    ):
        if max(sizes) * factor < 1e30:
            yield value * factor
            yield from (
                rounded(symbol, (value * factor).astype(float), tolerance) for tolerance in _COARSE[:3]
            )
