"""Best constants: the most demanding values that no point seen so far rules out.

Search at the present values, add the worst points found to a pool, move the values until the whole pool
is satisfied, and search again.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

import numpy as np

from boundcheck.certify.constants import defeat_every_value
from boundcheck.certify.examination import domain_conditions
from boundcheck.claims.evidence import Drift, Violation
from boundcheck.claims.points import Point
from boundcheck.claims.statement import Statement
from boundcheck.lowering.draws import Draws
from boundcheck.lowering.floats import Floats
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.logic import TIE
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.signals import Meter, NoValue
from boundcheck.search import charts
from boundcheck.search.explorer import VISIT
from boundcheck.search.hunt import Hunt
from boundcheck.search.landscape import Lead
from boundcheck.search.problem import Problem
from boundcheck.search.refining import simplest
from boundcheck.search.rounding import simple_near
from boundcheck.symbolic.domains import is_infinite
from boundcheck.symbolic.sorts import INTEGER, Scalar
from boundcheck.symbolic.term import Term

REACH = 16.0  # of the constants' coordinates: values from about 1e-7 to 1e7
_ROUNDS = 9


@dataclass
class BestConstants:
    """`values` is empty if no values within reach satisfy every point."""

    hunt: Hunt  # the latest
    values: dict[Term, Fraction] = field(default_factory=dict)
    safe: list[dict[Term, Fraction]] = field(default_factory=list)  # simple values with room to spare
    attained_at: Point | None = None


class ConstantSearch:
    def __init__(self, statement: Statement, meter: Meter, seed: int) -> None:
        self._statement, self._meter, self._seed = statement, meter, seed
        self._constants = statement.expanded.constants
        self._pool: list[tuple[Hunt, Lead]] = []
        self._place = np.zeros(len(self._constants))
        self._easier = np.zeros(len(self._constants))  # the direction in which each constant asks for less
        self.best = BestConstants(self._hunt_at(self._values_at(self._place)))

    def _frame_for(self, places: Value, frame: Frame) -> Frame:
        """A frame with a new batch axis, along which the constants take these coordinates."""
        values: dict[Term, Value] = {}
        for constant, column in zip(self._constants, places.T, strict=True):
            values[constant] = charts.decode(constant, [column], Frame(frame.numbers, values, column.shape))
        return frame.bind(values, len(places))

    def _values_at(self, place: Value, tolerance: float = 1e-9) -> dict[Term, Fraction]:
        numbers = Floats(self._meter)
        with numbers.active():
            frame = self._frame_for(place[None], Frame(numbers, {}))
        return {
            c: simple_near(float(frame(c)[0]), 0 if c.sort == INTEGER else tolerance) for c in self._constants
        }

    def _hunt_at(self, values: dict[Term, Fraction]) -> Hunt:
        return Hunt(Problem(self._statement, values), self._meter, self._seed + len(self._pool))

    def _margins(self, lead: Lead, places: Value) -> Value:
        """The margin at one point for many values of the constants."""
        numbers, problem = Floats(self._meter), lead.landscape.problem
        numbers.draws = Draws(self._seed, 8000)
        values = {s: numbers.number(v) for s, v in lead.landscape.cell.items()}
        values |= {symbol: value[lead.row] for symbol, value in lead.batch.values.items()}
        with numbers.active():
            frame = self._frame_for(places, Frame(numbers, values))
            margin = np.broadcast_to(frame(problem.conclusion), len(places))
            conditions = (*(c for s in problem.variables for c in domain_conditions(s)), *problem.hypotheses)
            for condition in (c for c in conditions if not c.free.isdisjoint(self._constants)):
                margin = np.where(frame(condition) < 0, TIE, margin)
        return margin

    def _allowed(self, places: Value) -> Value:
        return np.all([~(self._margins(lead, places) < 0) for _, lead in self._pool], axis=0)

    def run(self, work: float) -> None:
        """Keeps `best` current, so that it is still of use if time runs out."""
        hunt = self.best.hunt
        self._publish(hunt)
        for attempt in range(_ROUNDS):
            hunt.survey(work / _ROUNDS)
            if hunt.explorer.deepest is not None and hunt.explorer.deepest.margin < -1e-7:
                self._pool.append((hunt, hunt.explorer.deepest))
                if not self._move():
                    self.best = BestConstants(hunt)
                    return
                hunt = self._hunt_at(self._values_at(self._place))
                self._resume(hunt)
            elif not self._pool and attempt == 0 and hunt.explorer.tightest is not None:
                # Nothing rules these values out, so ask for as much as is within reach.
                self._place = -REACH * self._direction(hunt.explorer.tightest)
                hunt = self._hunt_at(self._values_at(self._place))
            hunt.probe()
            self._publish(hunt)

    def _resume(self, hunt: Hunt) -> None:
        """Begin near the point that last mattered, and at larger sizes, where many constants are set."""
        for _, lead in self._pool[-1:]:
            hunt.explorer.visit(lead.landscape.cell, VISIT / 2, near=lead, hasty=False)
            for size, value in lead.landscape.cell.items():
                if larger := hunt.cells.changed(lead.landscape.cell, size, 3 * value):
                    hunt.explorer.carry(lead, larger, VISIT / 2)

    def _direction(self, lead: Lead) -> Value:
        steps = np.eye(len(self._constants))
        for length in (1, 4, REACH):
            up, down = (
                np.nan_to_num(self._margins(lead, self._place + sign * length * steps)) for sign in (1, -1)
            )
            self._easier = np.where(
                self._easier == 0,
                np.sign(np.where(up == TIE, 0, up) - np.where(down == TIE, 0, down)),
                self._easier,
            )
        return self._easier

    def _move(self) -> bool:
        """Go to the nearest place that the whole pool allows, if there is one."""
        count = len(self._constants)
        ray = self._place + np.linspace(0, 2 * REACH, 129)[:, None] * self._direction(self._pool[-1][1])
        grid = np.array(
            list(product(np.linspace(-REACH, REACH, max(3, int(2000 ** (1 / count)))), repeat=count))
        )
        for places in (np.clip(ray, -REACH, REACH), grid):
            allowed = places[self._allowed(places)]
            if len(allowed):
                inside, outside = allowed[np.abs(allowed - self._place).sum(axis=1).argmin()], self._place
                for _ in range(5):
                    line = np.linspace(outside, inside, 33)
                    first = max(1, int(np.argmax([*self._allowed(line)[:-1], True])))
                    outside, inside = line[first - 1], line[first]
                self._place = inside
                return True
        return False

    def _publish(self, hunt: Hunt) -> None:
        place = self._place if self._pool else 0 * self._place
        safe = [self._values_at(place + room * self._easier, room / 2) for room in (1e-3, 1.5)]
        limiting = self._pool[-1][0].judge.exact(self._pool[-1][1], 1e-4) if self._pool else None
        variables = limiting and {symbol: limiting[symbol] for symbol in hunt.problem.variables}
        self.best = BestConstants(
            hunt, self._values_at(place), safe if self._pool else [self._values_at(place)], variables
        )

    @property
    def may_be_unbounded(self) -> bool:
        """Whether no values were left, or those left are set by a point at the edge of the search."""
        return not self.best.values or any(
            np.abs(lead.coordinates).max(initial=0) > REACH for _, lead in self._pool[-1:]
        )

    def refutation(self, work: float) -> Violation | None:
        """A point or a family that defeats every value, made from a counterexample to very generous ones."""
        for place in (self._place - self._easier / 10, REACH / 4 * self._easier):
            hunt = self._hunt_at(self._values_at(place))
            self._resume(hunt)
            if (found := hunt.run(work / 2)) is None:
                continue
            simple = simplest(hunt, found).point
            point = {symbol: simple[symbol] for symbol in hunt.problem.variables}
            for family in _families(hunt.problem):
                try:
                    with self._meter.at_most(work / 4):
                        if violation := defeat_every_value(self._statement, point, family, self._meter):
                            return violation
                except NoValue:
                    continue
        return None


def _families(problem: Problem) -> Iterator[dict[str, Drift]]:
    """No movement; then each variable alone, out or towards an end; then pairs."""
    drifts = []
    for symbol in problem.free:
        ends = symbol.args[0].args if isinstance(symbol.sort, Scalar) else ()
        anchors = dict.fromkeys(
            [*(str(end.value) for end in ends if not is_infinite(end) and end.value), "0"]
        )
        drifts += [(symbol.name, Drift("0", 1)), *((symbol.name, Drift(anchor, -1)) for anchor in anchors)]
    yield {}
    yield from ({name: drift} for name, drift in drifts)
    yield from (dict(pair) for pair in product(drifts[:12], repeat=2) if pair[0][0] < pair[1][0])
