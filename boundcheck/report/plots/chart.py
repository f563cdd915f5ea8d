"""A plot of some curves against one variable, and where its parts go in a box of a fixed size."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal

WIDTH, HEIGHT = 520, 290
LEFT, RIGHT, TOP, BOTTOM = 70, WIDTH - 22, 18, HEIGHT - 46
_MAX_TICKS = 6


@dataclass(frozen=True)
class Series:
    """Values at the chart's points, with NaN for a gap. A band or an error bar runs from `y` to `upper`."""

    label: str
    y: Sequence[float]
    colour: Literal["blue", "orange", "green", "ink"]
    kind: Literal["solid", "dashed", "dotted", "band", "bars"] = "solid"
    upper: Sequence[float] = ()

    @property
    def is_drawn(self) -> bool:
        return any(map(math.isfinite, self.y))


def with_gaps(values: Iterable[float | None]) -> list[float]:
    return [math.nan if value is None else value for value in values]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float  # in the box
    end: float
    log: bool

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float, *, log: bool, pad: float) -> "Scale":
        shown = [math.log10(v) if log else v for v in values if math.isfinite(v) and (v > 0 or not log)]
        low, high = min(shown, default=0), max(shown, default=0)
        room = pad * (high - low) if high > low else abs(low) or 1
        return cls(low - room, high + room, start, end, log)

    def __call__(self, value: float) -> float:
        """NaN where the value cannot be shown."""
        if not math.isfinite(value) or (self.log and value <= 0):
            return math.nan
        share = ((math.log10(value) if self.log else value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, *, whole: bool = False) -> Iterator[tuple[float, str]]:
        if self.log and self.high - self.low > 1.5:
            stride = math.ceil((self.high - self.low) / _MAX_TICKS)
            first = math.ceil(self.low / stride - 1e-9) * stride
            powers = range(first, math.floor(self.high + 1e-9) + 1, stride)
            return ((self(10.0**power), _power_of_ten(power)) for power in powers if power < 308)
        low, high = (10**self.low, 10**self.high) if self.log else (self.low, self.high)
        least = max((high - low) / _MAX_TICKS, 1 if whole else 0)
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return ((self(k * step), f"{k * step:.6g}".replace("-", "−")) for k in multiples)


def _power_of_ten(power: int) -> str:
    return f"{10.0**power:g}" if -2 <= power <= 3 else f"10^{power}".replace("-", "−")


@dataclass(frozen=True)
class Chart:
    caption: str
    x_label: str
    x: Sequence[float]
    series: Sequence[Series]
    title: str = ""
    y_label: str = ""
    log_x: bool = False
    log_y: bool = False
    whole: bool = False  # the variable is an integer, so each point is marked
    witness: float | None = None
    fails: Sequence[bool] = ()  # at each point, whether the statement is false there

    @cached_property
    def across(self) -> Scale:
        return Scale.around(self.x, LEFT, RIGHT, log=self.log_x, pad=0.025)

    @cached_property
    def up(self) -> Scale:
        values = (value for series in self.series for value in (*series.y, *series.upper))
        return Scale.around(values, BOTTOM, TOP, log=self.log_y, pad=0.06)

    def points(self, y: Sequence[float]) -> list[tuple[float, float]]:
        return [(self.across(a), self.up(b)) for a, b in zip(self.x, y, strict=True)]

    def curve(self, series: Series) -> str:
        """The `d` of a series' SVG path."""
        ends = zip(self.points(series.y), self.points(series.upper or series.y), strict=True)
        stretches = groupby(ends, lambda end: math.isnan(end[0][1] + end[1][1]))
        runs = [list(run) for is_gap, run in stretches if not is_gap]
        if series.kind == "bars":
            return "".join(f"M{x:g} {low:g}V{high:g}" for run in runs for (x, low), (_, high) in run)
        outlines = [[low for low, _ in run] for run in runs]
        if series.upper:  # a band returns along its upper edge
            for outline, run in zip(outlines, runs, strict=True):
                outline += [high for _, high in reversed(run)]
        return "".join("M" + " ".join(f"{x:g} {y:g}" for x, y in outline) for outline in outlines)

    def dots(self, series: Series) -> list[tuple[float, float]]:
        if series.kind == "bars":
            points = self.points([(low + high) / 2 for low, high in zip(series.y, series.upper, strict=True)])
        else:
            points = self.points(series.y) if self.whole else []
        return [(x, y) for x, y in points if not math.isnan(y)]

    def failing_spans(self) -> Iterator[tuple[float, float]]:
        """The left end and the width of each stretch in which the statement is false."""
        places = [self.across(x) for x in self.x]
        borders = [LEFT, *((a + b) / 2 for a, b in pairwise(places)), RIGHT]
        for fails, run in groupby(range(len(self.fails)), self.fails.__getitem__):
            positions = list(run)
            if fails:
                left, right = borders[positions[0]], borders[positions[-1] + 1]
                yield round(left, 1), round(right - left, 1)
