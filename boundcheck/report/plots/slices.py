"""The two sides of a refuted link along a line through its witness, where they cross.

Every variable but one keeps the witness's value. Floats suffice, since the picture decides nothing.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from boundcheck.certify.examination import domain_conditions, frame_at
from boundcheck.claims.evidence import Violation
from boundcheck.claims.points import as_point
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.operations.domains import has_coupled_entries, holds_symmetric
from boundcheck.report.plots.chart import Chart, Series
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import element_domain
from boundcheck.terms.latex_names import unicode_name
from boundcheck.terms.layout import ends_in_column
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import INTEGER, List, Matrix, Scalar, sizes
from boundcheck.terms.term import Term

Array = NDArray[np.float64]
_POINTS, _WHOLE_POINTS = 81, 20
_MAX_ENTRIES = 4  # of each vector or matrix
_WORK = 400_000  # in the meter's units, for all the lines through one witness


@dataclass(frozen=True)
class _Line:
    symbol: Term
    entry: tuple[int, ...]
    name: str
    at: float  # the witness's value
    whole: bool  # it takes only integer values


def crossing(statement: Statement, violation: Violation) -> Chart | None:
    """The slice that shows most clearly both where the link holds and where it fails, if any does."""
    if violation.link.op not in ("le", "lt", "eq") or statement.constants:
        return None
    scored: list[tuple[float, Chart]] = []
    numbers = Floats(Meter(allowance=_WORK))
    with numbers.active(), suppress(NoValue, ValueError):
        slicer = _Slicer(statement.expanded, violation, numbers)
        for line in slicer.lines():
            with suppress(NoValue):
                weight = 0.5 if line.entry else 1
                scored += [(_clarity(chart) * weight, chart) for chart in slicer.charts(line)]
    clarity, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if clarity > 0 else None


def _entries_domain(symbol: Term) -> str:
    if symbol.op == "index":
        return "int"
    (domain,) = symbol.args
    return element_domain(domain).op


def _grids(line: _Line) -> Iterator[Array]:
    if line.whole:
        first = line.at - min(_WHOLE_POINTS // 2, abs(line.at) + 2)
        yield first + np.arange(_WHOLE_POINTS, dtype=float)
        if line.at > _WHOLE_POINTS // 2:
            yield np.unique(np.round([*np.geomspace(1, 4 * line.at, _WHOLE_POINTS), line.at]))
        return
    size = abs(line.at) or 1
    yield from (line.at + reach * size * np.linspace(-1, 1, _POINTS) for reach in (2, 12, 0.25, 0.02))
    if line.at > 0:
        yield line.at * np.geomspace(1e-3, 1e3, _POINTS)


def _is_logarithmic(grid: Array) -> bool:
    return bool(grid[0] > 0 and np.ptp(np.diff(grid)) > 0.5 * np.diff(grid).max())


def _inside(measured: Array) -> NDArray[np.intp]:
    return np.flatnonzero(np.isfinite(measured.sum(axis=0)))


def _spread(admissible: Array, witness: float, log_x: bool) -> Array:
    if len(admissible) == _POINTS:
        return admissible
    spacing = np.geomspace if log_x else np.linspace
    return np.unique([*spacing(admissible[0], admissible[-1], _POINTS), witness])


class _Slicer:
    def __init__(self, statement: Statement, violation: Violation, numbers: Floats) -> None:
        self.statement, self.link, self.numbers = statement, expand(violation.link), numbers
        self.compares_matrices = any(isinstance(side.sort, Matrix) for side in self.link.args)
        point = as_point(violation.witness, statement.variables)
        indices = (symbol for symbol in sorted(self.link.free, key=str) if symbol.op == "index")
        self.indices = {symbol: violation.indices[symbol.name] for symbol in indices}
        self.frame = frame_at(numbers, point | self.indices)
        domains = (condition for symbol in statement.variables for condition in domain_conditions(symbol))
        self.conditions = [*domains, *statement.assumptions, *self._guards(statement.conclusion)]
        self.values = {symbol: self.frame(symbol) for symbol in (*self.indices, *point)}

    def _guards(self, part: Term) -> list[Term]:
        """What must hold for the conclusion to assert the link: the ranges and filters around it."""
        if part == self.link:
            return []
        inner = next((arg for arg in part.args if self.link in arg.walk()), self.link)
        match part:
            case Term("all", (_, index, start, stop)) if index in self.indices:
                return [start <= index, index < stop, *self._guards(inner)]
            case Term("or", options):
                known = {*self.indices, *self.statement.variables}
                return [*(~o for o in options if o != inner and o.free <= known), *self._guards(inner)]
        return self._guards(inner)

    def lines(self) -> Iterator[_Line]:
        fixed = {s for symbol in self.statement.variables for size in sizes(symbol.sort) for s in size.free}
        movable = [symbol for symbol in self.values if symbol in self.link.free - fixed]
        for symbol in sorted(movable, key=lambda s: (not isinstance(s.sort, Scalar), s.sort == INTEGER)):
            value, kind = np.asarray(self.values[symbol]), _entries_domain(symbol)
            if has_coupled_entries(kind):
                continue
            entries = (e for e in np.ndindex(value.shape) if not holds_symmetric(kind) or e[-1] == e[-2])
            for entry in islice(entries, _MAX_ENTRIES):
                name = unicode_name(symbol.name) + self._subscript(symbol, entry)
                yield _Line(symbol, entry, name, float(value[entry]), whole=kind == "int")

    def _subscript(self, symbol: Term, entry: tuple[int, ...]) -> str:
        sort, keys = symbol.sort, list(entry[:-1] if ends_in_column(symbol.sort) else entry)
        for axis in range(len(keys)):
            if isinstance(sort, List):
                keys[axis], sort = keys[axis] + self.frame.integer(sort.start), sort.element
        return f"[{', '.join(map(str, keys))}]" if keys else ""

    def charts(self, line: _Line) -> Iterator[Chart]:
        grids = list(_grids(line))
        samples = [
            (grid, measured, _is_logarithmic(grid))
            for grid, measured in zip(grids, self._along(line, grids), strict=True)
            if len(_inside(measured)) > 1
        ]
        if not line.whole and any(len(_inside(measured)) < _POINTS for _, measured, _ in samples):
            # Spend the points where the hypotheses hold.
            logs = [log_x for *_, log_x in samples]
            grids = [_spread(grid[_inside(measured)], line.at, log_x) for grid, measured, log_x in samples]
            samples = list(zip(grids, self._along(line, grids), logs, strict=True))
        for grid, measured, log_x in samples:
            if len(inside := _inside(measured)) > 1:
                kept = slice(inside[0], inside[-1] + 1)
                yield self._described(line, grid[kept], measured[:, kept], log_x)

    def _along(self, line: _Line, grids: list[Array]) -> list[Array]:
        """The margin and the two sides at each point, and NaN where a hypothesis fails."""
        points = np.concatenate(grids)  # a batch costs little more than one point
        moved = np.repeat(np.asarray(self.values[line.symbol])[None], len(points), axis=0)
        np.moveaxis(moved, 0, -1)[line.entry] = points
        outcomes = np.full((3, len(points)), np.nan)
        if line.whole:
            for position, value in enumerate(moved):  # one at a time, since an integer may end a range
                with suppress(NoValue):
                    outcomes[:, position] = self._measured(self._moved(line.symbol, value))
        else:
            outcomes[:] = self._measured(self._moved(line.symbol, moved, len(points)))
        return np.split(outcomes, np.cumsum([len(grid) for grid in grids[:-1]], dtype=int), axis=1)

    def _moved(self, symbol: Term, value: Array, count: int | None = None) -> Frame:
        """What does not depend on the symbol is computed once, in the witness's frame."""
        dependent = {other: kept for other, kept in self.values.items() if symbol in other.free}
        return self.frame.bind(dependent | {symbol: value}, count)

    def _measured(self, frame: Frame) -> Array:
        admissible = np.full(frame.batch, True)
        for condition in self.conditions:
            admissible = admissible & (frame(condition) > 0)
            if not admissible.any():
                return np.full((3, *frame.batch), np.nan)
        small, large = map(frame, self.link.args)
        if self.compares_matrices:
            gap = np.nan_to_num(large - small)
            is_order = self.link.op != "eq"
            small = 0.0
            large = np.linalg.eigvalsh(gap)[..., 0] if is_order else np.linalg.norm(gap, axis=(-2, -1))
        return np.array([np.where(admissible, value, np.nan) for value in (frame(self.link), small, large)])

    def _described(self, line: _Line, x: Array, measured: Array, log_x: bool) -> Chart:
        margin, small, large = measured
        if self.compares_matrices:
            gap = "left − right" if self.link.data else "right − left"
            measure = "norm" if self.link.op == "eq" else "least eigenvalue"
            sides = {f"{measure} of {gap}": large, "zero": small}
        else:
            left, right = (large, small) if self.link.data else (small, large)
            sides = {"left side": left, "right side": right}
        (first, solid), (second, dashed) = sides.items()
        series = [Series(first, solid.tolist(), "blue"), Series(second, dashed.tolist(), "orange", "dashed")]
        both = np.concatenate([small, large])
        both = both[np.isfinite(both)]
        log_y = bool(both.size and both.min() > 0 and both.max() > 200 * both.min())
        caption = (
            f"The statement is false in the shaded part. Only {line.name} moves; all else stays at the"
            " witness, and every point meets the hypotheses."
        )
        if self.numbers.draws and self.numbers.draws.used:
            caption += " Probabilities are estimated."
        chart = Chart(caption, line.name, x.tolist(), series, log_x=log_x, log_y=log_y, whole=line.whole)
        return replace(chart, witness=line.at, fails=(margin < 0).tolist())


def _clarity(chart: Chart) -> float:
    """How much of the width, and of the height, shows the smaller of the two regimes."""
    first, second = (np.array([y for _, y in chart.points(series.y)]) for series in chart.series)
    gap = np.abs(first - second) / abs(chart.up.end - chart.up.start)
    fails = np.array(chart.fails, dtype=bool)
    failing, holding = gap[fails & np.isfinite(gap)], gap[~fails & np.isfinite(gap)]
    if not len(failing) or not len(holding) or failing.max() < 0.01 or len(gap) < 3:
        return 0
    balance = min(len(failing), len(holding)) / len(gap)
    return float(np.sqrt(balance * min(len(gap) / 12, 1)) * min(failing.max(), max(holding.max(), 0.02)))
