"""Simplifying a point until a person can check it by hand. Floats screen all the changes in one batch."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from boundcheck.certify.examination import examine, exclusion, frame_at
from boundcheck.certify.outcomes import NotDefined
from boundcheck.claims.evidence import Violation
from boundcheck.claims.points import Point
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.search.exact.judging import Counterexample, Judge
from boundcheck.search.witness.simplifications import Change, changes, complexity
from boundcheck.support.signals import NoValue
from boundcheck.terms.term import Term

_CLEAR = 1e-9  # a margin that rounding cannot explain
_CHEAP = 3000  # work, for one certificate
_MOST_ENTRIES = 400
_MOST_PROJECTED = 10
Test = Callable[[Point, float], bool]  # whether a point, whose margin in floats is given, still fails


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
    point = _shrunk(
        judge, found.point, lambda each, margin: margin <= enough and _is_admissible(judge, each), work
    )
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
        overlaps = (change.symbol, ()) in compatible or (
            not change.positions and any(s == change.symbol for s, _ in compatible)
        )
        if not margin > _CLEAR and not overlaps:
            compatible.setdefault((change.symbol, change.positions), change)
    together = list(
        accumulate(compatible.values(), lambda so_far, change: change.applied(so_far), initial=point)
    )
    outside = (
        [candidate for candidate, margin in singles if margin == TIE] if judge.problem.requirements else []
    )
    projected = [
        judge.projector.projected(candidate, 0.05)
        for candidate in outside[:: 1 + len(outside) // _MOST_PROJECTED]
    ]
    extra = _screened(
        judge, [*together[:1:-1], *(each for each in projected if complexity(each) < complexity(point))]
    )
    return extra + singles
