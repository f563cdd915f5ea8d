"""The probability of an event in one random number.

The event's crossings cut the line into cells. One point of a cell tells whether the event holds on it,
and the law's tails give its mass. Around each crossing of a law on the integers, the nearest integer is
a cell to itself, so ties are decided by the event as it was written.
"""

import math
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np
from flint import arb
from mpmath import mp

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.outcomes import outcome_values
from boundcheck.evaluate.probability.samplers import batch_of
from boundcheck.evaluate.probability.tails import TAILS, precise_tails
from boundcheck.evaluate.rigorous.rationals import is_exact, midpoint, to_fraction
from boundcheck.moments.crossings import crossings
from boundcheck.moments.events import is_solved
from boundcheck.moments.randomness import ONE
from boundcheck.operations.laws import ends_of
from boundcheck.support.signals import Indeterminate, Undefined
from boundcheck.terms.sorts import INTEGER, Law
from boundcheck.terms.term import Term, as_term, randoms

Edge = Fraction | float  # a float only if it is infinite


def probability_by_cells(average: Term, frame: Frame) -> Value | None:
    """None unless this is P of an event in one number whose law and crossings are known."""
    event = average.args[0]
    if average.op != "P" or not is_solved(event):
        return None
    symbol, points = randoms(event)[0], crossings(event) or ()
    return (_in_floats if frame.numbers.batched else _precisely)(average, symbol, points, frame)


def _support(law: Term) -> tuple[Term | None, Term | None]:
    """The ends, with None for an infinite one. The lower end itself has no mass."""
    low, high = ends_of(law)
    if law.sort == Law(INTEGER) and low is not None:
        low = -ONE if low == 0 else low - 1
    return None if low is None else as_term(low), None if high is None else as_term(high)


def _in_floats(average: Term, symbol: Term, points: tuple[Term, ...], frame: Frame) -> Value:
    law = symbol.args[0]
    ends = zip(_support(law), (-np.inf, np.inf), strict=True)
    low, high = (infinite if end is None else frame(end) for end, infinite in ends)
    cuts = [np.where(np.isfinite(cut), cut, low) for cut in map(frame, points)]
    if symbol.sort == INTEGER:
        cuts = [np.round(cut) - step for cut in cuts for step in (0, 1)]
    shape = batch_of(frame, low, high, *cuts, *map(frame, law.args))
    edges = np.sort([np.broadcast_to(np.clip(cut, low, high), shape) for cut in (low, high, *cuts)], axis=0)
    frame.numbers.meter.charge(150 + edges.size * (1.5 if law.op in ("beta_law", "binomial_law") else 0.4))
    below, above = TAILS[law.op].floats(edges, *map(frame, law.args))
    masses = np.where(below[1:] < above[:-1], below[1:] - below[:-1], above[:-1] - above[1:])
    left, right = edges[:-1], edges[1:]
    middle = np.where(np.isinf(left), right - 1 - abs(right) / 8, (left + right) / 2)
    middle = np.nan_to_num(np.where(np.isinf(right), left + 1 + abs(left) / 8, middle))
    holds = outcome_values(
        average, frame.bind({symbol: right if symbol.sort == INTEGER else middle}, len(left))
    )
    inside, outside = (np.where(masses == 0, 0, masses * each).sum(axis=0) for each in (holds, 1 - holds))
    return np.where(inside > 0.5, 1 - outside, inside)


def _precisely(average: Term, symbol: Term, points: tuple[Term, ...], frame: Frame) -> Value:
    law, numbers = symbol.args[0], frame.numbers
    ends = zip(_support(law), (-math.inf, math.inf), strict=True)
    (low, inner_low), (inner_high, high) = (
        (infinite, infinite) if end is None else _bracket(frame(end)) for end, infinite in ends
    )
    doubtful: list[tuple[Edge, Edge]] = [(low, inner_low), (inner_high, high), *_brackets(points, frame)]
    if symbol.sort == INTEGER:
        doubtful = _nearest_integers(doubtful[2:])
    edges = sorted({low, high, *(edge for pair in doubtful for edge in pair if low < edge < high)})

    def tails(x: Edge) -> tuple[Value, Value]:
        if x in (low, high):
            return numbers.number(int(x == high)), numbers.number(int(x == low))
        return precise_tails(numbers, law.op, numbers.number(Fraction(x)), *map(frame, law.args))

    def mass(left: Edge, right: Edge) -> Value:
        (before, after_left), (up_to, after) = tails(left), tails(right)
        return up_to - before if right != high and (left == low or up_to < after_left) else after_left - after

    def holds(left: Edge, right: Edge) -> bool | None:
        if symbol.sort != INTEGER and any(start <= left and right <= stop for start, stop in doubtful):
            return None
        point = Fraction(right) if symbol.sort == INTEGER else _point_between(left, right)
        try:
            truth: bool | None = frame.bind({symbol: numbers.number(point)})(average.args[0])
        except Undefined:
            if mass(left, right) == 0:
                return False
            raise
        return truth

    total = numbers.number(0)
    for truth, run in groupby(pairwise(edges), lambda cell: holds(*cell)):
        if truth is not False:
            cells = list(run)
            share = mass(cells[0][0], cells[-1][1])
            total += share if truth else arb(share).union(0)
    return total


def _point_between(left: Edge, right: Edge) -> Fraction:
    if left == -math.inf:
        return Fraction(0 if right == math.inf else min(2 * right, 0) - 1)
    return Fraction(max(2 * left, 0) + 1 if right == math.inf else (left + right) / 2)


def _brackets(points: tuple[Term, ...], frame: Frame) -> list[tuple[Fraction, Fraction]]:
    found = []
    for point in points:
        try:
            found.append(_bracket(frame(point)))
        except Undefined:
            continue
    return found


def _bracket(value: Value) -> tuple[Fraction, Fraction]:
    """Rationals on both sides of a value."""
    if isinstance(value, mp.mpf):
        value = arb((int(mp.sign(value)) * int(value.man), int(value.exp)))
    if is_exact(value):
        return to_fraction(value), to_fraction(value)
    try:
        centre, radius = to_fraction(midpoint(value)), to_fraction(midpoint(value.rad()))
    except OverflowError:
        raise Indeterminate("a threshold that is out of reach") from None
    return centre - radius, centre + radius


def _nearest_integers(brackets: list[tuple[Edge, Edge]]) -> list[tuple[Edge, Edge]]:
    """The cell (m - 1, m] of the integer m nearest to each crossing."""
    if any(high - low > Fraction(1, 4) for low, high in brackets):
        raise Indeterminate("a threshold that is not known to within an integer")
    return [(Fraction(round(low) - 1), Fraction(round(low))) for low, _ in brackets]
