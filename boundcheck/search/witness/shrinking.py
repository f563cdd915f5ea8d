"""Simplifying a point until a person can check it by hand. Floats screen all the changes in one batch."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import numpy as np

from boundcheck.certify.examination import examine, exclusion, frame_at
from boundcheck.certify.outcomes import NotDefined
from boundcheck.claims.evidence import Violation
from boundcheck.claims.points import Point
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.operations.domains import has_coupled_entries, holds_symmetric
from boundcheck.search.exact.judging import Counterexample, Judge
from boundcheck.search.rounding import rounded, simple_near, weight
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import element_domain
from boundcheck.terms.term import Term

_PLAIN = tuple(map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "3", "4", "1/3", "1/4", "10", "1/10")))
_COARSE = (0.5, 0.1, 0.01, 1e-3, 1e-5, 1e-8)
_FACTORS = (Fraction(10**6), Fraction(1000), Fraction(10), Fraction(2), Fraction(5, 4))
_CLEAR = 1e-9  # a margin that rounding cannot explain
_CHEAP = 3000  # work, for one certificate
_MOST_ENTRIES = 400
_MOST_PROJECTED = 10
Test = Callable[[Point, float], bool]  # whether a point, whose margin in floats is given, still fails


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
            for new, gain in _simpler(value[position], op, ()):
                yield Change(symbol, (position, mirror), new, gain)


def _simpler(value: Value, op: str, factors: tuple[Fraction, ...]) -> list[tuple[Fraction, float]]:
    before = weight(value)
    if before <= 1:
        return [(Fraction(0), before)] if value else []
    nearer_one = (simple_near(value / f if abs(value) > 1 else value * f, 0.1) for f in factors)
    candidates = sorted({*_PLAIN, *nearer_one, *(simple_near(value, tolerance) for tolerance in _COARSE)})
    options = [(new, before - weight(new)) for new in candidates if op != "int" or new.denominator == 1]
    return [(new, gain) for new, gain in options if gain > 0]


def _rescaled(symbol: Term, value: Value) -> Iterator[Value]:
    sizes = [abs(entry) for entry in value.flat if entry]
    if not sizes or max(sizes) > 1e300:
        return
    yield value * 0
    common = math.lcm(*(size.denominator for size in sizes))
    largest = max(sizes)
    for factor in dict.fromkeys((1, 1 / largest, 1 / min(sizes), common, 10 / largest, 100 / largest)):
        if largest * factor < 1e30:
            yield (scaled := value * factor)
            yield from (rounded(symbol, scaled.astype(float), tolerance) for tolerance in _COARSE[:3])


def shrunk_counterexample(judge: Judge, found: Counterexample, work: float) -> Counterexample:
    """Floats are believed where they are clear and certifying is expensive, but not at the last point."""
    statement, meter = judge.problem.statement, judge.meter
    certified, is_expensive = found, judge.certificate_work > _CHEAP

    def violates(point: Point, margin: float) -> bool:
        nonlocal certified, is_expensive
        if is_expensive and margin < -_CLEAR:
            return _is_admissible(judge, point)
        before = meter.spent
        outcome = examine(statement, point, meter, precisions=(found.violation.precision,))
        is_expensive |= meter.spent - before > _CHEAP
        certified = Counterexample(point, outcome) if isinstance(outcome, Violation) else certified
        return certified.point is point

    point = _shrunk(judge, found.point, violates, work)
    outcome = None if point is certified.point else examine(statement, point, meter)
    return Counterexample(point, outcome) if isinstance(outcome, Violation) else certified


def shrunk_by_sampling(judge: Judge, found: Counterexample, work: float) -> Counterexample:
    """Simplify on estimates, keeping most of the margin, and then certify on one more fresh sample."""
    enough = 0.7 * judge.estimates([found.point])[0]
    point = _shrunk(judge, found.point, lambda p, margin: margin <= enough and _is_admissible(judge, p), work)
    return (point is not found.point and judge.by_sampling(point)) or found


def shrunk_undefined(judge: Judge, point: Point, work: float) -> Point:
    def is_undefined(candidate: Point, margin: float) -> bool:
        return isinstance(examine(judge.problem.statement, candidate, judge.meter), NotDefined)

    return _shrunk(judge, point, is_undefined, work)


def _is_admissible(judge: Judge, point: Point) -> bool:
    numbers = Balls(meter=judge.meter)
    try:
        with numbers.active():
            return exclusion(judge.problem.statement.expanded, frame_at(numbers, point)) is None
    except NoValue:
        return False


def _shrunk(judge: Judge, point: Point, fails: Test, work: float) -> Point:
    end = judge.meter.spent + work

    def first_failing(candidates: list[tuple[Point, float]]) -> Point | None:
        affordable = (pair for pair in candidates if judge.meter.spent < end and not pair[1] > _CLEAR)
        return next((candidate for candidate, margin in affordable if fails(candidate, margin)), None)

    while judge.meter.spent < end and (step := first_failing(_candidates(judge, point))):
        point = step
    return point


def _screened(judge: Judge, points: list[Point]) -> list[tuple[Point, float]]:
    return list(zip(points, judge.estimates(points, with_domains=True), strict=True))


def _candidates(judge: Judge, point: Point) -> list[tuple[Point, float]]:
    """Simpler points with their margins, the boldest first: many changes at once, then each alone."""
    free = [symbol for symbol in judge.problem.free if np.size(point[symbol]) <= _MOST_ENTRIES]
    entries = sum(np.size(point[symbol]) for symbol in free)
    options = sorted((c for symbol in free for c in changes(symbol, point[symbol])), key=lambda c: -c.gain)
    judge.meter.charge(600 * entries + 20 * len(options))
    singles = _screened(judge, [change.applied(point) for change in options])
    compatible: dict[tuple[Term, object], Change] = {}
    for change, (_, margin) in zip(options, singles, strict=True):
        own = [positions for symbol, positions in compatible if symbol == change.symbol]
        overlaps = () in own or (own and not change.positions)
        if not margin > _CLEAR and not overlaps:
            compatible.setdefault((change.symbol, change.positions), change)
    together = list(accumulate(compatible.values(), lambda so_far, c: c.applied(so_far), initial=point))
    outside = [candidate for candidate, margin in singles if margin == TIE and judge.problem.requirements]
    projected = [judge.projector.projected(p, 0.05) for p in outside[:: 1 + len(outside) // _MOST_PROJECTED]]
    simpler = [candidate for candidate in projected if complexity(candidate) < complexity(point)]
    return _screened(judge, [*together[:1:-1], *simpler]) + singles
