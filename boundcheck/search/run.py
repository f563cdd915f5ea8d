"""The search for one statement's counterexamples. Its effort is counted in work, so it repeats exactly."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np

from boundcheck.certify.examination import examine
from boundcheck.certify.outcomes import Holds
from boundcheck.claims.evidence import Coverage
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.search.exact.enumeration import Enumeration
from boundcheck.search.exact.judging import CERTIFYING, MOST_TO_PROBE, Counterexample, Judge
from boundcheck.search.exact.landmarks import Landmarks
from boundcheck.search.exact.members import members
from boundcheck.search.exact.plain import plain_points, without_idle_arrays
from boundcheck.search.exact.zeros import zeros
from boundcheck.search.problem import Problem
from boundcheck.search.sample.explorer import SHORT_VISIT, VISIT, Explorer
from boundcheck.search.sample.landscape import Suspect
from boundcheck.search.sample.ledger import Standing
from boundcheck.search.sizes.choices import SizeChoices
from boundcheck.search.sizes.itinerary import itinerary
from boundcheck.support.meter import Meter, OutOfTime
from boundcheck.support.signals import NoValue

_CONFIRMING = 400_000  # work, beyond a share of the search's, for violations that then fail to be certified
_RESIZING = 500_000
_NEIGHBOURS = 0.02  # the share of a run that is kept for those of the closest point
_ZEROS = 0.04  # the share that may be added to it, to solve for poles and strict ties
_GRACE = 1.0  # seconds
_SAMPLING_WORK = 400_000
_PILOT_DRAWS, _MOST_DRAWS = 500, 1_000_000
_STANDARD_ERRORS = 4
_FAR_APART = 0.2  # estimates that cross by this margin are no tie


@dataclass
class _SideTask:
    """Steps that are taken between visits, for as long as they keep within a share of the visits' work."""

    steps: Iterator[Counterexample | None]
    advance: float  # work that it may take in any case
    share: float
    spent: float = 0.0


