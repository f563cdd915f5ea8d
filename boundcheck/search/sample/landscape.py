"""One choice of sizes, and the margin as a function of all the other variables' coordinates."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.batches import Floats, NoisyFloats
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.floats.magnitude import scale_of
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.search.assumptions.steering import Values, steer
from boundcheck.search.problem import Problem
from boundcheck.search.sample import charts, proposals
from boundcheck.search.sample.charts import Kind
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.domains import element_domain
from boundcheck.terms.term import Term

SizeChoice = Mapping[Term, Fraction]
INADMISSIBLE = 3.0  # the score of a point that only just misses an assumption
WHOLE = 2**53  # past this, floats skip integers
NO_HIT = -0.999  # a sampled margin below this has one side next to nothing, as when no draw met an event
_MOST_COORDINATES = 300_000
# The old positions that an axis takes as its length goes from n to m.
_RESIZINGS: tuple[Callable[[int, int], Value], ...] = (
    lambda n, m: np.minimum(np.arange(m), n - 1),  # keep the start
    lambda n, m: np.maximum(np.arange(m) + n - m, 0),  # the end
    lambda n, m: np.arange(m) * n // max(m, 1),  # or the shape
    lambda n, m: np.arange(m) % n,  # or repeat it, which for a matrix is a direct sum of copies
)


def _remainder(a: Value, b: Value) -> Value:
    return np.where(np.abs(a) < WHOLE, np.mod(a, b), np.nan)[()]


class WholeFloats(Floats):
    """Floats that give no remainder of a number whose last digits they have lost."""

    functions = {**Floats.functions, "mod": _remainder}  # noqa: RUF012

    def __init__(self, meter: Meter, draws: Draws) -> None:
        super().__init__(meter)
        self.draws = draws


def has_huge_integers(values: Values) -> Value:
    """For each point, whether an integer variable is too large for floats to hold it."""
    huge: Value = np.False_
    for symbol, value in values.items():
        if element_domain(symbol.args[0]).op == "int":
            huge = huge | ~(np.abs(value) < WHOLE).all(axis=tuple(range(1, np.ndim(value))))
    return huge


def holds_in_floats(margin: Value, draws: Draws) -> tuple[Value, Value]:
    """Where a statement holds with room, and where only to within rounding or the error of a sample."""
    is_crossed = (margin < 0) & (margin > NO_HIT) & draws.used
    return (margin > 0) & (margin < TIE), (margin == TIE) | is_crossed


@dataclass
class Batch:
    """Points and what floats make of them."""

    coordinates: Value
    frame: Frame[Floats]
    values: Values
    admissible: Value  # no hypothesis is false, though one may be undefined
    margin: Value  # NaN where anything is undefined or has overflowed
    shortfall: Value  # of the hypotheses that are missed
    violated: Value  # by more than rounding or sampling could explain
    suspect: Value  # floats cannot tell
    is_huge: Value  # an integer is past those that floats hold

    def extremity(self) -> Value:
        """For each point, how many orders of magnitude its most extreme nonzero entry is from 1."""
        orders = [np.abs(np.log10(np.abs(v) + (v == 0))).reshape(len(v), -1) for v in self.values.values()]
        return np.hstack([np.zeros((len(self.margin), 1)), *orders]).max(axis=1)

    def score(self, link: Term) -> Value:
        """What descent lowers: a link's margin, with points that say nothing ranked after the others."""
        with self.frame.numbers.active():
            own = self.frame(link) if self.admissible.any() else np.nan
        margin = np.where(self.violated, self.margin, own)
        usable = (np.abs(margin) < TIE) & ~(self.suspect & (self.margin < 0))
        score = np.where(usable, margin, np.where(self.violated, -1e-13, TIE + np.isnan(self.margin) / 2))
        return np.where(self.admissible, score, INADMISSIBLE + self.shortfall)


