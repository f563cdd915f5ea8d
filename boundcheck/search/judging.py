"""From a point that floats suspect to a verdict on it, by way of exact rationals and `certify`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boundcheck.certify.examination import MAX_ERROR, PRECISIONS, domain_conditions, examine, examine_in
from boundcheck.certify.outcomes import Holds, NotDefined, Outcome, Outside, Unknown
from boundcheck.claims.evidence import Sampling, Violation
from boundcheck.claims.points import Point, as_witness, show_value, show_witness
from boundcheck.lowering.balls import Balls
from boundcheck.lowering.draws import Draws, NeedsSampling, NoTailBound
from boundcheck.lowering.floats import Floats
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.logic import TIE
from boundcheck.lowering.signals import Meter, NoValue, TooLarge
from boundcheck.search.landscape import Lead
from boundcheck.search.problem import Problem
from boundcheck.search.rounding import rounded
from boundcheck.search.settling import Settler, along_chord

TOLERANCES = (0.3, 0.03, 2e-3, 1e-4, 1e-6, 1e-9, 1e-13, 0.0)
_DRAWS = (20_000, 200_000, 2_000_000)
_SAMPLING_WORK = 1_500_000
_PROBE_WORK = 150_000
_MOST_TO_PROBE = 200  # coordinates


@dataclass(frozen=True)
class Counterexample:
    point: Point
    violation: Violation


class Judge:
    """Examines points, and remembers what they showed apart from violations."""

    def __init__(self, problem: Problem, meter: Meter, rng: np.random.Generator) -> None:
        self.problem, self.meter, self._rng = problem, meter, rng
        self.settler = Settler(problem, meter)
        self.held = 0  # points at which the statement is certain
        self.admissible: list[Point] = []
        self.undefined: Point | None = None
        self.obstacle = ""  # the latest reason why a point could not be decided
        self.doubt = ""  # a violation that is evident but cannot be certified
        self.certificate_work = 0.0  # what the latest violation took to certify
        self._looks = 0

    def exact(self, lead: Lead, tolerance: float) -> Point:
        self.meter.charge(150 + 90 * sum(value[0].size for value in lead.batch.values.values()))
        free = {
            symbol: rounded(symbol, value[lead.row], tolerance) for symbol, value in lead.batch.values.items()
        }
        known = {**self.problem.constants, **lead.landscape.cell, **free}
        ordered = {symbol: known[symbol] for symbol in (*self.problem.constants, *self.problem.variables)}
        return self.settler.settled(ordered, tolerance)

    def examine(self, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> Outcome:
        before = self.meter.spent
        outcome = examine(self.problem.statement, point, self.meter, precisions=precisions)
        if isinstance(outcome, Violation):
            self.certificate_work = self.meter.spent - before
        if isinstance(outcome, NotDefined) and self.undefined is None:
            self.undefined = point
        if isinstance(outcome, Holds | Violation) or (isinstance(outcome, Unknown) and outcome.admissible):
            self.admissible = [*self.admissible[:30], point]
        if isinstance(outcome, Unknown):
            self.obstacle = outcome.reason
        self.held += isinstance(outcome, Holds)
        return outcome

    def estimates(self, points: list[Point], *, draws: int = 4000, with_domains: bool = False) -> list[float]:
        """Margins at equal sizes: TIE if a hypothesis is clearly missed, NaN where floats cannot tell."""
        if not points:
            return []
        problem, numbers = self.problem, Floats(self.meter)
        numbers.draws = Draws(int(self._rng.integers(2**32)), draws)
        domains = [
            condition for symbol in problem.free if with_domains for condition in domain_conditions(symbol)
        ]
        try:
            with numbers.active():
                fixed = {s: numbers.convert(value) for s, value in points[0].items() if s not in problem.free}
                batch = {s: np.array([point[s] for point in points], dtype=float) for s in problem.free}
                self.meter.charge(sum(value.size for value in batch.values()))
                frame = Frame(numbers, fixed | batch, (len(points),))
                margins = np.where(
                    np.abs(frame(problem.conclusion)) == TIE, np.nan, frame(problem.conclusion)
                )
                for hypothesis in (*domains, *problem.hypotheses):
                    margins = np.where(frame(hypothesis) < -1e-9, TIE, margins)
        except (NoValue, OverflowError):
            margins = np.array(np.nan)
        return [float(margin) for margin in np.broadcast_to(margins, len(points))]

    def probe(self, lead: Lead) -> Counterexample | None:
        """Decide one point that floats cannot."""
        if lead.landscape.dimension > _MOST_TO_PROBE and self.admissible:
            return None
        return self.decide(self.exact(lead, self._rng.choice([1e-2, 1e-4, 1e-4, 1e-13])))

    def decide(self, point: Point) -> Counterexample | None:
        with self.meter.at_most(_PROBE_WORK):
            outcome = self.examine(point, PRECISIONS[:2])
        return Counterexample(point, outcome) if isinstance(outcome, Violation) else None

    def confirm(self, lead: Lead, keep: float = 0.0) -> Counterexample | None:
        """Certify a violation at the simplest nearby point that keeps this share of its margin."""
        outcome: Outcome = Holds()
        for tolerance, point, margin in self._roundings(lead):
            share = max(keep, 0.5 * lead.landscape.draws.used)
            if tolerance and margin >= share * lead.margin + 1e-13:
                continue
            outcome = self.examine(point)
            if isinstance(outcome, Unknown) and isinstance(outcome.obstacle, NeedsSampling):
                return self.by_sampling(point)
            if isinstance(outcome, Violation):
                return Counterexample(point, outcome)
            if isinstance(outcome, Unknown) and isinstance(outcome.obstacle, TooLarge):
                break
        if (
            isinstance(outcome, Outside | Unknown)
            and _is_glaring(lead)
            and not getattr(outcome, "tied", False)
        ):
            self.doubt = (
                f"floating point finds it false near {show_witness(as_witness(point))[:200]}, "
                f"but no rational point there could be certified ({outcome.reason})"
            )
        return None

    def _roundings(self, lead: Lead) -> Iterator[tuple[float, Point, float]]:
        """Ever closer rational points, with their margins. Several share a batch where batches are dear."""
        group = 4 if lead.landscape.overhead > 1000 * lead.landscape.dimension else 1
        for first in range(0, len(TOLERANCES), group):
            tolerances = TOLERANCES[first : first + group]
            points = [self.exact(lead, tolerance) for tolerance in tolerances]
            for tolerance, point, margin in zip(tolerances, points, self.estimates(points), strict=True):
                solved = self._on_quadric(point) if margin == TIE else None
                yield (
                    (tolerance, solved, self.estimates([solved])[0]) if solved else (tolerance, point, margin)
                )

    def _on_quadric(self, point: Point) -> Point | None:
        same_sizes = (
            a for a in self.admissible if all(a[size] == point[size] for size in self.problem.sizes)
        )
        equation = next((link for link in self.problem.hypotheses if link.op == "eq"), None)
        anchor = next(same_sizes, None)
        return (
            None if anchor is None or equation is None else along_chord(equation, anchor, point, self.meter)
        )

    def by_sampling(self, point: Point) -> Counterexample | None:
        """Fresh samples of growing size, while a cheaper estimate still finds the statement false."""
        for draws in _DRAWS:
            before = self.meter.spent
            if not self.estimates([point], draws=draws // 4)[0] < 0:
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
                f"at {show_witness(seen.witness)[:200]}, {sampling.draws:,} draws put the sides "
                f"{seen.relative:.1%} apart ({sides}), but no tail bound is known for this expectation, "
                "so sampling cannot refute it"
            )


def _is_glaring(lead: Lead) -> bool:
    """Whether a violation is too large, at too ordinary a point, to be put down to rounding."""
    return lead.margin < -1e-4 and bool(lead.batch.extremity()[lead.row] < 3)
