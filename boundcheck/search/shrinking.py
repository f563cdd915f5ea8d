"""Simplifying a counterexample until a person can check it by hand."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from boundcheck.certify.examination import examine, exclusion, frame_at
from boundcheck.claims.evidence import Violation
from boundcheck.claims.points import Point
from boundcheck.lowering.balls import Balls
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.signals import NoValue
from boundcheck.search.judging import Counterexample, Judge
from boundcheck.search.rounding import rounded, simple_near
from boundcheck.symbolic.domains import element_domain
from boundcheck.symbolic.sorts import INTEGER
from boundcheck.symbolic.term import Term

_PLAIN = tuple(map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "3", "4", "1/3", "1/4", "10", "1/10")))
_COARSE = (0.5, 0.2, 0.05, 0.01, 1e-3, 1e-5, 1e-8)
_SYMMETRIC = ("sym", "psd", "pd")
_RIGID = ("unit", "simplex", "orthogonal", "projection")


def _weight(value: Fraction) -> float:
    def digits(n: int) -> float:
        text = str(n) if n.bit_length() < 4000 else "1" * 1200
        return math.log2(n + 1) - 1.5 * max(0, len(text) - len(text.rstrip("0")))

    return (
        digits(abs(value.numerator)) + 1.3 * (digits(value.denominator) - 1) + 0.2 * (value < 0)
        if value
        else 0
    )


def complexity(point: Point) -> float:
    return sum(_weight(entry) for value in point.values() for entry in np.ravel(value))


class Shrinker:
    def __init__(self, judge: Judge, found: Counterexample) -> None:
        self._judge, self._certified = judge, found
        self._point, self._weight = found.point, complexity(found.point)

    def shrunk(self, rivals: list[Point], work: float) -> Counterexample:
        """Start from the simplest of some other likely counterexamples, and simplify entry by entry."""
        meter = self._judge.meter
        end = meter.spent + work
        any(self._accept(point) for point in sorted(rivals, key=complexity))
        improving = True
        while improving and meter.spent < end:
            before = self._weight
            for symbol in self._judge.problem.free:
                for value in self._simpler_values(symbol):
                    if meter.spent < end:
                        self._try(symbol, value)
            improving = self._weight < before
        if self._point is self._certified.point:
            return self._certified
        outcome = examine(self._judge.problem.statement, self._point, meter)
        return Counterexample(self._point, outcome) if isinstance(outcome, Violation) else self._certified

    def _try(self, symbol: Term, value: Value) -> bool:
        point = self._point | {symbol: value}
        self._judge.meter.charge(20 + 4 * sum(map(np.size, point.values())))
        if complexity({symbol: value}) >= complexity({symbol: self._point[symbol]}):
            return False
        if self._accept(point):
            return True
        return bool(self._judge.problem.requirements) and self._accept(
            self._judge.settler.settled(point, 0.05)
        )

    def _accept(self, point: Point) -> bool:
        weight = complexity(point)
        if weight >= self._weight or not self._violates(point):
            return False
        self._point, self._weight = point, weight
        return True

    def _violates(self, point: Point) -> bool:
        """Floats are believed where they are emphatic and certifying is dear; the last point is certified anyway."""
        judge = self._judge
        before = judge.meter.spent
        margin = judge.estimate(point)
        if margin > 1e-9:
            return False
        if margin < -1e-9 and judge.meter.spent - before > 1500:
            numbers = Balls(meter=judge.meter)
            try:
                with numbers.active():
                    return exclusion(judge.problem.statement.expanded, frame_at(numbers, point)) is None
            except NoValue:
                return False
        outcome = examine(
            judge.problem.statement, point, judge.meter, precisions=(self._certified.violation.precision,)
        )
        if isinstance(outcome, Violation):
            self._certified = Counterexample(point, outcome)
        return isinstance(outcome, Violation)

    def _simpler_values(self, symbol: Term) -> Iterator[Value]:
        """Lazily, so that each is made from the point as it stands by then."""
        op = element_domain(symbol.args[0]).op
        if np.ndim(self._point[symbol]):
            yield from self._whole_changes(symbol)
        if op in _RIGID:
            return
        for position in np.ndindex(np.shape(self._point[symbol])):
            if op in _SYMMETRIC and position[-2] > position[-1]:
                continue
            entry = np.asarray(self._point[symbol], dtype=object)[position]
            for candidate in sorted(
                {*_PLAIN, *(simple_near(entry, t) for t in _COARSE)}, key=lambda x: (_weight(x), x)
            ):
                changed = np.array(self._point[symbol], dtype=object)
                if _weight(candidate) >= _weight(changed[position]):
                    break
                changed[position] = candidate
                if op in _SYMMETRIC:
                    changed[(*position[:-2], position[-1], position[-2])] = candidate
                if op != "int" or candidate.denominator == 1:
                    yield changed[()]
        if symbol.sort == INTEGER or (op == "real" and not np.ndim(self._point[symbol])):
            yield from self._halvings(symbol)

    def _whole_changes(self, symbol: Term) -> Iterator[Value]:
        value = self._point[symbol]
        if not value.any() or max(abs(entry) for entry in value.flat) > 1e300:
            return
        yield value * 0
        largest, smallest = (pick(abs(entry) for entry in value.flat if entry) for pick in (max, min))
        common = math.lcm(*(entry.denominator for entry in value.flat))
        for factor in (1, 1 / largest, 1 / smallest, common, 10 / largest, 100 / largest):
            if largest * factor < 1e30:
                yield value * factor
                yield from (rounded(symbol, (value * factor).astype(float), t) for t in _COARSE[:5])

    def _halvings(self, symbol: Term) -> Iterator[Value]:
        """Steps towards 1, for a number that is far larger or smaller than it need be."""
        for factor in (10**6, 1000, 10, 10, 2, 2, Fraction(5, 4)):
            value = self._point[symbol]
            moved = simple_near(value / factor if abs(value) > 1 else value * factor, 0.1)
            yield Fraction(round(moved)) if symbol.sort == INTEGER else moved
