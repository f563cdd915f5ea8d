"""The members of domains of integers, as a table with a row for each point."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from boundcheck.certify.examination import frame_at
from boundcheck.claims.points import Point
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.search.problem import Problem
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue, TooLarge, Undefined
from boundcheck.terms.domains import element_domain, is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_MOST_POINTS = 2**20 + 1
_FIRST_POINTS = 30_000  # about as many are listed of a domain that is larger
_MOST_SPANS = 2000  # of one variable, whose ends depend on others


def members(problem: Problem, meter: Meter) -> "Members | None":
    """All the points if they are few enough, or else the first ones. None unless all are integers."""
    if any(element_domain(symbol.args[0]).op != "int" for symbol in problem.variables):
        return None
    for width in (None, max(2, int(_FIRST_POINTS ** (1 / len(problem.variables))))):
        with suppress(NoValue, OverflowError):
            return Members(problem, meter, width)
    return None


class Members:
    """A number is stored as its distance from an origin, which may be past 2^63, and a list as a numeral."""

    def __init__(self, problem: Problem, meter: Meter, width: int | None) -> None:
        """Each variable takes at most `width` values. Raises `TooLarge` if the points are too many."""
        self._problem, self._numbers, self._width = problem, Balls(meter=meter), width
        self.is_complete = width is None
        self._origins: dict[Term, int] = {}
        self.rows = np.zeros((1, 0), np.int64)
        with self._numbers.active():
            for symbol in problem.variables:
                self._extend(symbol)
        meter.charge(self.rows.size / 100)
        if len(problem.variables) > 1 or (len(self.rows) and self.rows[0, 0] < 0):
            self.rows = self.rows[np.argsort(np.abs(self.rows).sum(axis=1), kind="stable")]

    def groups(self, rows: Value, symbols: set[Term]) -> Iterator[tuple[Point, Value]]:
        """Each choice of values that some numbers take in these rows, with the positions of its rows."""
        columns = {s: k for k, s in enumerate(self._problem.variables[: rows.shape[1]]) if s in symbols}
        if any(symbol.sort != INTEGER for symbol in columns):
            raise TooLarge("a range that depends on a list")
        keys = rows[:, list(columns.values())]
        order = np.lexsort(keys.T[::-1]) if columns else np.arange(len(rows))
        starts = 1 + np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1))
        if len(starts) >= _MOST_SPANS and rows is self.rows:
            raise TooLarge("too many ranges")
        if not len(rows):
            return
        for positions in np.split(order, starts):
            row = rows[positions[0]]
            known = {s: Fraction(self._origins[s] + int(row[k])) for s, k in columns.items()}
            yield self._problem.constants | known, positions

    def floats(self, symbol: Term, rows: Value, known: Point) -> Value:
        """A variable's values in rows that agree on all that the domain of a list depends on."""
        column = rows[:, self._problem.variables.index(symbol)]
        origin, offsets = self._decoded(symbol, column, known)
        return offsets + (float(origin) if abs(origin) < 1e300 else math.nan)

    def point(self, row: Value) -> Point:
        point = dict(self._problem.constants)
        for symbol, stored in zip(self._problem.variables, row, strict=True):
            origin, offsets = self._decoded(symbol, np.array([stored]), point)
            point[symbol] = offsets.astype(object)[0] + Fraction(origin)
        return point

    def _decoded(self, symbol: Term, numerals: Value, known: Point) -> tuple[int, Value]:
        if symbol.sort == INTEGER:
            return self._origins[symbol], numerals
        with self._numbers.active():
            frame = frame_at(self._numbers, known)
            span, shape = self._span(symbol, frame), frame.declared_shape(symbol)
        digits = numerals[:, None] // len(span) ** np.arange(math.prod(shape)) % max(len(span), 1)
        return span.start, digits.reshape(len(numerals), *shape)

    def _extend(self, symbol: Term) -> None:
        lows, highs = self._ends(symbol)
        depends_on = {other for part in (symbol.args[0], *lows, *highs) for other in part.free}
        firsts, counts = np.zeros((2, len(self.rows)), np.int64)
        for known, positions in self.groups(self.rows, depends_on):
            try:
                span = self._stored_span(symbol, frame_at(self._numbers, known))
            except Undefined:  # such a domain has no members
                continue
            firsts[positions], counts[positions] = span.start, min(len(span), _MOST_POINTS + 1)
        if counts.sum() > _MOST_POINTS:
            raise TooLarge("too many points")
        column = np.arange(counts.sum()) + np.repeat(firsts - (np.cumsum(counts) - counts), counts)
        self.rows = np.column_stack([np.repeat(self.rows, counts, axis=0), column])

    def _stored_span(self, symbol: Term, frame: Frame) -> range:
        span = self._span(symbol, frame)
        if symbol.sort != INTEGER:
            return range(len(span) ** min(math.prod(frame.declared_shape(symbol)), 64))
        origin = self._origins.setdefault(symbol, min(max(0, span.start), span.stop))
        return range(span.start - origin, span.stop - origin)

    def _span(self, symbol: Term, frame: Frame) -> range:
        lows, highs = ([frame.integer(end) for end in ends] for ends in self._ends(symbol))
        low, high = max(lows, default=None), min(highs, default=None)
        if self._width is None:
            if low is None or high is None:
                raise TooLarge("a domain without an end")
            return range(low, high + 1)
        # The members nearest to zero.
        start = -(self._width // 2) if high is None else min(-(self._width // 2), high + 1 - self._width)
        start = start if low is None else max(start, low)
        return range(start, start + self._width if high is None else min(start + self._width, high + 1))

    def _ends(self, symbol: Term) -> tuple[list[Term], list[Term]]:
        """Bounds from below and from above, by the domain and by assumptions such as n <= 400."""
        ends = integer_ends(element_domain(symbol.args[0]))
        lows, highs = ([] if is_infinite(end) else [end] for end in ends)
        variables = self._problem.variables
        earlier = {*self._problem.constants, *variables[: variables.index(symbol)]}
        for link in self._problem.hypotheses:
            if link.op in ("le", "lt") and all(side.sort == INTEGER for side in link.args):
                small, large = link.args
                if small == symbol and large.free <= earlier:
                    highs.append(large - 1 if link.op == "lt" else large)
                if large == symbol and small.free <= earlier:
                    lows.append(small + 1 if link.op == "lt" else small)
        return lows, highs
