"""The search for one statement's counterexamples. Its effort is counted in work, so it repeats exactly."""

import math
from contextlib import suppress
from fractions import Fraction

import numpy as np

from boundcheck.lowering.signals import Meter, NoValue
from boundcheck.search.cells import Cells
from boundcheck.search.explorer import GLANCE, VISIT, Explorer
from boundcheck.search.itinerary import itinerary
from boundcheck.search.judging import Counterexample, Judge
from boundcheck.search.landscape import Lead
from boundcheck.search.problem import Problem

_CONFIRMING = 400_000  # work, beyond a share of the search's, for violations that then fail to be certified
_RESIZING = 500_000
_DONE = object()


class Hunt:
    def __init__(self, problem: Problem, meter: Meter, seed: int) -> None:
        self.problem, self.meter = problem, meter
        rng = np.random.default_rng(seed)
        self.explorer, self.judge = Explorer(problem, meter, rng), Judge(problem, meter, rng)
        self.cells = Cells(problem, meter, rng)
        self.found: Counterexample | None = None
        self._itinerary = itinerary(self.explorer, self.cells)
        self._searching = self._confirming = self._probing = 0.0  # work so far

    def run(self, work: float) -> Counterexample | None:
        """Search on for about this much work, or until a counterexample is certified."""
        end = self.meter.spent + work
        while self.found is None and self.meter.spent < end and self._advance():
            self._confirm()
            self.probe()
        return self.found

    def survey(self, work: float) -> None:
        """Search on in floats alone, for the worst violation."""
        end = self.meter.spent + work
        while self.meter.spent < end - (work / 3 if self.explorer.deepest else 0) and self._advance():
            self.explorer.violation = None
        self.deepen(end - self.meter.spent)

    def deepen(self, work: float) -> None:
        """Descend from the worst violation, at its sizes and at others nearby."""
        end, explorer = self.meter.spent + work, self.explorer
        while (lead := explorer.deepest) and lead.margin > -1 + 1e-9 and self.meter.spent < end:
            self.meter.charge(GLANCE)
            cell = lead.landscape.cell
            neighbour = (
                self.cells.near(cell) if lead.landscape.cost < 50 and explorer.rng.random() < 0.6 else None
            )
            explorer.violation = None
            explorer.visit(neighbour or cell, VISIT, near=lead, hasty=False)

    def _advance(self) -> bool:
        before = self.meter.spent
        went_on = next(self._itinerary, _DONE) is not _DONE
        self._searching += self.meter.spent - before
        return went_on

    def _confirm(self) -> None:
        lead, before = self.explorer.violation, self.meter.spent
        if lead is not None and self._confirming < _CONFIRMING + self._searching / 2:
            for candidate in dict.fromkeys([self._at_smaller_sizes(lead), lead]):
                with suppress(NoValue), self.meter.at_most(self._allowance(candidate)):
                    self.found = self.found or self.judge.confirm(candidate)
            if self.found is None:
                self.explorer.distrust(lead)
            self._confirming += self.meter.spent - before
        self.explorer.violation = None

    def _allowance(self, lead: Lead) -> float:
        """Work for one certificate: plenty, unless the point is so extreme as to be suspect."""
        return _CONFIRMING * (0.5 if lead.batch.extremity()[lead.row] > 10 else 12)

    def probe(self) -> None:
        """Spend a share of the work on points that floats cannot decide: most of it, if they decide few."""
        explorer = self.explorer
        allowance = 3 * GLANCE + self._searching * (1.2 if explorer.is_blind else 0.15)
        suspects, explorer.suspects = explorer.suspects, []
        unreachable, explorer.unreachable = explorer.unreachable, []
        before = self.meter.spent
        for cell, reason in unreachable:
            self.judge.obstacle = f"it needs {reason}"
            if not self.problem.free and self._probing < allowance:
                self.found = self.found or self.judge.decide({**self.problem.constants, **cell})
        for suspect in suspects:
            if self.found is None and self._probing + self.meter.spent - before < allowance:
                self.found = self.judge.probe(suspect)
        self._probing += self.meter.spent - before

    def _at_smaller_sizes(self, lead: Lead) -> Lead:
        """Bisect each size, looking for a violation near the known one."""
        end, explorer = self.meter.spent + _RESIZING, self.explorer
        for symbol in self.problem.sizes:
            low = self.cells.least(
                symbol, {size: n for size, n in lead.landscape.cell.items() if size != symbol}
            )
            while low < (high := lead.landscape.cell[symbol]) and self.meter.spent < end:
                middle = Fraction(
                    (low + high) // 2 if high <= 4 * abs(low) + 16 else math.isqrt(int((abs(low) + 1) * high))
                )
                explorer.violation = None
                if (cell := self.cells.changed(lead.landscape.cell, symbol, middle)) is not None:
                    explorer.visit(cell, VISIT * 0.6, near=lead)
                lead, low = (explorer.violation, low) if explorer.violation else (lead, middle + 1)
        return lead
