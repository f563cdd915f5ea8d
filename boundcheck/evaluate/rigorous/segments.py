"""The probability of an event in one random number.

The event's crossings cut the line into segments. One point of a segment tells whether the event holds
on it, and the law's tails give its mass. Around each crossing of a law on the integers, the nearest integer
is a segment to itself, so ties are decided by the event as it was written.
"""

import math
from fractions import Fraction
from itertools import groupby, pairwise

from flint import arb

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.means import support_of, uniform_tails
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.pointwise import Pointwise
from boundcheck.moments.crossings import crossings
from boundcheck.operations.laws import tails_of
from boundcheck.support.signals import Indeterminate, Undefined
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

Edge = Fraction | float  # a float only if it is infinite


def by_segments(probability: Term, frame: Frame[Pointwise]) -> Value:
    """For an event in one number whose law and crossings are known."""
    event, symbol = probability.args
    law, numbers = symbol.args[0], frame.numbers
    ends = zip(support_of(symbol), (-math.inf, math.inf), strict=True)
    (low, inner_low), (inner_high, high) = (
        (infinite, infinite) if end is None else numbers.bracket(frame(end)) for end, infinite in ends
    )
    near_crossings = _brackets(crossings(event) or (), frame)
    doubtful: list[tuple[Edge, Edge]] = [(low, inner_low), (inner_high, high), *near_crossings]
    if symbol.sort == INTEGER:
        doubtful = _nearest_integers(near_crossings)
    edges = sorted({low, high, *(edge for pair in doubtful for edge in pair if low < edge < high)})

    def tails(x: Edge) -> tuple[Value, Value]:
        if x in (low, high):
            return numbers.number(int(x == high)), numbers.number(int(x == low))
        family, *arguments = tails_of(law, numbers.number(Fraction(x)), *map(frame, law.args))
        if family == "uniform":
            return uniform_tails(*arguments)
        numbers.meter.charge(200)
        return numbers.tails(family, *arguments)

    def mass(left: Edge, right: Edge) -> Value:
        (before, after_left), (up_to, after) = tails(left), tails(right)
        return up_to - before if right != high and (left == low or up_to < after_left) else after_left - after

    def holds(left: Edge, right: Edge) -> bool | None:
        if symbol.sort != INTEGER and any(start <= left and right <= stop for start, stop in doubtful):
            return None
        point = Fraction(right) if symbol.sort == INTEGER else _point_between(left, right)
        try:
            truth: bool | None = frame.bind({symbol: numbers.number(point)})(event)
        except Undefined:
            if mass(left, right) == 0:
                return False
            raise
        return truth

    total = numbers.number(0)
    for truth, run in groupby(pairwise(edges), lambda segment: holds(*segment)):
        if truth is not False:
            segments = list(run)
            share = mass(segments[0][0], segments[-1][1])
            total += share if truth else arb(share).union(0)
    return total


def _point_between(left: Edge, right: Edge) -> Fraction:
    if left == -math.inf:
        return Fraction(0 if right == math.inf else min(2 * right, 0) - 1)
    return Fraction(max(2 * left, 0) + 1 if right == math.inf else (left + right) / 2)


def _brackets(points: tuple[Term, ...], frame: Frame[Pointwise]) -> list[tuple[Fraction, Fraction]]:
    found = []
    for point in points:
        try:
            found.append(frame.numbers.bracket(frame(point)))
        except Undefined:
            continue
    return found


def _nearest_integers(brackets: list[tuple[Fraction, Fraction]]) -> list[tuple[Edge, Edge]]:
    """The segment (m - 1, m] of the integer m nearest to each crossing."""
    if any(high - low > Fraction(1, 4) for low, high in brackets):
        raise Indeterminate("a threshold that is not known to within an integer")
    return [(Fraction(round(low) - 1), Fraction(round(low))) for low, _ in brackets]
