"""The account of what a search has tried."""

import numpy as np

from boundcheck.certify.ratios import BEYOND
from boundcheck.claims.evidence import Coverage
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.search.problem import Problem
from boundcheck.search.sample.landscape import Batch, Landscape, Suspect, holds_in_floats
from boundcheck.search.sample.tally import Standing, Tally
from boundcheck.terms.sorts import Matrix


def in_three_digits(value: float) -> float:
    return float(f"{value:.3g}")


class Ledger:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.tally = Tally(problem.variables)
        # These count evaluations in floats, with repeats.
        self.admissible = 0
        self.valued = 0
        self.draws: int | None = None  # for one point, if any was sampled
        self.refusal = ""  # what a sample met that left a point without an estimate
        self.tie: Suspect | None = None  # the least extreme point of the first batches that held by a tie
        self.has_met = False  # two sides are known to have agreed
        self._tie_extremity = np.inf
        self._closest = np.inf
        self._tightest = -np.inf
        self._event_ratio: float | None = None
        self._typical: list[float] = []
        self.records: list[float] = []  # each new greatest ratio among the violations
        self.steepest: Suspect | None = None  # where the latest was set
        self.is_mendable = True  # a factor would have mended every violation
        # The ratio of two matrices is too expensive to compute at every point.
        self._is_scalar = not any(isinstance(arg.sort, Matrix) for t in problem.links for arg in t.args)

    def record(self, landscape: Landscape, batch: Batch, *, is_random: bool) -> None:
        self.admissible += int(batch.admissible.sum())
        self.valued += int((batch.admissible & ~np.isnan(batch.margin)).sum())
        if not batch.admissible.any():
            return
        is_usable = batch.admissible & ~batch.violated & ~batch.is_huge
        held, tied = holds_in_floats(np.where(is_usable, batch.margin, np.nan), landscape.draws)
        # Without variables, floats are believed only for a sample.
        if self._problem.variables or landscape.draws.used:
            undecided = batch.admissible & ~held & ~tied
            rows = {Standing.HELD: held, Standing.TIED: tied, Standing.UNDECIDED: undecided}
            self.count(batch.frame, batch.margin, rows, is_random=is_random)
        if is_random and self._tie_extremity > 1 and tied.any():
            extremity = np.where(tied, batch.extremity(), np.inf)
            if extremity.min() < self._tie_extremity:
                self.tie, self._tie_extremity = (
                    Suspect(landscape, batch, int(extremity.argmin())),
                    extremity.min(),
                )
        elif self.tie is None and tied.any():
            self.tie = Suspect(landscape, batch, int(tied.argmax()))
        if self._problem.ratio is not None and batch.violated.any():
            self._record_violations(landscape, batch)

    def count(
        self, frame: Frame[Floats], margin: Value, rows: dict[Standing, Value], *, is_random: bool
    ) -> None:
        """Enter the points of a frame of floats, with a mask for each standing."""
        held, tied, draws = rows[Standing.HELD], rows[Standing.TIED], frame.numbers.draws
        if draws is not None and draws.used:
            self.draws = min(self.draws or draws.count, draws.count)
            self.refusal = draws.refusal or self.refusal
            self.has_met |= bool((margin[tied] < TIE).any())
            if draws.event_ratio is not None:
                self._event_ratio = max(self._event_ratio or -np.inf, draws.event_ratio)
        self.tally.add_batch(frame, rows)
        self._closest = margin[held].min(initial=self._closest)
        if self._problem.ratio is not None and self._is_scalar and (held | tied).any():
            ratios = self._ratios(frame)
            if (holding := ratios[(held | tied) & (ratios > 0) & (margin > 0)]).size:
                self._tightest = max(self._tightest, min(holding.max(), 1))
                if is_random:
                    self._typical += list(holding[:: max(1, len(holding) // 20)])

    def _ratios(self, frame: Frame) -> Value:
        assert self._problem.ratio is not None
        with frame.numbers.active():
            return np.broadcast_to(frame(self._problem.ratio), frame.batch)

    def _record_violations(self, landscape: Landscape, batch: Batch) -> None:
        ratios = self._ratios(batch.frame)
        # A ratio below 1 means that what fails is some other part, such as an equation.
        self.is_mendable &= bool((ratios[batch.violated] > 0.999).all())
        excesses = np.where(batch.violated, np.nan_to_num(ratios), 0)
        if excesses.max() > max(self.records[-1:], default=1):
            self.records.append(float(excesses.max()))
            self.steepest = Suspect(landscape, batch, int(excesses.argmax()))

    def coverage(self, *, trusts_ties: bool = True) -> Coverage:
        counts = self.tally.counts()
        held, tied, undecided = (counts[standing] for standing in Standing)
        if not trusts_ties:
            tied, undecided = 0, undecided + tied
        closest = 0.0 if self.has_met else self._closest
        return Coverage(
            held + tied,
            self.tally.sizes,
            closest_margin=in_three_digits(closest) if np.isfinite(closest) else None,
            tightest_ratio=float(f"{self._tightest:.6g}") if np.isfinite(self._tightest) else None,
            typical_ratio=in_three_digits(float(np.median(self._typical))) if self._typical else None,
            event_ratio=None
            if self._event_ratio is None
            else in_three_digits(min(self._event_ratio, BEYOND)),
            sampled=self.draws is not None,
            ranges=self.tally.ranges,
            ties=tied or None,
            undecided=undecided or None,
            smallest_probability=None if self.draws is None else 1 / self.draws,
            complemented=self._problem.is_complemented,
        )
