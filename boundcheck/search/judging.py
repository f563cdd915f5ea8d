"""From a point that floats suspect to a verdict on it, by way of exact rationals and `certify`."""

from dataclasses import dataclass

import numpy as np

from boundcheck.certify.examination import MAX_ERROR, PRECISIONS, examine, examine_in, frame_at
from boundcheck.certify.outcomes import Holds, NotDefined, Outcome, Outside, Unknown
from boundcheck.claims.evidence import Sampling, Violation
from boundcheck.claims.points import Point, Witness, as_witness, show_value, show_witness
from boundcheck.lowering.balls import Balls
from boundcheck.lowering.draws import Draws, NeedsSampling, NoTailBound
from boundcheck.lowering.floats import Floats
from boundcheck.lowering.logic import TIE
from boundcheck.lowering.signals import Meter, NoValue
from boundcheck.search.landscape import Batch, Landscape
from boundcheck.search.problem import Problem
from boundcheck.search.rounding import rounded
from boundcheck.search.settling import Settler, along_chord

TOLERANCES = (0.3, 0.03, 2e-3, 1e-4, 1e-6, 1e-9, 1e-13, 0.0)
_DRAWS = (20_000, 200_000, 2_000_000)
_SAMPLING_WORK = 1_500_000
_PROBE_WORK = 150_000


@dataclass(frozen=True, eq=False)
class Lead:
    """One point of a batch."""

    landscape: Landscape
    batch: Batch
    row: int

    @property
    def margin(self) -> float:
        return float(self.batch.margin[self.row])

    @property
    def coordinates(self) -> np.ndarray:
        return np.array(self.batch.coordinates[self.row])


@dataclass(frozen=True)
class Counterexample:
    point: Point
    violation: Violation