@dataclass(frozen=True, eq=False)
class Suspect:
    """A point of a batch that deserves a closer look."""

    landscape: "Landscape"
    batch: Batch
    row: int

    @property
    def margin(self) -> float:
        return float(self.batch.margin[self.row])

    @property
    def coordinates(self) -> Value:
        return self.batch.coordinates[self.row]

    @property
    def values(self) -> Values:
        return {symbol: value[self.row] for symbol, value in self.batch.values.items()}

    @property
    def extremity(self) -> float:
        return float(self.batch.extremity()[self.row])


class Landscape:
    def __init__(self, problem: Problem, choice: SizeChoice, meter: Meter, rng: np.random.Generator) -> None:
        self.problem, self.sizes, self.meter, self.rng = problem, choice, meter, rng
        self.draws = Draws(seed=int(rng.integers(2**32)))
        frame = self._frame(Floats(meter), 1)
        self._fields = {symbol: charts.fields(symbol, frame) for symbol in problem.free}
        self.layout = [field for group in self._fields.values() for field in group]
        self.layout += [(Kind.CHOICE, ()), (Kind.SLACK, ())] * len(problem.requirements)
        self._lengths = [math.prod(shape) for _, shape in self.layout]
        self.spans = [slice(*ends) for ends in pairwise(accumulate(self._lengths, initial=0))]
        self.dimension = sum(self._lengths)
        if self.dimension > _MOST_COORDINATES:
            raise TooLarge(f"more than {_MOST_COORDINATES:,} numbers for one point")
        self.longest_axis = max((length for _, shape in self.layout for length in shape), default=0)
        owners = zip(self.spans, (s for s, group in self._fields.items() for _ in group), strict=False)
        self.integers = [span for span, symbol in owners if element_domain(symbol.args[0]).op == "int"]
        self.cost = math.inf  # of one more point in a batch, once that has been measured
        self.overhead = 0.0  # of a batch, however few its points
        self._pilot: tuple[int, float] | None = None

    @cached_property
    def field_of(self) -> Value:
        """For each coordinate, its place in `layout`."""
        return np.repeat(np.arange(len(self.layout)), self._lengths)

    def _frame(self, numbers: Floats, count: int) -> Frame[Floats]:
        fixed = {**self.problem.constants, **self.sizes}
        return Frame(numbers, {symbol: numbers.number(value) for symbol, value in fixed.items()}, (count,))

    def affordable(self, work: float, most: int) -> int:
        """How many points a batch may hold for about this much work, or for as much as its overhead."""
        if not self.dimension:
            return 1
        return int(max(2, min(most, max(work, self.overhead) / self.cost, 3_000_000 / (1 + self.dimension))))

    def propose(self, count: int, styles: Sequence[proposals.Style] = proposals.STYLES) -> Value:
        self.meter.charge(len(self.layout) * 50 * len(styles) + count * self.dimension / 25)
        return proposals.propose(self.rng, self.layout, count, styles, self.problem.literals)

    def propose_padded(self, count: int) -> Value:
        return proposals.padded(self.rng, self.layout, self.propose(count, proposals.PLAIN_STYLES))

    def _decode(self, coordinates: Value, base: Frame) -> Values:
        count = len(coordinates)
        self.meter.charge(200 + len(self.layout) * 30 + coordinates.size / 30)
        fields = zip(self.spans, self.layout, strict=True)
        parts = (coordinates[:, span].reshape(count, *shape) for span, (_, shape) in fields)
        values: Values = {}
        for symbol, group in self._fields.items():
            values[symbol] = charts.decode(symbol, [next(parts) for _ in group], base.bind(values))
        for requirement in self.problem.requirements:
            choice, slack = np.abs(next(parts)).astype(int), charts.positive(next(parts))
            steer(requirement, values, base, choice, slack)
        return values

    def assess(self, coordinates: Value, *, checks_noise: bool = True) -> Batch:
        numbers, before = WholeFloats(self.meter, self.draws), self.meter.spent
        count = len(coordinates)
        with numbers.active():
            base = self._frame(numbers, count)
            values = self._decode(coordinates, base)
            frame = base.bind(values)
            admissible, defined, shortfall = self._hypotheses(frame, values)
            margin = np.where(defined, frame(self.problem.conclusion) if admissible.any() else np.nan, np.nan)
            violated = admissible & (margin < 0) & (margin > -TIE)
            if checks_noise and violated.any():
                violated[violated] = self._survives_noise(frame, values, violated)
        is_huge = has_huge_integers(values)
        suspect = admissible & ~violated & (is_huge | ~((margin > 0) & (margin < TIE)))
        self._calibrate(count, self.meter.spent - before)
        return Batch(coordinates, frame, values, admissible, margin, shortfall, violated, suspect, is_huge)

    def _calibrate(self, count: int, work: float) -> None:
        """Fit the work as an overhead plus a cost for each point, from the first batch and a larger one."""
        if self._pilot is None:
            self._pilot, self.cost = (count, work), work / count
        elif count >= 2 * self._pilot[0]:
            self.cost = max((work - self._pilot[1]) / (count - self._pilot[0]), work / count / 8)
            self.overhead = max(0, work - self.cost * count)

    def _hypotheses(self, frame: Frame[Floats], values: Values) -> tuple[Value, Value, Value]:
        admissible, defined = np.ones(frame.batch, dtype=bool), np.ones(frame.batch, dtype=bool)
        shortfall = np.zeros(frame.batch)
        for value in values.values():
            admissible &= np.isfinite(value).reshape(len(value), -1).all(axis=1)
        for hypothesis in (*self.problem.disturbed, *self.problem.hypotheses):
            margin = frame(hypothesis)
            missed = defined & (margin < 0)
            admissible &= ~missed
            defined &= ~(np.isnan(margin) & admissible)
            shortfall += np.where(missed, np.where(margin > -TIE, -margin, 0.01), 0)
        return admissible, defined, shortfall

    def _survives_noise(self, frame: Frame[Floats], values: Values, rows: Value) -> Value:
        numbers = NoisyFloats(self.rng, self.meter)
        numbers.draws = Draws(seed=int(self.rng.integers(2**32)), count=4 * self.draws.count)
        noisy = self._frame(numbers, int(rows.sum())).bind({symbol: v[rows] for symbol, v in values.items()})

        def plain(term: Term) -> Value:
            return np.broadcast_to(frame(term), rows.shape)[rows]

        def is_steady(term: Term) -> Value:
            return np.abs(noisy(term) - plain(term)) < np.abs(plain(term)) / 2

        # A side that is all rounding error still gives a steady margin of −1, but not a steady scale.
        comparisons = [link for link in self.problem.links if link.op in ("le", "lt", "eq")]
        scales = [~(plain(link) < 0) | is_steady(scale_of(link)) for link in comparisons]
        return np.all([is_steady(self.problem.conclusion), *scales], axis=0)

    def carried(self, suspect: Suspect) -> Value:
        """A point of another landscape at these sizes, in each way of resizing it."""
        origin, rows = suspect.landscape, np.zeros((len(_RESIZINGS), self.dimension))
        fields = zip(self.spans, self.layout, origin.spans, origin.layout, strict=True)
        for span, (kind, shape), old_span, (_, old_shape) in fields:
            field = suspect.coordinates[old_span].reshape(old_shape)
            if not field.size:
                continue
            for row, resize in zip(rows, _RESIZINGS, strict=True):
                row[span] = np.ravel(field[np.ix_(*map(resize, old_shape, shape))])
            if kind in (Kind.SIGNED, Kind.TILT) and _is_widened(old_shape, shape):
                down, across = np.indices(shape)[-2:]
                rows[-1, span] *= np.ravel(down // old_shape[-2] == across // old_shape[-1])
        return rows


def _is_widened(old: charts.Shape, new: charts.Shape) -> bool:
    return len(new) >= 2 and new[-2] > old[-2] and new[-1] > old[-1]
