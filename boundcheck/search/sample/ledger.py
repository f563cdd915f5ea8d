"""The account of a search: which distinct points were tried, how each came out, and what they covered."""

import math
import sys
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from functools import lru_cache

import numpy as np

from boundcheck.certify.ratios import BEYOND
from boundcheck.claims.evidence import Coverage
from boundcheck.claims.points import Point
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.search.problem import Problem
from boundcheck.search.sample.landscape import WHOLE, Batch, Landscape, Suspect, holds_in_floats
from boundcheck.terms.sorts import INTEGER, Matrix
from boundcheck.terms.term import Term

_MOST_KEYS = 10_000_000  # later points go uncounted, which bounds the memory


class Standing(Enum):
    HELD = "the statement holds there"
    TIED = "it holds if sides that agree to within rounding or sampling error are equal"
    UNDECIDED = "nothing could tell"


class Tally:
    """A point is known by a hash of its floats, so a count can be too low but never too high."""

    def __init__(self, variables: Sequence[Term]) -> None:
        self._variables = variables
        self._keys: dict[Standing, list[Value]] = {each: [np.zeros(0, np.uint64)] for each in Standing}
        self._stored = 0
        self.sizes: dict[str, tuple[int, int]] = {}
        self.ranges: dict[str, tuple[float, float]] = {}

    def add_batch(self, frame: Frame, rows: dict[Standing, Value]) -> None:
        """The points of a frame of floats, with a mask for each standing."""
        (count,) = frame.batch
        values = [frame(symbol) for symbol in self._variables]
        columns = [v.reshape(count, -1) if np.ndim(v) else np.full((count, 1), v) for v in values]
        keys = _hashed(np.hstack([np.zeros((count, 0)), *columns]))
        for standing, mask in rows.items():
            self._store(standing, keys[mask])
        counted = rows[Standing.HELD] | rows[Standing.TIED]
        for symbol, column in zip(self._variables, columns, strict=True):
            if (seen := column[counted]).size:
                self._cover(symbol, seen.min(), seen.max())

    def add_point(self, point: Point, standing: Standing) -> None:
        groups = [np.ravel(point[symbol]).tolist() for symbol in self._variables]
        floats = [list(map(_as_float, group)) for group in groups]
        row = [entry for group in floats for entry in group]
        if max(map(abs, row), default=0) < WHOLE:
            self._store(standing, _hashed(np.array([row])))
        else:
            self._store(standing, np.array([hash(tuple(map(tuple, groups))) % 2**64], np.uint64))
        if standing == Standing.UNDECIDED:
            return
        for symbol, group, near in zip(self._variables, groups, floats, strict=True):
            # Comparing fractions is slow, and most points lie well within what is covered.
            low, high = self.ranges.get(symbol.name, (math.inf, -math.inf))
            if group and not low <= min(near) <= max(near) <= high:
                self._cover(symbol, min(group), max(group))

    def counts(self) -> dict[Standing, int]:
        """Each point once, under the best standing that it ever had."""
        counts, keys, so_far = {}, [], 0
        for standing in Standing:
            keys += self._keys[standing]
            is_new = any(map(len, self._keys[standing]))
            counts[standing] = _distinct(np.concatenate(keys)) - so_far if is_new else 0
            so_far += counts[standing]
        return counts

    def _store(self, standing: Standing, keys: Value) -> None:
        if len(keys) and self._stored < _MOST_KEYS:
            self._stored += len(keys)
            self._keys[standing].append(keys)

    def _cover(self, symbol: Term, low: Value, high: Value) -> None:
        if symbol.sort == INTEGER:
            least, greatest = self.sizes.get(symbol.name, (int(low), int(high)))
            self.sizes[symbol.name] = min(least, int(low)), max(greatest, int(high))
            return
        low, high = _inside(low, math.inf), _inside(high, -math.inf)
        first, last = self.ranges.get(symbol.name, (low, high))
        self.ranges[symbol.name] = min(first, low), max(last, high)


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
                self.tie = Suspect(landscape, batch, int(extremity.argmin()))
                self._tie_extremity = extremity.min()
        elif self.tie is None and tied.any():
            self.tie = Suspect(landscape, batch, int(tied.argmax()))
        if self._problem.ratio is not None and batch.violated.any():
            self._record_violations(landscape, batch, _in_batch(self._problem.ratio, batch.frame))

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
            ratios = _in_batch(self._problem.ratio, frame)
            if (holding := ratios[(held | tied) & (ratios > 0) & (margin > 0)]).size:
                self._tightest = max(self._tightest, min(holding.max(), 1))
                if is_random:
                    self._typical += list(holding[:: max(1, len(holding) // 20)])

    def _record_violations(self, landscape: Landscape, batch: Batch, ratios: Value) -> None:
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
        event_ratio = self._event_ratio and in_three_digits(min(self._event_ratio, BEYOND))
        return Coverage(
            held + tied,
            self.tally.sizes,
            closest_margin=in_three_digits(closest) if np.isfinite(closest) else None,
            tightest_ratio=float(f"{self._tightest:.6g}") if np.isfinite(self._tightest) else None,
            typical_ratio=in_three_digits(float(np.median(self._typical))) if self._typical else None,
            event_ratio=event_ratio,
            sampled=self.draws is not None,
            ranges=self.tally.ranges,
            ties=tied or None,
            undecided=undecided or None,
            smallest_probability=None if self.draws is None else 1 / self.draws,
            complemented=self._problem.is_complemented,
        )


def _in_batch(term: Term, frame: Frame) -> Value:
    with frame.numbers.active():
        return np.broadcast_to(frame(term), frame.batch)


def _as_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return sys.float_info.max if value > 0 else -sys.float_info.max


def _inside(end: Value, inwards: float) -> float:
    """As a float, which for a point a hair inside an open end must not be that end."""
    if not isinstance(end, Fraction):
        return float(end) + 0.0
    rounded = _as_float(end)
    is_a_hair_off = 0 < abs(Fraction(repr(rounded)) - end) * 10**25 < abs(end)
    if is_a_hair_off and (end > Fraction(repr(rounded))) == (inwards > 0):
        return math.nextafter(rounded, inwards)
    return math.ulp(0) * (1 if end > 0 else -1) if end and not rounded else rounded


def _hashed(rows: Value) -> Value:
    bits = (rows + 0.0).view(np.uint64)  # adding zero makes −0 into 0
    # Simple floats differ only in their highest bits, which a product would push out.
    bits ^= bits >> np.uint64(32)
    return bits @ _weights(rows.shape[1])


@lru_cache(maxsize=256)
def _weights(width: int) -> Value:
    return np.random.default_rng(width).integers(2**64, size=width, dtype=np.uint64) | np.uint64(1)


def _distinct(keys: Value) -> int:
    keys.sort()
    return 1 + int(np.count_nonzero(keys[1:] != keys[:-1]))
