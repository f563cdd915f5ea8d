"""The account of what a search has tried."""

import numpy as np

from boundcheck.certify.ratios import BEYOND
from boundcheck.claims.evidence import Coverage
from boundcheck.lowering.logic import TIE
from boundcheck.lowering.numbers import Value
from boundcheck.search.landscape import Batch, Landscape, Lead
from boundcheck.search.problem import Problem
from boundcheck.symbolic.sorts import INTEGER, Matrix


def in_three_digits(value: float) -> float:
    return float(f"{value:.3g}")


class Ledger:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.points = 0  # admissible, and with a value
        self.drawn = 0
        self.admissible = 0
        self.sampled = False
        self._sizes: dict[str, tuple[int, int]] = {}
        self._closest = np.inf
        self._tightest = -np.inf
        self._event_ratio: float | None = None
        self._typical: list[float] = []
        self.records: list[float] = []  # each new greatest ratio among the violations
        self.steepest: Lead | None = None  # where the latest was set
        self.is_mendable = True  # the larger side was never negative at a violation
        # The ratio of two matrices is too dear to compute at every point.
        self._is_scalar = not any(isinstance(arg.sort, Matrix) for t in problem.links for arg in t.args)

    def record(self, landscape: Landscape, batch: Batch, *, is_random: bool) -> None:
        counted = batch.admissible & ~np.isnan(batch.margin)
        self.drawn += len(counted)
        self.admissible += int(batch.admissible.sum())
        self.points += int(counted.sum())
        self.sampled |= landscape.draws.used
        if landscape.draws.event_ratio is not None:
            self._event_ratio = max(self._event_ratio or -np.inf, landscape.draws.event_ratio)
        if not counted.any():
            return
        for symbol in (symbol for symbol in self._problem.variables if symbol.sort == INTEGER):
            seen = np.broadcast_to(batch.frame(symbol), counted.shape)[counted]
            low, high = self._sizes.get(symbol.name, (int(seen[0]), int(seen[0])))
            self._sizes[symbol.name] = min(low, int(seen.min())), max(high, int(seen.max()))
        margins = batch.margin[counted & ~batch.violated]
        self._closest = min(
            self._closest, np.where((margins > 0) & (margins < TIE), margins, 0).min(initial=np.inf)
        )
        if self._problem.ratio is not None and (self._is_scalar or batch.violated.any()):
            with batch.frame.numbers.active():
                ratios = np.broadcast_to(batch.frame(self._problem.ratio), counted.shape)
            self._record_ratios(landscape, ratios, batch, is_random)

    def _record_ratios(self, landscape: Landscape, ratios: Value, batch: Batch, is_random: bool) -> None:
        self.is_mendable &= bool(np.isfinite(ratios[batch.violated]).all())
        excesses = np.where(batch.violated, np.nan_to_num(ratios), 0)
        if excesses.max() > max(self.records[-1:], default=1):
            self.records.append(float(excesses.max()))
            self.steepest = Lead(landscape, batch, int(excesses.argmax()))
        holding = ratios[batch.admissible & (batch.margin > 0) & (ratios > 0)]
        if self._is_scalar and holding.size:
            self._tightest = max(self._tightest, min(holding.max(), 1))
            self._typical += list(holding[:: max(1, len(holding) // 20)]) if is_random else []

    def coverage(self, exact_points: int) -> Coverage:
        return Coverage(
            max(self.points, exact_points),
            self._sizes,
            closest_margin=in_three_digits(self._closest) if np.isfinite(self._closest) else None,
            tightest_ratio=float(f"{self._tightest:.6g}") if np.isfinite(self._tightest) else None,
            typical_ratio=in_three_digits(float(np.median(self._typical))) if self._typical else None,
            event_ratio=None
            if self._event_ratio is None
            else in_three_digits(min(self._event_ratio, BEYOND)),
            sampled=self.sampled,
        )
