"""Looking at one choice of sizes in floats: sample, descend, and keep what deserves a closer look."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

import numpy as np

from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.numbers import Value
from boundcheck.search.problem import Problem
from boundcheck.search.sample.descent import descend
from boundcheck.search.sample.landscape import Batch, Landscape, SizeChoice, Suspect
from boundcheck.search.sample.ledger import Ledger
from boundcheck.search.ties import strict_gap
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue, TooLarge
from boundcheck.terms.term import Term

SHORT_VISIT = 8_000  # work for a first look at one choice of sizes
VISIT = 70_000  # for a look and a descent
_OVERRUN = 120_000  # about how far past its work a visit may go
_STARTS = 10
_LEAST_PILOT = 5
_PILOT_NUMBERS = 4000  # coordinates in a first batch
_ORDINARY = 8  # orders of magnitude
_TIGHT = 1e-5
_SHORT = 8  # an axis up to this long is searched well as a whole
_VANISHED = 1e-9  # a margin this small is probably an equality


def _lower(first: Suspect, second: Suspect | None) -> Suspect:
    return first if second is None or first.margin < second.margin else second


class Explorer:
    def __init__(self, problem: Problem, meter: Meter, rng: np.random.Generator, ledger: Ledger) -> None:
        self.problem, self.meter, self.rng, self.ledger = problem, meter, rng, ledger
        self.violation: Suspect | None = None  # the worst since this was last cleared
        self.deepest: Suspect | None = None  # the worst of all
        self.first: Suspect | None = None  # the first admissible point
        self.tightest: Suspect | None = None  # the least margin among random points that hold
        self.suspects: list[Suspect] = []  # points that floats cannot decide, the most telling first
        self.is_blind = False  # most of the latest points were such
        self.unreachable: list[tuple[SizeChoice, str]] = []  # sizes at which floats failed, and why
        self.vanishing: list[tuple[Term, Suspect]] = []  # where descents left a strict link next to no room
        self._hit: Suspect | None = None
        self._trusted = np.inf  # the extremity up to which floats are believed
        self._ceilings = list(np.log([np.inf, 3e4, 1000, 60]))  # for integers, lowered if those are expensive
        self._landscapes: dict[tuple[Fraction, ...], Landscape] = {}
        self._records: dict[Landscape, tuple[float, Suspect]] = {}

    def closest(self) -> Suspect | None:
        """The best point so far."""
        return min(self._records.values(), key=lambda record: record[0])[1] if self._records else None

    def promising(self) -> Suspect | None:
        """The best point of a landscape that is among the best so far."""
        ranked = sorted(self._records.values(), key=lambda record: (0 < record[0] < _VANISHED, record[0]))
        return ranked[min(int(self.rng.geometric(0.5)), len(ranked)) - 1][1] if ranked else None

    def distrust(self, suspect: Suspect) -> None:
        """A violation was not confirmed. If it was an extreme one, stop being drawn to the like."""
        if suspect.extremity > _ORDINARY:
            self._trusted = min(self._trusted, 0.75 * suspect.extremity)
            self._records.pop(suspect.landscape, None)
            self.deepest = None

    def assess(self, landscape: Landscape, coordinates: Value, *, is_random: bool = False) -> Batch:
        if self._ceilings[0] < np.inf:
            for span in landscape.integers:
                coordinates[:, span] = np.minimum(coordinates[:, span], self._ceilings[0])
        batch = landscape.assess(coordinates)
        if self._trusted < np.inf and batch.violated.any():
            doubtful = batch.violated & (batch.extremity() > self._trusted)
            batch.violated, batch.suspect = batch.violated & ~doubtful, batch.suspect | doubtful
        self.ledger.record(landscape, batch, is_random=is_random)
        if self.first is None and batch.admissible.any():
            self.first = Suspect(landscape, batch, int(batch.admissible.argmax()))
        if batch.violated.any():
            suspect = Suspect(landscape, batch, int(np.where(batch.violated, batch.margin, 0).argmin()))
            self.violation, self.deepest = _lower(suspect, self.violation), _lower(suspect, self.deepest)
        elif is_random:
            room = np.where(batch.admissible & (batch.margin > 1e-6), batch.margin, TIE)
            if room.min() < TIE:
                self.tightest = _lower(Suspect(landscape, batch, int(room.argmin())), self.tightest)
        return batch

    def visit(
        self, choice: SizeChoice, work: float, *, near: Suspect | None = None, stops_early: bool = True
    ) -> Suspect | None:
        """The best point found with about this much work. It may stop at the first violation."""
        start, link = self.meter.spent, self._target()
        descends = work > 2 * SHORT_VISIT and bool(self.problem.free)
        try:
            with self.meter.at_most(work + 3 * _OVERRUN):
                landscape = self.landscape(choice)
                starts, scores = self._sample(landscape, link, start + (work / 4 if descends else work), near)
                if descends and not (stops_early and self.violation):
                    # If a batch is expensive, a descent is worth starting only with a few steps paid for.
                    end = start + max(work, min(8 * landscape.overhead, _OVERRUN))
                    starts = self._descend(starts, scores, link, end, stops_early)
        except NoValue as failure:
            self.unreachable.append((choice, str(failure)))
            # If even the first sizes are too expensive, the fault lies with an integer that is not a size.
            if isinstance(failure, TooLarge) and not self.ledger.valued and len(self._ceilings) > 1:
                del self._ceilings[0]
                return self.visit(choice, work, near=near, stops_early=stops_early)
            return None
        best = starts[int(scores.argmin())]
        if link in self.problem.links and scores.min() < self._records.get(landscape, (TIE,))[0]:
            self._records[landscape] = float(scores.min()), best
        return best

    def carry(self, suspect: Suspect, choice: SizeChoice, work: float) -> Suspect | None:
        """The best way to resize a point, with nothing else tried. None if this much work gives no value."""
        with suppress(NoValue), self.meter.at_most(work):
            # A landscape of its own, since so small a batch would mislead later visits about costs.
            landscape = Landscape(self.problem, choice, self.meter, self.rng)
            batch = self.assess(landscape, landscape.carried(suspect))
            return Suspect(landscape, batch, int(batch.score(self.problem.conclusion).argmin()))
        return None

    def _descend(
        self, starts: list[Suspect], scores: Value, link: Term, end: float, stops_early: bool
    ) -> list[Suspect]:
        landscape, points = starts[0].landscape, np.array([start.coordinates for start in starts])
        self._hit = None
        for _ in descend(landscape, partial(self._score, landscape, link), points, scores, end):
            if stops_early and self.violation:
                break
        batch = self.assess(landscape, points)
        vanished = min(3, (scores < _VANISHED).sum())
        self._keep_suspects(landscape, batch, np.argsort(scores, kind="stable")[:vanished])
        if self._hit is not None:
            self.suspects.insert(0, self._hit)
        if (is_tight := scores < _TIGHT).any() and strict_gap(link) is not None:
            # The least extreme is the least likely to be on its way to an open end.
            row = int(np.where(is_tight, batch.extremity(), np.inf).argmin())
            self.vanishing = [(link, Suspect(landscape, batch, row)), *self.vanishing[:20]]
        return [Suspect(landscape, batch, row) for row in range(len(points))]

    def _score(self, landscape: Landscape, link: Term, coordinates: Value) -> Value:
        batch = self.assess(landscape, coordinates)
        # A descent steps around a pole or a strict tie that it hits, so the first is kept.
        if self._hit is None and (is_open := batch.suspect & ~(batch.margin > -TIE)).any():
            self._hit = Suspect(landscape, batch, int(is_open.argmax()))
        return batch.score(link)

    def _target(self) -> Term:
        """One link at a time, since a link that is always tight would hide the others."""
        seeks_poles = self.problem.hazards and self.rng.random() < 0.15
        links = self.problem.hazards if seeks_poles else self.problem.links
        return links[self.rng.integers(len(links))]

    @property
    def overhead(self) -> float:
        """The work of a batch at the first sizes, however few its points."""
        return next((landscape.overhead for landscape in self._landscapes.values()), 0)

    def landscape(self, choice: SizeChoice) -> Landscape:
        key = tuple(choice.values())
        if key not in self._landscapes:
            self._landscapes[key] = Landscape(self.problem, choice, self.meter, self.rng)
        return self._landscapes[key]

    def _pilot(self, landscape: Landscape, is_expensive: bool) -> int:
        """A small first batch measures the cost of a point, unless only one batch can be afforded."""
        if max(landscape.sizes.values(), default=0) > 200:
            return _LEAST_PILOT
        if is_expensive:
            is_wide = any(landscape.sizes.get(side, 0) > 4 for side in self.problem.sides)
            return _LEAST_PILOT if is_wide else 200
        first = next(iter(self._landscapes.values()))
        by_cost = SHORT_VISIT / first.cost if first.cost < np.inf else np.inf
        return int(max(_LEAST_PILOT, min(40, _PILOT_NUMBERS / landscape.dimension, by_cost)))

    def _batches(self, landscape: Landscape, end: float, near: Suspect | None) -> Iterator[Value]:
        if not landscape.dimension:
            yield landscape.propose(1)
            return
        is_new = landscape.cost == np.inf
        is_expensive = max(self.overhead, near.landscape.overhead if near else 0) > SHORT_VISIT
        pilot = self._pilot(landscape, is_expensive)
        if is_new and is_expensive:
            landscape.overhead = near.landscape.overhead if near else self.overhead
        # Where even the first sizes are large, a small counterexample can only be found inside a large one.
        if next(iter(self._landscapes.values())).longest_axis > _SHORT:
            count = 4 * pilot if is_new else landscape.affordable((end - self.meter.spent) / 4, 2000)
            yield landscape.propose_padded(max(count, 4 * _LEAST_PILOT))
            if self.violation is not None:
                return
        first = landscape.propose(pilot if is_new else landscape.affordable(end - self.meter.spent, 2000))
        yield first if near is None else np.vstack([first, landscape.carried(near)])
        owed = 4 * pilot if is_new and not is_expensive else 0
        for _ in range(5):
            if (owed or self.meter.spent < end) and self.violation is None:
                yield landscape.propose(max(landscape.affordable(end - self.meter.spent, 2000), owed))
            owed = 0

    def _sample(
        self, landscape: Landscape, link: Term, end: float, near: Suspect | None
    ) -> tuple[list[Suspect], Value]:
        """Starts for descent, with their scores: the best points, and the best of a few chosen at random."""
        batches = []
        for coordinates in self._batches(landscape, end, near):
            batches.append(batch := self.assess(landscape, coordinates, is_random=True))
            self._keep_suspects(landscape, batch, self._telling_rows(batch))
            self.is_blind = batch.suspect.sum() > batch.admissible.sum() / 2
        scores = np.concatenate([batch.score(link) for batch in batches])
        count = min(len(scores), landscape.affordable(SHORT_VISIT, _STARTS))
        groups = self.rng.integers(len(scores), size=(count, max(1, min(12, len(scores) // 10))))
        winners = groups[np.arange(count), scores[groups].argmin(axis=1)]
        chosen = np.concatenate([np.argsort(scores, kind="stable")[:3], winners])[:count]
        firsts = np.cumsum([0, *(len(batch.coordinates) for batch in batches)])
        homes = np.searchsorted(firsts, chosen, side="right") - 1
        rows = (chosen - firsts[homes]).tolist()
        starts = [Suspect(landscape, batches[home], row) for home, row in zip(homes, rows, strict=True)]
        return starts, scores[chosen]

    def _telling_rows(self, batch: Batch) -> list[int]:
        """Points that may be undefined, then ties, strict ones first, then one that looks sound."""
        unvalued = np.flatnonzero(batch.suspect & np.isnan(batch.margin))
        tied = np.flatnonzero(batch.suspect & ~np.isnan(batch.margin))
        some_tied, some_unvalued = (self.rng.permutation(rows)[:12] for rows in (tied, unvalued))
        strict = np.flatnonzero(batch.suspect & (batch.margin == -TIE))
        if len(strict):  # the least extreme is the least likely to be mere rounding
            strict = strict[[batch.extremity()[strict].argmin()]]
        sound = np.flatnonzero(batch.admissible)
        return [*strict, *unvalued[:2], *tied[:1], *some_tied, *some_unvalued, *sound[:1]]

    def _keep_suspects(self, landscape: Landscape, batch: Batch, rows: Value) -> None:
        fresh = [int(row) for row in dict.fromkeys(rows) if not batch.violated[row]]
        self.suspects = [Suspect(landscape, batch, row) for row in fresh] + self.suspects[:30]