class Search:
    def __init__(self, problem: Problem, meter: Meter, seed: int) -> None:
        self.problem, self.meter, self._seed = problem, meter, seed
        rng = np.random.default_rng(seed)
        self.judge, self.choices = Judge(problem, meter, rng), SizeChoices(problem, meter, rng)
        self.explorer = Explorer(problem, meter, rng, self.judge.ledger)
        self.found: Counterexample | None = None
        self._itinerary = itinerary(self.explorer, self.choices)
        self._landmarks = Landmarks(self.explorer, self.judge, self.choices)
        self._is_finished = False  # a statement without variables has had its turn
        self._searching = self._confirming = self._probing = 0.0  # work so far

    def run(self, work: float) -> Counterexample | None:
        """Search on for about this much work, or until a counterexample is certified."""
        if not self.problem.variables and not self._is_finished:
            self.found, self._is_finished = _decide_closed(self.explorer, self.judge), True
        end = self.meter.spent + work * (1 - _NEIGHBOURS)
        if self._is_open and self.has_few_points:
            self._attend(self._side_tasks[-1])
        while self._is_open and self.meter.spent < end and self._advance():
            self._confirm()
            if self._is_open:
                for task in self._side_tasks:
                    self._attend(task)
            self.probe()
        self._attend(_SideTask(self._landmarks.neighbours(), SHORT_VISIT / 2 + work * _NEIGHBOURS, 0))
        if not self.problem.constants:
            self._attend(_SideTask(zeros(self.explorer, self.judge), work * _ZEROS, 0))
        return self.found

    @property
    def _is_open(self) -> bool:
        if self.found is not None or self._is_finished:
            return False
        return self._enumeration is None or not self._enumeration.is_finished

    @property
    def has_few_points(self) -> bool:
        return self._enumeration is not None and self._enumeration.is_tiny

    @cached_property
    def _enumeration(self) -> Enumeration | None:
        table = members(self.problem, self.meter) if self.problem.variables else None
        return None if table is None else Enumeration(self.judge, table, self._seed)

    @cached_property
    def _side_tasks(self) -> list[_SideTask]:
        landmarks = _SideTask(self._landmarks.steps(), SHORT_VISIT, 0.08)
        if (enumeration := self._enumeration) is None:
            return [landmarks]
        advance = _CONFIRMING / 2 if enumeration.is_tiny else SHORT_VISIT
        return [landmarks, _SideTask(enumeration.steps(), advance, 10 if enumeration.is_complete else 0.2)]

    def _attend(self, task: _SideTask) -> None:
        while self._is_open and task.spent < task.advance + task.share * self._searching:
            before = self.meter.spent
            try:
                self.found = next(task.steps)
            except (StopIteration, NoValue):
                return
            self._confirm()
            task.spent += max(self.meter.spent - before, 100)

    def worst_enumerated(self, work: float) -> list[Counterexample]:
        """The worst violation among the points of a small domain, if it has one that can be certified."""
        if self._enumeration is None or not self._enumeration.is_complete:
            return []
        return list(filter(None, [self._enumeration.worst(work)]))

    def has_admissible_point(self) -> bool:
        """Whether it is certain that some point meets the hypotheses."""
        return bool(self.judge.admissible) or self._has_plain_point

    @cached_property
    def _has_plain_point(self) -> bool:
        hypotheses = without_idle_arrays(self.problem.statement.expanded)
        # A proof should not be lost because the search has used up the time.
        meter = Meter(max(self.meter.deadline, time.monotonic() + _GRACE), allowance=CERTIFYING)
        search = Search(Problem(hypotheses, self.problem.constants), meter, self._seed)
        with suppress(NoValue, OutOfTime):
            for point in plain_points(search.judge, search.choices):
                if isinstance(examine(hypotheses, point, meter), Holds):
                    return True
                if meter.spent > CERTIFYING / 4:
                    break
            if hypotheses.variables != self.problem.variables:
                search.run(VISIT)
        return bool(search.judge.admissible)

    def coverage(self) -> Coverage:
        judge, ledger = self.judge, self.explorer.ledger
        with suppress(OutOfTime):
            if (tie := ledger.tie) is not None and not ledger.has_met:
                is_large = tie.landscape.dimension > MOST_TO_PROBE
                ledger.has_met = is_large or judge.sides_meet(judge.exact(tie, 0.0))
        # Ties in floats are believed unless each one that balls looked into was beyond them too.
        coverage = ledger.coverage(trusts_ties=judge.confirmed > 0 or not judge.lost)
        if not self.problem.variables:
            return replace(coverage, exhaustive=coverage.points > 0, rigorous=judge.confirmed > 0)
        if self._enumeration is None or not self._enumeration.is_exhaustive:
            return coverage
        return replace(coverage, exhaustive=True, rigorous=self._enumeration.is_rigorous, undecided=None)

    def survey(self, work: float) -> None:
        """Search on in floats alone, for the worst violation."""
        end = self.meter.spent + work
        while self.meter.spent < end - (work / 3 if self.explorer.deepest else 0) and self._advance():
            self.explorer.violation = None
        self.deepen(end - self.meter.spent)

    def deepen(self, work: float) -> None:
        """Descend from the worst violation, at its sizes and at others nearby."""
        end, explorer = self.meter.spent + work, self.explorer
        while (suspect := explorer.deepest) and suspect.margin > -1 + 1e-9 and self.meter.spent < end:
            self.meter.charge(SHORT_VISIT)
            choice = suspect.landscape.sizes
            moves = suspect.landscape.cost < 50 and explorer.rng.random() < 0.6
            neighbour = self.choices.near(choice) if moves else None
            explorer.violation = None
            explorer.visit(neighbour or choice, VISIT, near=suspect, stops_early=False)

    def _advance(self) -> bool:
        before = self.meter.spent
        visits = list(islice(self._itinerary, 1))
        self._searching += self.meter.spent - before
        return bool(visits)

    def _confirm(self) -> None:
        suspect, before = self.explorer.violation, self.meter.spent
        if suspect is not None and self._confirming < _CONFIRMING + self._searching / 2:
            for candidate in dict.fromkeys([self._at_smaller_sizes(suspect), suspect]):
                try:
                    # A point so extreme is probably an artefact of rounding, so it gets less work.
                    with self.meter.at_most(_CONFIRMING / 2 if candidate.extremity > 10 else CERTIFYING):
                        self.found = self.found or self.judge.confirm(candidate)
                except NoValue as failure:
                    self.judge.give_up(candidate, failure)
            if self.found is None:
                self.explorer.distrust(suspect)
            self._confirming += self.meter.spent - before
        self.explorer.violation = None

    def probe(self) -> None:
        """Spend a share of the work on points that floats cannot decide: most of it, if they decide few."""
        explorer = self.explorer
        allowance = 3 * SHORT_VISIT + self._searching * (1.2 if explorer.is_blind else 0.15)
        suspects, explorer.suspects = explorer.suspects, []
        unreachable, explorer.unreachable = explorer.unreachable, []
        before = self.meter.spent
        for choice, reason in unreachable:
            self.judge.obstacle = f"it needs {reason}"
            if not self.problem.free and self._probing < allowance:
                self.found = self.found or self.judge.decide({**self.problem.constants, **choice})
        for suspect in suspects:
            if self.found is None and self._probing + self.meter.spent - before < allowance:
                self.found = self.judge.probe(suspect)
        self._probing += self.meter.spent - before

    def _at_smaller_sizes(self, suspect: Suspect) -> Suspect:
        """Bisect each size, looking for a violation near the known one."""
        end, explorer = self.meter.spent + _RESIZING, self.explorer
        for symbol in self.problem.sizes:
            others = {size: n for size, n in suspect.landscape.sizes.items() if size != symbol}
            low = self.choices.least(symbol, others)
            while low < (high := suspect.landscape.sizes[symbol]) and self.meter.spent < end:
                is_near = high <= 4 * abs(low) + 16
                middle = Fraction((low + high) // 2 if is_near else math.isqrt(int((abs(low) + 1) * high)))
                explorer.violation = None
                if (choice := self.choices.changed(suspect.landscape.sizes, symbol, middle)) is not None:
                    explorer.visit(choice, VISIT * 0.6, near=suspect)
                suspect, low = (explorer.violation, low) if explorer.violation else (suspect, middle + 1)
        return suspect


def _decide_closed(explorer: Explorer, judge: Judge) -> Counterexample | None:
    """A statement without variables is evaluated rigorously, or sampled if it has no exact law."""
    point = dict(judge.problem.constants)
    found = judge.decide(point, 4 * CERTIFYING)
    if found or judge.confirmed or judge.undecided or judge.undefined is not None:
        return found
    try:
        return _by_sampling(explorer, judge)
    except NoValue as failure:
        judge.obstacle = f"it needs {failure}"
    return None


def _by_sampling(explorer: Explorer, judge: Judge) -> Counterexample | None:
    point, meter = dict(judge.problem.constants), judge.meter
    before = meter.spent
    (pilot,) = judge.estimates([point], draws=_PILOT_DRAWS)
    cost = (1 + meter.spent - before) / _PILOT_DRAWS
    if pilot < 0 and (found := judge.by_sampling(point)):
        return found
    landscape = explorer.landscape({})
    affordable = min(_MOST_DRAWS, max(_PILOT_DRAWS, _SAMPLING_WORK / cost))
    unit = 10 ** int(math.log10(affordable))
    draws = landscape.draws.count = int(affordable // unit * unit)
    batch = landscape.assess(landscape.propose(1), checks_noise=False)
    margin = float(batch.margin[0])
    if -TIE < margin < 0 and not judge.doubt and (found := judge.by_sampling(point, seen_in=draws)):
        return found
    is_tied = margin < _STANDARD_ERRORS / math.sqrt(draws) or margin == TIE
    if math.isnan(margin):
        judge.obstacle = "a mean or a probability in it could not be estimated"
        judge.ledger.refusal = landscape.draws.refusal
    elif judge.problem.is_strict and is_tied and margin != TIE:
        judge.open_tie = f"{draws:,} draws cannot tell its sides apart, and it is false if they are equal"
    elif -TIE < margin < -_FAR_APART:
        judge.open_tie = f"{draws:,} draws find it false, but they are too few to refute it"
    elif not judge.doubt:
        rows = {Standing.HELD: batch.admissible & (not is_tied), Standing.TIED: batch.admissible & is_tied}
        judge.ledger.count(batch.frame, batch.margin, rows, is_random=False)
    return None
