"""The search for one statement's counterexamples. Its effort is counted in work, so it repeats exactly."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, zip_longest

import numpy as np

from boundcheck.lowering.logic import TIE
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.signals import Meter, NoValue
from boundcheck.search import proposals
from boundcheck.search.cells import Cells
from boundcheck.search.descent import evolve, polish
from boundcheck.search.judging import Counterexample, Judge, Lead
from boundcheck.search.landscape import Batch, Cell, Landscape
from boundcheck.search.ledger import Ledger
from boundcheck.search.problem import Problem
from boundcheck.search.shrinking import Shrinker

_GLANCE = 8_000  # work for a first look at one choice of sizes
_VISIT = 90_000  # for a look and a descent
_DEAR = 250_000  # for one look, past which larger sizes are not tried
_REFINING = 400_000  # for each of shrinking and finding the worst violation
_ISLANDS = 10
_MOST_FOR_GRADIENTS = 300


class Hunt:
    def __init__(self, problem: Problem, meter: Meter, seed: int) -> None:
        self.problem, self.meter = problem, meter
        self._rng = np.random.default_rng(seed)
        self.judge = Judge(problem, meter, self._rng)
        self.ledger = Ledger(problem)
        self.found: Counterexample | None = None
        self.worst: Counterexample | None = None
        self.deepest: Lead | None = None  # the worst violation that floats have seen
        self.tightest: Lead | None = None  # the least margin among random points that hold
        self._cells = Cells(problem, meter, self._rng)
        self._landscapes: dict[tuple[Fraction, ...], Landscape] = {}
        self._records: dict[Landscape, tuple[float, Value]] = {}  # the best score in each, and where
        self._lead: Lead | None = None  # a violation in floats that has not been judged yet
        self._suspects: list[Lead] = []
        self._probing = self._searching = self._confirming = 0.0
        self._origin: Lead | None = None
        self._plan = self._visits()

    def run(self, work: float) -> Counterexample | None:
        """Search on for about this much work, or until a counterexample is certified."""
        end = self.meter.spent + work
        while self.found is None and self.meter.spent < end:
            before = self.meter.spent
            if not next(self._plan, False):
                break
            self._searching += self.meter.spent - before
            self._judge_leads()
        return self.found

    def survey(self, work: float) -> None:
        """Search on in floats alone, for the worst violation."""
        end = self.meter.spent + work
        while self.meter.spent < end - work / 3 * (self.deepest is not None) and next(self._plan, False):
            self._lead = None
        self._deepen(end)

    def probe_suspects(self) -> None:
        """After a survey: settle in exact arithmetic that some point is admissible, and whether any is undefined."""
        for suspect in self._suspects[:15]:
            self.judge.probe(suspect)

    def resume_from(self, lead: Lead) -> None:
        """Begin near a point that mattered to another search of the same statement."""
        self._records[lead.landscape] = TIE, lead.coordinates
        self._visit(lead.landscape.cell, _VISIT / 2, origin=lead.landscape, hasty=False)
        del self._records[lead.landscape]

    def _visits(self) -> Iterator[bool]:
        """Small sizes first, then ever larger ones, then descents at random sizes and near the best."""
        smallest, seen = self._cells.smallest(), []
        for cell in islice(smallest, 12):
            seen.append(cell)
            yield self._visit(cell, _GLANCE * (1 if self.problem.sizes else 4), descend=False)
        if not self.problem.free and not self.problem.sizes:
            return
        for cell in seen[:3]:
            yield self._visit(cell, _VISIT / 2)
        climbs = [self._climb(symbol) for symbol in self.problem.sizes]
        for _ in zip_longest(
            *climbs, (self._visit(cell, _GLANCE, descend=False) for cell in islice(smallest, 30))
        ):
            yield True
        while True:
            self.meter.charge(200)
            if self._records and self.problem.sizes and self._rng.random() < 0.3:
                yield self._visit_near_best()
            else:
                cell = (
                    self._cells.random()
                    if self.problem.free
                    else next(smallest, None) or self._cells.random()
                )
                yield cell is None or self._visit(cell, _VISIT * self._rng.choice([0.5, 1, 1, 2]))

    def _climb(self, symbol: object) -> Iterator[bool]:
        for offset in self._cells.ladder(symbol):
            before, cell = self.meter.spent, self._cells.with_one_large(symbol, offset)
            if cell is not None:
                yield self._visit(cell, 2 * _GLANCE, descend=False, origin=self._best())
            if self.meter.spent - before > _DEAR / 4 or self.found or self._lead:
                return

    def _best(self) -> Landscape | None:
        """A landscape whose best score is among the lowest. A margin that has all but vanished is an equality."""
        ranked = sorted(
            self._records,
            key=lambda landscape: (0 < self._records[landscape][0] < 1e-9, self._records[landscape][0]),
        )
        return ranked[min(int(self._rng.geometric(0.5)) - 1, len(ranked) - 1)] if ranked else None

    def _visit_near_best(self) -> bool:
        origin = self._best()
        assert origin is not None
        cell = self._cells.near(origin.cell) if self._rng.random() < 0.7 and origin.cost < _GLANCE else None
        return self._visit(cell or origin.cell, _VISIT, origin=origin)

    def _landscape(self, cell: Cell) -> Landscape:
        key = tuple(cell.values())
        if key not in self._landscapes:
            self._landscapes[key] = Landscape(self.problem, cell, self.meter, self._rng)
        return self._landscapes[key]

    def _assess(self, landscape: Landscape, coordinates: Value, *, is_random: bool = False) -> Batch:
        batch = landscape.assess(coordinates)
        self.ledger.record(landscape, batch, is_random=is_random)
        if batch.violated.any():
            lead = Lead(landscape, batch, int(np.where(batch.violated, batch.margin, 0).argmin()))
            self._lead = min(lead, self._lead or lead, key=lambda each: each.margin)
            self.deepest = min(lead, self.deepest or lead, key=lambda each: each.margin)
        elif (
            is_random
            and (room := np.where(batch.admissible & (batch.margin > 1e-6), batch.margin, TIE)).min() < TIE
        ):
            lead = Lead(landscape, batch, int(room.argmin()))
            self.tightest = min(lead, self.tightest or lead, key=lambda each: each.margin)
        return batch

    def _visit(
        self,
        cell: Cell,
        work: float,
        *,
        descend: bool = True,
        origin: Landscape | None = None,
        hasty: bool = True,
    ) -> bool:
        """Sample at one choice of sizes, then descend from the best points. A hasty visit ends at a violation."""
        start = self.meter.spent
        try:
            with self.meter.at_most(work + _DEAR):
                landscape = self._landscape(cell)
                link = self.problem.links[self._rng.integers(len(self.problem.links))]
                points, scores = self._sample(
                    landscape, link, start + (work / 4 if descend else work), origin
                )
                if descend and landscape.dimension and not (hasty and self._lead):
                    for _ in self._descent(landscape, link, points, scores, start + work):
                        if hasty and self._lead:
                            break
                    self._note_suspects(landscape, self._assess(landscape, points), scores < 1e-9)
                best = int(scores.argmin())
                if scores[best] < self._records.get(landscape, (TIE,))[0]:
                    self._records[landscape] = float(scores[best]), points[best].copy()
        except NoValue as failure:
            self.judge.obstacle = f"it needs {failure}"
            self._probe_cell(cell)
        return True

    def _probe_cell(self, cell: Cell) -> None:
        """Where floats fail and there is nothing to draw, the sizes alone are a point."""
        if not self.problem.free and self._probing < _REFINING:
            before = self.meter.spent
            with self.meter.at_most(_DEAR):
                self.judge.examine({**self.problem.constants, **cell})
            self._probing += self.meter.spent - before

    def _sample(
        self, landscape: Landscape, link: object, end: float, origin: Landscape | None
    ) -> tuple[Value, Value]:
        """Starts for descent: the best points, and the best of a few chosen at random."""
        points, scores = [], []
        is_large = max(landscape.cell.values(), default=0) > 200
        while not points or (
            self.meter.spent < end and landscape.dimension and not self._lead and len(points) < 6
        ):
            count = landscape.affordable(end - self.meter.spent, 2000)
            pilot = 5 if is_large else 40
            coordinates = landscape.propose(
                max(count, pilot) if landscape.dimension and landscape.cost == np.inf else count
            )
            if origin is not None and not points and landscape.dimension:
                coordinates = np.vstack([coordinates, landscape.carried(self._records[origin][1], origin)])
            batch = self._assess(landscape, coordinates, is_random=True)
            self._note_suspects(landscape, batch, batch.suspect)
            points.append(coordinates)
            scores.append(batch.score(link))
        pool, ranks = np.vstack(points), np.concatenate(scores)
        groups = self._rng.integers(len(ranks), size=(_ISLANDS - 3, max(1, min(12, len(ranks) // 10))))
        chosen = np.concatenate(
            [
                np.argsort(ranks, kind="stable")[:3],
                groups[np.arange(len(groups)), ranks[groups].argmin(axis=1)],
            ]
        )
        return pool[chosen], ranks[chosen]

    def _descent(
        self, landscape: Landscape, link: object, points: Value, scores: Value, end: float
    ) -> Iterator[None]:
        def score(coordinates: Value) -> Value:
            return self._assess(landscape, coordinates).score(link)

        work = end - self.meter.spent
        is_smooth = landscape.dimension <= _MOST_FOR_GRADIENTS and not landscape.draws.used
        per_step = landscape.affordable(work / 25, 2000)
        starts = min(_ISLANDS, per_step // landscape.dimension) or int(per_step * 3 > landscape.dimension)
        turn = self.meter.spent + work * (self._rng.choice([0, 0.4, 0.4, 1]) if is_smooth and starts else 1)
        stages = [(evolve(landscape, score, points, scores, min(24, max(2, per_step // len(points)))), turn)]
        for stage, until in stages:
            while self.meter.spent < until:
                yield next(stage)
        if self.meter.spent < end:
            chosen = self._rng.permutation(np.argsort(scores, kind="stable")[: 2 * starts])[:starts]
            subset, values = points[chosen], scores[chosen]
            for _ in polish(landscape, score, subset, values):
                points[chosen], scores[chosen] = subset, values
                yield None
                if self.meter.spent > end:
                    return

    def _note_suspects(self, landscape: Landscape, batch: Batch, suspect: Value) -> None:
        """Queue points for exact arithmetic: any that may be undefined first, and a sound one last."""
        unvalued = np.isnan(batch.margin) & batch.admissible
        doubtful = np.flatnonzero(suspect & batch.admissible & ~unvalued)
        rows = [*np.flatnonzero(unvalued)[:3], *doubtful[:1], *self._rng.permutation(doubtful)[:12]]
        rows += [*self._rng.permutation(np.flatnonzero(unvalued))[:12], *np.flatnonzero(batch.admissible)[:1]]
        self._suspects = [Lead(landscape, batch, int(row)) for row in dict.fromkeys(rows)] + self._suspects[
            :20
        ]
        self._is_blind = batch.suspect.sum() > 0.5 * batch.admissible.sum()

    def _judge_leads(self) -> None:
        lead, self._lead = self._lead, None
        before = self.meter.spent
        if lead is not None and self._confirming < _REFINING + self._searching / 2:
            with suppress(NoValue):
                self._confirm(lead)
            self._confirming += self.meter.spent - before
        allowance = 3 * _GLANCE + self._searching * (1.5 if self._suspects and self._is_blind else 0.2)
        while self._suspects and self.found is None and self._probing < allowance:
            suspect, before = self._suspects.pop(0), self.meter.spent
            self.found, self._origin = self.judge.probe(suspect), suspect
            self._probing += self.meter.spent - before
        self._suspects = []

    def _confirm(self, lead: Lead) -> None:
        for candidate in dict.fromkeys([self._at_smaller_sizes(lead), lead]):
            self.found, self._origin = self.judge.confirm(candidate), candidate
            if self.found is not None:
                return

    def _at_smaller_sizes(self, lead: Lead) -> Lead:
        """Bisect each size, looking for a violation near the known one."""
        end = self.meter.spent + 2 * _REFINING
        for symbol in self.problem.sizes:
            low = self._cells.least(symbol, {s: v for s, v in lead.landscape.cell.items() if s != symbol})
            while low < lead.landscape.cell[symbol] and self.meter.spent < end:
                high = lead.landscape.cell[symbol]
                middle = Fraction(
                    (low + high) // 2 if high < 4 * max(low, 4) else int((max(low, 1) * high) ** 0.5)
                )
                cell = self._cells.changed(lead.landscape.cell, symbol, middle)
                self._lead = None
                if cell is not None:
                    self._records[lead.landscape] = lead.margin, lead.coordinates
                    self._visit(cell, _VISIT / 2, origin=lead.landscape)
                lead, low = (lead, middle + 1) if self._lead is None else (self._lead, low)
        self._lead = None
        return lead

    def shrink(self) -> None:
        assert self.found is not None and self._origin is not None
        self.worst = self.found
        if self.found.violation.sampling is None:
            with suppress(NoValue):
                self.found = Shrinker(self.judge, self.found).shrunk(
                    self._simple_rivals(self._origin.landscape), _REFINING
                )

    def _deepen(self, end: float) -> None:
        while self.deepest and self.deepest.margin > -1 + 1e-9 and self.meter.spent < end:
            origin = self.deepest.landscape
            self._records[origin] = self.deepest.margin, self.deepest.coordinates
            is_cheap = origin.cost < 50 and self._rng.random() < 0.6
            self._lead = None
            self.meter.charge(_GLANCE)
            self._visit(
                (is_cheap and self._cells.near(origin.cell)) or origin.cell,
                _VISIT,
                origin=origin,
                hasty=False,
            )

    def find_worst(self) -> None:
        assert self.found is not None and self.worst is not None
        if self.found.violation.sampling is not None:
            return
        self._deepen(self.meter.spent + _REFINING)
        with suppress(NoValue), self.meter.at_most(_REFINING):
            worst = self.deepest and self.judge.confirm(self.deepest, keep=0.999)
            candidates = [self.found, self.worst, *([worst] if worst else [])]
            self.worst = max(candidates, key=lambda each: each.violation.relative)

    def _simple_rivals(self, landscape: Landscape) -> list[object]:
        batch = self._assess(
            landscape, landscape.propose(landscape.affordable(_VISIT / 2, 3000), [proposals.simple])
        )
        sizes = sum(
            (np.abs(np.log(np.abs(v) + (v == 0))) + (v != 0) + (v < 0) / 5).reshape(len(v), -1).sum(axis=1)
            for v in batch.values.values()
        )
        rows = (
            [row for row in np.argsort(sizes, kind="stable") if batch.violated[row]] if batch.values else []
        )
        return [self.judge.exact(Lead(landscape, batch, int(row)), 1e-6) for row in rows[:12]]
