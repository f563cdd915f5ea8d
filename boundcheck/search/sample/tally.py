"""Which distinct points were tried, how each came out, and the range that each variable covered."""

import math
import sys
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from functools import lru_cache

import numpy as np

from boundcheck.claims.points import Point
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.search.sample.landscape import WHOLE
from boundcheck.terms.sorts import INTEGER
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