class Judge:
    """Examines points, and remembers what they showed apart from violations."""

    def __init__(self, problem: Problem, meter: Meter, rng: np.random.Generator) -> None:
        self.problem, self.meter, self._rng = problem, meter, rng
        self.settler = Settler(problem, meter)
        self.held = 0  # points at which the statement is certain or tied
        self.admissible: list[Point] = []
        self.undefined: tuple[Witness, str] | None = None
        self.obstacle = ""  # the latest reason why a point could not be decided
        self.doubt = ""  # a violation that is evident but cannot be certified
        self._looks = 0

    def exact(self, lead: Lead, tolerance: float) -> Point:
        self.meter.charge(100 + 40 * sum(value[0].size for value in lead.batch.values.values()))
        free = {
            symbol: rounded(symbol, value[lead.row], tolerance) for symbol, value in lead.batch.values.items()
        }
        known = {**self.problem.constants, **lead.landscape.cell, **free}
        ordered = {symbol: known[symbol] for symbol in (*self.problem.constants, *self.problem.variables)}
        return self.settler.settled(ordered, tolerance)

    def examine(self, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> Outcome:
        outcome = examine(self.problem.statement, point, self.meter, precisions=precisions)
        if isinstance(outcome, NotDefined) and self.undefined is None:
            self.undefined = as_witness(point), outcome.reason
        if isinstance(outcome, Holds) or (isinstance(outcome, Unknown) and outcome.admissible):
            self.admissible = [*self.admissible[:30], point]
        if isinstance(outcome, Unknown) and not outcome.tied:
            self.obstacle = outcome.reason
        self.held += isinstance(outcome, Holds) or (isinstance(outcome, Unknown) and outcome.tied)
        return outcome

    def estimate(self, point: Point, draws: int = 4000) -> float:
        """The margin in floats: TIE for a point that clearly misses a hypothesis, NaN where they cannot tell."""
        numbers = Floats(self.meter)
        numbers.draws = Draws(int(self._rng.integers(2**32)), draws)
        try:
            with numbers.active():
                frame = frame_at(numbers, point)
                if any(frame(hypothesis) < -1e-9 for hypothesis in self.problem.hypotheses):
                    return TIE
                margin = float(frame(self.problem.conclusion))
        except NoValue:
            return np.nan
        return np.nan if abs(margin) == TIE else margin

    def probe(self, lead: Lead) -> Counterexample | None:
        """Decide one point that floats cannot."""
        try:
            with self.meter.at_most(_PROBE_WORK):
                point = self.exact(lead, self._rng.choice([1e-2, 1e-4, 1e-4, 1e-13]))
                outcome = self.examine(point, PRECISIONS[:2])
        except NoValue:
            return None
        return Counterexample(point, outcome) if isinstance(outcome, Violation) else None

    def confirm(self, lead: Lead, keep: float = 0.0) -> Counterexample | None:
        """Certify a violation at the simplest nearby point that keeps this share of its margin."""
        outcome: Outcome = Holds()
        for tolerance in TOLERANCES:
            point = self.exact(lead, tolerance)
            share = max(keep, 0.5 * lead.landscape.draws.used)
            if tolerance and self.estimate(point) >= share * lead.margin + 1e-13:
                continue
            outcome = self.examine(point)
            if isinstance(outcome, Outside) and (solved := self._on_quadric(point)):
                point, outcome = solved, self.examine(solved)
            if isinstance(outcome, Unknown) and isinstance(outcome.obstacle, NeedsSampling):
                return self._by_sampling(point)
            if isinstance(outcome, Violation):
                return Counterexample(point, outcome)
        if isinstance(outcome, Outside | Unknown) and _is_glaring(lead):
            point = self.exact(lead, 1e-4)
            self.doubt = f"floating point finds it false near {show_witness(as_witness(point))[:200]}, but no rational point there could be certified ({outcome.reason})"
        return None

    def _on_quadric(self, point: Point) -> Point | None:
        same_sizes = (
            a for a in self.admissible if all(a[size] == point[size] for size in self.problem.sizes)
        )
        equation = next((link for link in self.problem.hypotheses if link.op == "eq"), None)
        anchor = next(same_sizes, None)
        return (
            None if anchor is None or equation is None else along_chord(equation, anchor, point, self.meter)
        )

    def _by_sampling(self, point: Point) -> Counterexample | None:
        """Fresh samples of growing size, while a cheaper estimate still finds the statement false."""
        for draws in _DRAWS:
            before = self.meter.spent
            if not self.estimate(point, draws // 4) < 0:
                return None
            cost = 4 * (self.meter.spent - before)
            self._looks += 1
            # The errors of all looks add up to MAX_ERROR, since the sum of 1/(k(k + 1)) is 1.
            sampling = Sampling(
                int(self._rng.integers(2**32)), draws, MAX_ERROR / (self._looks * (self._looks + 1))
            )
            outcome = examine(self.problem.statement, point, self.meter, sampling=sampling)
            if isinstance(outcome, Violation):
                return Counterexample(point, outcome)
            if isinstance(outcome, Unknown) and isinstance(outcome.obstacle, NoTailBound):
                self._note_discrepancy(point, sampling)
            if self.doubt or not isinstance(outcome, Unknown) or 10 * cost > _SAMPLING_WORK:
                return None
        return None

    def _note_discrepancy(self, point: Point, sampling: Sampling) -> None:
        numbers = Balls(meter=self.meter)
        numbers.draws = Draws(sampling.seed, sampling.draws, sampling.error, trust_standard_errors=True)
        seen = examine_in(numbers, self.problem.statement, point, sampling)
        if isinstance(seen, Violation):
            sides = f"{show_value(seen.left)} against {show_value(seen.right)}"[:200]
            self.doubt = (
                f"at {show_witness(seen.witness)[:200]}, {sampling.draws:,} draws put the sides {seen.relative:.1%} apart "
                f"({sides}), but no tail bound is known for this expectation, so sampling cannot refute it"
            )


def _is_glaring(lead: Lead) -> bool:
    """Whether a violation is too large, at too ordinary a point, to be put down to rounding."""
    sizes = np.abs(
        np.concatenate([[1.0], *(np.ravel(value[lead.row]) for value in lead.batch.values.values())])
    )
    return lead.margin < -1e-4 and bool(np.all((sizes == 0) | ((sizes > 1e-3) & (sizes < 1e3))))
