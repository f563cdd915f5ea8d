"""Best constants: the most demanding values that no point seen so far rules out.

Search at the present values, add the worst points found to a pool, move the values until the whole pool
is satisfied, and search again. A point at which the statement is undefined rules values out too, and one
that leaves the domain as the values move rules them out no longer. Such points do not say how far to
move, so the values are then bracketed.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, product

import numpy as np

from boundcheck.certify.constants import defeat_every_value, is_undefined_for_every_value
from boundcheck.certify.examination import PRECISIONS, domain_conditions, examine
from boundcheck.claims.evidence import Drift, Violation
from boundcheck.claims.points import Point
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.search.problem import Problem
from boundcheck.search.rounding import simple_near
from boundcheck.search.run import Search
from boundcheck.search.sample import charts
from boundcheck.search.sample.explorer import VISIT
from boundcheck.search.sample.landscape import Suspect
from boundcheck.search.witness.refining import simplest
from boundcheck.search.witness.shrinking import shrunk_undefined
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue, Ragged
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.sorts import INTEGER, Scalar, sizes
from boundcheck.terms.term import Term

REACH = 16.0  # of the constants' coordinates: values from about 1e-7 to 1e7
_ROUNDS = 9
_BRACKETINGS = 16
_TIGHT, _ROOMY = 1e-3, 1.5  # room to spare, in coordinates
_LARGE_SIZE = 200
_DRIFT = 0.05  # in coordinates, for each doubling of a size
_MOST_ENTRIES = 5000
_FAR_OUT, _FAR_ROOM, _FAR_WORK = Fraction(2**3000), 0.1, 100_000
Values = dict[Term, Fraction]


@dataclass
class BestConstants:
    """`values` is empty if no values within reach satisfy every point."""

    values: Values = field(default_factory=dict)
    safe: list[Values] = field(default_factory=list)  # simple values, with ever more room to spare


@dataclass(frozen=True)
class _Limit:
    """A point that ruled some values out."""

    search: Search
    suspect: Suspect | None = None  # if floats found it
    point: Point | None = None  # if it is exact
    is_undefined: bool = False

    @classmethod
    def seen_by(cls, search: Search, *, in_floats: bool) -> "_Limit | None":
        judge, deepest = search.judge, search.explorer.deepest
        if judge.undefined is not None:
            return cls(search, point=judge.undefined, is_undefined=True)
        if deepest is not None and deepest.margin < -1e-7 and (in_floats or search.found or judge.doubt):
            return cls(search, deepest)
        return cls(search, point=search.found.point) if search.found else None

    def exact(self, tolerance: float) -> Point:
        point = self.search.judge.exact(self.suspect, tolerance) if self.suspect else self.point or {}
        return {symbol: point[symbol] for symbol in self.search.problem.variables}

    @property
    def unbounded_size(self) -> Fraction:
        """The largest of its sizes that have no upper end."""
        known = self.suspect.landscape.sizes if self.suspect else self.point or {}
        endless = (size for size in self.search.problem.sizes if is_infinite(size.args[0].args[1]))
        return max((known[size] for size in endless), default=Fraction(0))

    def in_floats(self, numbers: Floats) -> dict[Term, Value]:
        if self.suspect is None:
            return {symbol: numbers.convert(value) for symbol, value in self.exact(0).items()}
        values = {s: numbers.number(v) for s, v in self.suspect.landscape.sizes.items()}
        return values | self.suspect.values


class ConstantSearch:
    def __init__(self, statement: Statement, meter: Meter, seed: int) -> None:
        self._statement, self._meter, self._seed = statement, meter, seed
        self.problem = Problem(statement)
        self._constants = tuple(sorted(statement.expanded.constants, key=lambda constant: constant.depth))
        self._pool: list[_Limit] = []
        self._place = self._start = np.zeros(len(self._constants))
        self._easier = np.zeros(len(self._constants))  # the direction in which each constant asks for less
        self._clear: Value = None  # the nearest place beyond `_place` at which a search found nothing
        self._moves: list[tuple[Fraction, Value]] = []  # the size of each limit, and the place that it set
        self._searches = 0
        self.open_tie = ""  # why values that nothing ruled out were not accepted either
        self._publish()

    def run(self, work: float) -> None:
        """Keeps `best` current, so that it is still of use if time runs out."""
        search = self._first_search(work / _ROUNDS / 4)
        for attempt in range(_ROUNDS):
            search.survey(work / _ROUNDS)
            search.probe()
            if limit := _Limit.seen_by(search, in_floats=True):
                if not self._obey(limit, self._place):
                    return
                if limit.is_undefined or self._has_escaped(limit):
                    self._bracket(work / _ROUNDS / 2)
                    return
                search = self._search_at(self._values_at(self._place))
            elif not self._pool and attempt == 0 and search.explorer.tightest is not None:
                # Nothing rules these values out, so ask for as much as is within reach.
                self._place = -REACH * self._direction(_Limit(search, search.explorer.tightest))
                search = self._search_at(self._values_at(self._place))

    def _first_search(self, work: float) -> Search:
        """At values that leave some point in the domains, if a few tries find such."""
        if self.limits_the_points:
            for coordinate in (0, 2, -2, 6, -6, 12, -12):
                place = np.full(len(self._constants), float(coordinate))
                search = self._search_at(self._values_at(place))
                search.survey(work)
                if search.explorer.ledger.admissible:
                    self._place = self._start = place
                    self._publish()
                    return search
        return self._search_at(self._values_at(self._place))

    def _bracket(self, work: float) -> None:
        """Leap ahead until a search finds nothing, then halve the distance back to the pool's limit."""
        far, room, end = None, _ROOMY, self._meter.spent + 4 * _BRACKETINGS * work
        for _ in range(_BRACKETINGS):
            place = self._with_room(self._place, room) if far is None else (self._place + far) / 2
            search = self._search_at(self._values_at(place))
            search.run(work)
            if limit := _Limit.seen_by(search, in_floats=False):
                if not self._obey(limit, place):
                    return
                room *= 2
                if far is not None and np.dot(far - self._place, self._easier) < 0:
                    far = self._clear = None
            else:
                far = place
                self._clear = place if search.explorer.ledger.admissible else self._clear
            self._publish()
            if self._meter.spent > end or (far is not None and np.abs(far - self._place).max() < _TIGHT):
                return

    def survivor(self, work: float) -> Search | None:
        """A search that finds no fault with the least generous of the safe values, if one does."""
        for values, place in zip(self.best.safe, self._safe_places, strict=True):
            search = self._trial(values, work)
            if limit := _Limit.seen_by(search, in_floats=False):
                if not self._obey(limit, place):
                    return None
            elif search.judge.open_tie:  # a strict inequality whose sides cannot be told apart
                self.open_tie = search.judge.open_tie
            elif search.judge.admissible or search.explorer.ledger.admissible:
                return search
        return None

    def _trial(self, values: Values, work: float) -> Search:
        search = self._search_at(values)
        search.run(work)
        return search

    def _search_at(self, values: Values) -> Search:
        """It begins near the point that last mattered, and at larger sizes, where many constants are set."""
        search = Search(Problem(self._statement, values), self._meter, self._seed + self._searches)
        self._searches += 1
        suspect = self._pool[-1].suspect if self._pool else None
        if suspect is None or not search.choices.admits(suspect.landscape.sizes):
            return search
        search.explorer.visit(suspect.landscape.sizes, VISIT / 2, near=suspect, stops_early=False)
        for size, value in suspect.landscape.sizes.items():
            if larger := search.choices.changed(suspect.landscape.sizes, size, 3 * value):
                search.explorer.carry(suspect, larger, VISIT / 2)
        return search

    def _frame_for(self, places: Value, frame: Frame) -> Frame:
        """A frame with a new batch axis, along which the constants take these coordinates."""
        values: dict[Term, Value] = {}
        for constant, column in zip(self._constants, places.T, strict=True):
            values[constant] = charts.decode(constant, [column], Frame(frame.numbers, values, column.shape))
        return frame.bind(values, len(places))

    def _floats_at(self, place: Value) -> dict[Term, float]:
        numbers = Floats(self._meter)
        with numbers.active():
            frame = self._frame_for(place[None], Frame(numbers, {}))
        # Where one constant leaves another no value, any number will do: it is in no domain.
        return {c: float(np.nan_to_num(frame(c)[0])) for c in self._statement.expanded.constants}

    def _values_at(self, place: Value) -> Values:
        floats = self._floats_at(place)
        return {c: simple_near(value, 0 if c.sort == INTEGER else 1e-9) for c, value in floats.items()}

    def _with_room(self, place: Value, room: float) -> Value:
        return place + room * self._easier

    def _short_values(self, place: Value, room: float) -> Values:
        """Numbers of few digits, with about this much room."""
        near, far = (self._floats_at(self._with_room(place, share * room)) for share in (0.5, 1.5))
        values = self._values_at(self._with_room(place, room))
        for constant, value in values.items():
            low, high = sorted((near[constant], far[constant]))
            roundings = (Fraction(f"{float(value):.{digits}g}") for digits in range(1, 10))
            values[constant] = next((short for short in roundings if low <= short <= high), value)
        return values

    def _margins(self, limit: _Limit, places: Value) -> tuple[Value, Value]:
        """For many values of the constants: the margin at one point, and whether that is excluded."""
        numbers, problem = Floats(self._meter), self.problem
        numbers.draws = Draws(self._seed, 8000)
        conditions = (*(c for s in problem.variables for c in domain_conditions(s)), *problem.hypotheses)
        is_excluded, is_defined = np.zeros(len(places), dtype=bool), np.ones(len(places), dtype=bool)
        try:
            with numbers.active():
                frame = self._frame_for(places, Frame(numbers, {})).bind(limit.in_floats(numbers))
                for symbol in problem.variables:
                    is_shaped = all(size.free.isdisjoint(self._constants) for size in sizes(symbol.sort))
                    if not is_shaped and frame.declared_shape(symbol) != np.shape(frame(symbol)):
                        return np.full(len(places), TIE), ~is_excluded
                for condition in conditions:
                    if not condition.free.isdisjoint(self._constants):
                        is_excluded |= is_defined & (frame(condition) < 0)
                        is_defined &= ~np.isnan(frame(condition))
                margin = np.where(is_defined, frame(problem.conclusion), np.nan)
        except Ragged:  # a constant decides a size
            each = [self._margins(limit, place[None]) for place in places] if len(places) > 1 else []
            margin = np.concatenate([own for own, _ in each] or [[np.nan]])
            is_excluded = np.concatenate([own for _, own in each] or [[False]])
        except NoValue:
            margin = np.full(len(places), np.nan)
        margin = np.nan_to_num(margin, nan=-1) if limit.is_undefined else margin
        return np.where(is_excluded, TIE, margin), is_excluded

    def _allowed(self, places: Value) -> Value:
        return np.all([~(self._margins(limit, places)[0] < 0) for limit in self._pool], axis=0)

    def _has_escaped(self, limit: _Limit) -> bool:
        """Whether the present values satisfy the point only by leaving it out."""
        (margin,), (is_excluded,) = self._margins(limit, self._place[None])
        return bool(is_excluded or not margin < _TIGHT)

    def _direction(self, limit: _Limit) -> Value:
        steps = np.eye(len(self._constants))
        for length in (1, 4, REACH):
            margins = [self._margins(limit, self._place + sign * length * steps)[0] for sign in (1, -1)]
            up, down = (np.where(margin == TIE, 0, np.nan_to_num(margin)) for margin in margins)
            self._easier = np.where(self._easier == 0, np.sign(up - down), self._easier)
        return self._easier

    def _obey(self, limit: _Limit, seen_at: Value) -> bool:
        """Go to the nearest place that this point and the whole pool allow, if there is one."""
        self._pool.append(limit)
        self._place = np.clip(seen_at, -REACH, REACH)
        count = len(self._constants)
        ray = self._place + np.linspace(0, 2 * REACH, 129)[:, None] * self._direction(limit)
        axis = np.linspace(-REACH, REACH, max(3, int(2000 ** (1 / count))))
        grid = np.array(list(product(axis, repeat=count)))
        for places in (np.clip(ray, -REACH, REACH), grid):
            allowed = places[self._allowed(places)]
            if len(allowed):
                inside, outside = allowed[np.abs(allowed - self._place).sum(axis=1).argmin()], self._place
                self._easier = np.where(self._easier == 0, np.sign(inside - outside), self._easier)
                for _ in range(5):
                    line = np.linspace(outside, inside, 33)
                    first = max(1, int(np.argmax([*self._allowed(line)[:-1], True])))
                    outside, inside = line[first - 1], line[first]
                self._place = inside
                self._moves.append((limit.unbounded_size, inside))
                self._publish()
                return True
        self.best = BestConstants()
        return False

    def _publish(self) -> None:
        if not self._pool:
            self.best = BestConstants(self._values_at(self._start), [self._values_at(self._start)])
            self._safe_places = [self._start]
            return
        is_ahead = self._clear is not None and np.dot(self._clear - self._place, self._easier) >= 0
        place = self._clear if is_ahead else self._place
        self._safe_places = [self._with_room(place, room) for room in (_TIGHT, _ROOMY)]
        values = self._values_at(self._place)
        self.best = BestConstants(values, [self._short_values(place, room) for room in (_TIGHT, _ROOMY)])

    def limiting_points(self) -> Iterator[Point]:
        """Ever closer roundings of the point that sets the best values, unless it is too large to show."""
        if self._pool and sum(map(np.size, self._pool[-1].in_floats(Floats()).values())) <= _MOST_ENTRIES:
            yield from map(self._pool[-1].exact, (1e-4, 1e-9))

    @property
    def is_limited(self) -> bool:
        return bool(self._pool)

    @property
    def moves_with_size(self) -> bool:
        """Whether the values were still moving fast when a large size with no end last doubled."""
        size, place = self._moves[-1] if self._moves else (Fraction(0), None)
        earlier = [(n, other) for n, other in self._moves if _LARGE_SIZE / 10 <= n <= size / 2]
        if size < _LARGE_SIZE or not earlier:
            return False
        smaller, other = earlier[-1]
        return bool(np.abs(place - other).max() > _DRIFT * math.log2(size / smaller))

    def fails_far_out(self) -> bool:
        """Whether values with some room fail beyond the reach of floats, as C does for log(log(x)) <= C."""
        values = self._values_at(self._with_room(self._safe_places[0], _FAR_ROOM))
        for point, family in product(islice(self.limiting_points(), 1), _families(self.problem)):
            if len(family) != 1:
                continue
            moved = {s: _far_along(value, family.get(s.name)) for s, value in point.items()}
            meter = Meter(allowance=_FAR_WORK)
            outcome = examine(self._statement, values | moved, meter, precisions=PRECISIONS[:1])
            if isinstance(outcome, Violation):
                return True
        return False

    @property
    def may_be_unbounded(self) -> bool:
        """Whether no values were left, or those left are set by a point at the edge of the search."""
        suspect = self._pool[-1].suspect if self._pool else None
        is_at_edge = suspect is not None and np.abs(suspect.coordinates).max(initial=0) > REACH
        return not self.best.values or is_at_edge

    def refutation(self, work: float) -> Violation | None:
        """A point or a family that defeats every value, made from a counterexample to very generous ones."""
        for place in (self._place - self._easier / 10, REACH / 4 * self._easier, self._start):
            search = self._trial(self._values_at(place), work / 2)
            if search.found is None:
                continue
            # The simplest may fail only just, so that a slightly more generous value saves it.
            points = [_Limit(search, point=simplest(search, search.found).point).exact(0)]
            if search.explorer.deepest is not None:
                points.append(_Limit(search, search.explorer.deepest).exact(1e-2))
            for point, family in product(points, _families(self.problem)):
                with suppress(NoValue), self._meter.at_most(work / 4):
                    if violation := defeat_every_value(self._statement, point, family, self._meter):
                        return violation
        return None

    def undefined_point(self, work: float) -> tuple[Point, dict[str, Drift]] | None:
        """A point or a family at which no value of the constants makes the statement defined."""
        limits = [limit for limit in self._pool if limit.is_undefined]
        for limit in limits[:1] + limits[1:][-1:]:
            simple = replace(limit, point=shrunk_undefined(limit.search.judge, limit.point or {}, work / 4))
            for family, point in product(_families(self.problem), (simple.exact(0), limit.exact(0))):
                with suppress(NoValue), self._meter.at_most(work / 4):
                    if is_undefined_for_every_value(self._statement, point, family, self._meter):
                        return point, family
        return None

    @property
    def limits_the_points(self) -> bool:
        """Whether a constant stands in a domain or an assumption."""
        hypotheses = (*self.problem.variables, *self.problem.hypotheses)
        return any(not part.free.isdisjoint(self._constants) for part in hypotheses)

    @property
    def met_undefined_point(self) -> bool:
        return any(limit.is_undefined for limit in self._pool)


def _far_along(value: Value, drift: Drift | None) -> Value:
    if drift is None:
        return value
    return (value - Fraction(drift.anchor)) * _FAR_OUT**drift.power + Fraction(drift.anchor)


def _families(problem: Problem) -> Iterator[dict[str, Drift]]:
    """No movement; then each variable alone, out or towards an end; then pairs."""
    drifts = []
    for symbol in problem.free:
        ends = symbol.args[0].args if isinstance(symbol.sort, Scalar) else ()
        finite = [str(end.value) for end in ends if not is_infinite(end) and end.value]
        anchors = dict.fromkeys([*finite, "0"])
        drifts += [(symbol.name, Drift("0", 1)), *((symbol.name, Drift(anchor, -1)) for anchor in anchors)]
    yield {}
    yield from ({name: drift} for name, drift in drifts)
    yield from (dict(pair) for pair in product(drifts[:12], repeat=2) if pair[0][0] < pair[1][0])
