"""P and E at one point, and the operations that only their exact forms use."""

import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np
from flint import arb

from boundcheck.evaluate import means
from boundcheck.evaluate.frame import Evaluators, Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.pointwise import Pointwise
from boundcheck.moments.crossings import crossings
from boundcheck.moments.events import is_solved
from boundcheck.operations.laws import tails_of
from boundcheck.support.signals import Indeterminate, Undefined
from boundcheck.terms.build import build
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, is_random
from boundcheck.terms.text import excerpt

MEANS = Evaluators()
Edge = Fraction | float  # a float only if it is infinite


class Unmet(Undefined):
    """A value stands under a condition that fails."""

    def __init__(self, condition: Term) -> None:
        super().__init__(f"a value that exists only if {excerpt(condition)}")
        self.condition = condition


def require(conditions: Iterable[Term], frame: Frame, *, failure: type[Unmet] | None = None) -> None:
    for condition in conditions:
        truth = frame(condition)
        if truth is None:
            raise Indeterminate(f"whether {condition}")
        if not truth:
            raise failure(condition) if failure else Undefined(f"a failure of {excerpt(condition)}")


def outcome_value(mean: Term, frame: Frame) -> Value:
    """What is averaged, in a frame that has a value for every random variable."""
    value = frame(mean.args[0])
    if mean.op == "E":
        return value
    return arb(0.5, 0.5) if value is None else frame.numbers.number(int(value))


@MEANS.of("P", "E")
def _mean(term: Term, frame: Frame[Pointwise]) -> Value:
    if not term.bound:
        return outcome_value(term, frame)
    if is_random(term):
        return means.at_given_draws(term, frame)
    require(means.conditions_of_laws(term), frame)
    if (value := means.by_exact_form(term, frame)) is not None:
        return value
    if term.op == "P" and is_solved(term.args[0]):
        return _by_segments(term, frame)
    if (value := _enumerated(term, frame)) is not None:
        return value
    return frame.numbers.without_exact_law(term, frame)


def _enumerated(mean: Term, frame: Frame) -> Value | None:
    if (columns := means.all_outcomes(mean, frame, frame.integer)) is None:
        return None
    numbers, entries, weights = frame.numbers, {}, frame.numbers.full((1,), 1)
    for source, digits in columns.items():
        table = [frame.bind({means.DIGIT: numbers.number(digit)}) for digit in range(source.base)]
        values = np.array([at(source.outcomes.value) for at in table], dtype=object)
        chances = np.array([at(source.outcomes.chance) for at in table], dtype=object)
        entries[source.symbol] = values[digits].reshape(len(digits), *source.shape)
        weights = weights * chances[digits].prod(axis=1)
    total = numbers.full(frame.shape(mean.sort), 0)
    for at, weight in enumerate(weights):
        if not weight == 0:  # noqa: SIM201  # a ball may be neither equal nor unequal
            outcome = frame.bind({symbol: values[at] for symbol, values in entries.items()})
            total = total + outcome_value(mean, outcome) * weight
    return total


@MEANS.of("provided", "known_if")
def _guarded(term: Term, frame: Frame) -> Value:
    value, condition = term.args
    try:
        require(conjuncts(condition), frame, failure=Unmet)
    except Undefined:
        if term.op == "provided":
            raise
        raise means.FormDoesNotApply("no exact law is known") from None
    return frame(value)


@MEANS.of("pole")
def _pole(term: Term, frame: Frame) -> Value:
    residue, gap = term.args
    if frame(gap > 0) is False and frame(build("ne", residue, 0)):
        raise Undefined("a mean that diverges")
    return frame(Term("known_if", [residue / gap, gap > 0]))


@MEANS.of("basis")
def _basis(term: Term, frame: Frame) -> Value:
    key, size = term.args
    positions = np.arange(frame.size(size))[:, None]
    return np.where(positions == frame.integer(key), frame.numbers.number(1), frame.numbers.number(0))


@MEANS.of("at_least_once")
def _at_least_once(term: Term, frame: Frame) -> Value:
    chance, count = term.args
    p, n = frame(chance), frame(count)
    if isinstance(p, arb) and p < 0.5:
        return -(n * (-p).log1p()).expm1()
    return frame(1 - (1 - chance) ** count)


def _by_segments(probability: Term, frame: Frame[Pointwise]) -> Value:
    """For an event in one number whose law and crossings are known. Those cut the line into segments.

    One point of a segment tells whether the event holds on it, and the law's tails give its mass. Around each
    crossing of a law on the integers, the nearest integer is a segment to itself, so ties are decided by the
    event as it was written.
    """
    event, symbol = probability.args
    law, numbers = symbol.args[0], frame.numbers
    ends = zip(means.support_of(symbol), (-math.inf, math.inf), strict=True)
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
            return means.uniform_tails(*arguments)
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
        with suppress(Undefined):
            found.append(frame.numbers.bracket(frame(point)))
    return found


def _nearest_integers(brackets: list[tuple[Fraction, Fraction]]) -> list[tuple[Edge, Edge]]:
    """The segment (m - 1, m] of the integer m nearest to each crossing."""
    if any(high - low > Fraction(1, 4) for low, high in brackets):
        raise Indeterminate("a threshold that is not known to within an integer")
    return [(Fraction(round(low) - 1), Fraction(round(low))) for low, _ in brackets]
