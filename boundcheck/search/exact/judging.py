"""From a point that floats suspect to a verdict on it, by way of exact rationals and `certify`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from boundcheck.certify.examination import (
    MAX_ERROR,
    PRECISIONS,
    domain_conditions,
    examine,
    examine_in,
    frame_at,
)
from boundcheck.certify.outcomes import Holds, NotDefined, Outcome, Outside, Unknown
from boundcheck.claims.evidence import Sampling, Violation
from boundcheck.claims.points import Point, as_witness, show_value
from boundcheck.evaluate.confidence.enclosures import SampledBalls
from boundcheck.evaluate.draws import Draws, NoTailBound
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.search.assumptions.projection import Projector, along_chord
from boundcheck.search.problem import Problem
from boundcheck.search.rounding import factorising_work, rounded
from boundcheck.search.sample.landscape import NO_HIT, WHOLE, Suspect, WholeFloats
from boundcheck.search.sample.ledger import Ledger, Standing
from boundcheck.search.ties import presume, with_room
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NeedsSampling, NoValue, TooLarge
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term
from boundcheck.terms.text import shortened

TOLERANCES = (0.3, 0.03, 2e-3, 1e-4, 1e-6, 1e-9, 1e-13, 0.0)
_DRAWS = (20_000, 200_000, 2_000_000)
_SAMPLING_WORK = 1_500_000
_MOST_STRICT_LOOKS = 3
_EXPECTED_HITS = 10  # a sample that should hold this many has none with probability below 1e-4
_PROBE_WORK = 150_000
CERTIFYING = 4_800_000  # work for one point on which the verdict hangs
MOST_TO_PROBE = 200  # coordinates
_ORDINARY = 3  # orders of magnitude


@dataclass(frozen=True)
class Counterexample:
    point: Point
    violation: Violation


class Judge:
    """Examines points, and remembers what they showed apart from violations."""

    def __init__(self, problem: Problem, meter: Meter, rng: np.random.Generator) -> None:
        self.problem, self.meter, self._rng = problem, meter, rng
        self.projector = Projector(problem.free, problem.requirements, meter)
        self.ledger = Ledger(problem)
        self.undecided = 0  # how often a point was tried in vain
        self.confirmed = 0  # how often one held, or tied where a tie is believable
        self.lost = 0  # how often a tie was put down to the limits of precision
        self.open_tie = ""  # a tie that would make the statement fail, and that nothing could decide
        self.admissible: list[Point] = []
        self.undefined: Point | None = None
        self.obstacle = ""  # the latest reason why a point could not be decided
        self.doubt = ""  # a violation that is evident but cannot be certified
        self.certificate_work = 0.0  # what the latest violation took to certify
        self._looks = self._strict_looks = 0
        self._has_insisted = False

    def exact(self, suspect: Suspect, tolerance: float) -> Point:
        self.meter.charge(150 + 90 * sum(value[0].size for value in suspect.batch.values.values()))
        self.meter.charge(_factorising_work(suspect))
        free = {symbol: rounded(symbol, value, tolerance) for symbol, value in suspect.values.items()}
        known = {**self.problem.constants, **suspect.landscape.sizes, **free}
        ordered = {symbol: known[symbol] for symbol in (*self.problem.constants, *self.problem.variables)}
        return self.projector.projected(ordered, tolerance)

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
        if isinstance(outcome, Holds):
            self._enter(point, Standing.HELD)
        return outcome

    def _enter(self, point: Point, standing: Standing) -> None:
        self.ledger.tally.add_point(point, standing)
        if standing == Standing.UNDECIDED:
            self.undecided += 1
        else:
            self.confirmed += 1

    def _fresh_draws(self, count: int = Draws.count) -> Draws:
        return Draws(int(self._rng.integers(2**32)), count)

    def estimates(self, points: list[Point], *, draws: int = 4000, with_domains: bool = False) -> list[float]:
        """Margins at equal sizes: TIE if a hypothesis is clearly missed, NaN where floats cannot tell."""
        if not points:
            return []
        problem, numbers = self.problem, WholeFloats(self.meter, self._fresh_draws(draws))
        domains = [c for symbol in problem.free for c in domain_conditions(symbol)] if with_domains else []
        try:
            with numbers.active():
                fixed = {s: numbers.convert(value) for s, value in points[0].items() if s not in problem.free}
                batch = {s: np.array([point[s] for point in points], dtype=float) for s in problem.free}
                self.meter.charge(sum(value.size for value in batch.values()))
                frame = Frame(numbers, fixed | batch, (len(points),))
                margins = frame(problem.conclusion)
                margins = np.where(np.abs(margins) == TIE, np.nan, margins)
                for hypothesis in (*domains, *problem.hypotheses):
                    margins = np.where(frame(hypothesis) < -1e-9, TIE, margins)
        except (NoValue, OverflowError):
            margins = np.array(np.nan)
        return [float(margin) for margin in np.broadcast_to(margins, len(points))]

    def probe(self, suspect: Suspect) -> Counterexample | None:
        """Decide one point that floats cannot."""
        draws = suspect.landscape.draws
        is_strict_tie = suspect.margin == -TIE and suspect.extremity < _ORDINARY and not draws.used
        insists = is_strict_tie and not self._has_insisted
        if suspect.landscape.dimension > MOST_TO_PROBE and self.admissible and not insists:
            return None
        if _factorising_work(suspect) > _PROBE_WORK:
            return None
        tolerance = self._rng.choice([1e-2, 1e-4, 1e-4, 1e-13])
        point = self._with_whole_integers(suspect, self.exact(suspect, tolerance))
        outcome = self._decided(point, CERTIFYING if insists else _PROBE_WORK)
        self._has_insisted |= insists
        if draws.looks_infinite and np.isnan(suspect.margin) and suspect.extremity < _ORDINARY:
            self._note_infinite_mean(point, outcome)
        if draws.used and suspect.margin == -TIE and self._strict_looks < _MOST_STRICT_LOOKS:
            self._strict_looks += 1
            self._note_unmet_event(point, _DRAWS[0])
        if insists and isinstance(outcome, Unknown) and outcome.obstacle is not None:
            self.open_tie = (
                f"floating point cannot tell its sides apart{_at(point)}, where it fails if they are equal, "
                f"and nothing else could ({outcome.reason})"
            )
        return Counterexample(point, outcome) if isinstance(outcome, Violation) else None

    def _note_infinite_mean(self, point: Point, outcome: Outcome) -> None:
        """Doubt a statement with a mean whose tail is clearly too heavy in two samples at one point."""
        if self.doubt or not (isinstance(outcome, Unknown) and outcome.admissible):
            return
        for _ in range(2):
            numbers = WholeFloats(self.meter, draws := self._fresh_draws())
            with numbers.active(), suppress(NoValue, OverflowError):
                frame_at(numbers, point)(self.problem.conclusion)
            if not draws.looks_infinite:
                return
        self.doubt = f"a mean in it looks infinite{_at(point)}: the tail of its samples is too heavy"

    def _with_whole_integers(self, suspect: Suspect, point: Point) -> Point:
        """Undo the rounding of integers. Past 2^53 every float is even, so the last digits are drawn."""
        moved = {}
        for symbol in self.problem.free:
            if symbol.sort != INTEGER:
                continue
            value = int(suspect.values[symbol])
            if abs(value) >= WHOLE:
                value += int(self._rng.integers(-(10**6), 10**6))
            if value != point[symbol]:
                moved[symbol] = Fraction(value)
        return self.projector.projected(point | moved, 0.0) if moved else point

    def decide(self, point: Point, work: float = _PROBE_WORK) -> Counterexample | None:
        outcome = self._decided(point, work)
        return Counterexample(point, outcome) if isinstance(outcome, Violation) else None

    def _decided(self, point: Point, work: float) -> Outcome:
        with self.meter.at_most(work):
            outcome = self.examine(point, PRECISIONS[:2])
            if isinstance(outcome, Unknown) and outcome.obstacle is None:
                return self._at_a_tie(point, outcome)
        if isinstance(outcome, Unknown) and not isinstance(outcome.obstacle, NeedsSampling):
            self._enter(point, Standing.UNDECIDED)
        return outcome

    def _at_a_tie(self, point: Point, outcome: Unknown) -> Outcome:
        """Enter a point that 512 bits left open. The highest precision is kept for where a tie may matter."""
        statement = self.problem.statement
        holds = outcome.tied and not self.problem.is_strict and self.ledger.has_met and not self.lost
        if not holds and not self.open_tie:
            holds = presume(statement, point, self.meter, PRECISIONS[1]).holds
            if not holds or not self.problem.variables:
                if not isinstance(finest := self.examine(point, PRECISIONS[2:]), Unknown):
                    return finest
                holds = self.consider(point)
        self.ledger.has_met |= holds and outcome.tied
        self._enter(point, Standing.TIED if holds and outcome.admissible else Standing.UNDECIDED)
        return outcome

    def consider(
        self, point: Point, moved: Mapping[Term, Term] | None = None, blurred: Term | None = None
    ) -> bool:
        """Whether the statement holds if what agrees to the highest precision is equal. Notes a failure."""
        with self.meter.at_most(2 * _PROBE_WORK):
            presumed = presume(self.problem.statement, point, self.meter, PRECISIONS[-1], moved, blurred)
        self.lost += presumed.is_lost
        if presumed.failure and not self.open_tie:
            shown = point | dict(moved or {})
            if blurred is not None:
                shown[blurred] = float(point[blurred])
            self.open_tie = (
                f"{presumed.failure}{_at(shown)} if values that agree to "
                f"{PRECISIONS[-1]:,} bits are equal, and ball arithmetic cannot show that they are"
            )
        return presumed.holds

    def sides_meet(self, point: Point) -> bool:
        """Whether the conclusion has no room at a point. Floats also tie where both sides underflow."""
        numbers = Balls(meter=self.meter)
        try:
            with numbers.active(), self.meter.at_most(_PROBE_WORK / 10):
                return frame_at(numbers, point)(with_room(self.problem.conclusion)) is not True
        except NoValue as failure:
            return isinstance(failure, TooLarge)

    def confirm(self, suspect: Suspect, keep: float = 0.0) -> Counterexample | None:
        """Certify a violation at the simplest nearby point that keeps this share of its margin."""
        outcome: Outcome = Holds()
        for tolerance, point, margin in self._roundings(suspect):
            share = max(keep, 0.5) if suspect.landscape.draws.used else keep
            if tolerance and margin >= share * suspect.margin + 1e-13:
                continue
            outcome = self.examine(point)
            if isinstance(outcome, Unknown) and isinstance(outcome.obstacle, NeedsSampling):
                return self.by_sampling(point)
            if isinstance(outcome, Violation):
                return Counterexample(point, outcome)
            if isinstance(outcome, Unknown) and isinstance(outcome.obstacle, TooLarge):
                break
        # A point that rounding pushed outside says less than one that was merely too hard to compute.
        least = 1e-4 if isinstance(outcome, Outside) else 1e-9
        is_open = isinstance(outcome, Outside) or (isinstance(outcome, Unknown) and not outcome.tied)
        is_evident = is_open and suspect.margin < -least and suspect.extremity < _ORDINARY
        if is_evident and isinstance(outcome, Outside | Unknown):
            self.doubt = (
                f"floating point finds it false{_at(point, 'near')}, "
                f"but no rational point there could be certified ({outcome.reason})"
            )
        return None

    def give_up(self, suspect: Suspect, failure: NoValue) -> None:
        """A violation was too costly even to round. If it is a glaring one, the statement is in doubt."""
        if suspect.margin < -1e-4 and suspect.extremity < _ORDINARY and not suspect.landscape.draws.used:
            sizes = _at(dict(suspect.landscape.sizes))
            self.doubt = f"floating point finds it false{sizes}, but certifying that needs {failure}"

    def _roundings(self, suspect: Suspect) -> Iterator[tuple[float, Point, float]]:
        """Ever closer rational points, with their margins. Several share a batch if a batch is expensive."""
        group = 4 if suspect.landscape.overhead > 1000 * suspect.landscape.dimension else 1
        for first in range(0, len(TOLERANCES), group):
            tolerances = TOLERANCES[first : first + group]
            points = [self.exact(suspect, tolerance) for tolerance in tolerances]
            for tolerance, point, margin in zip(tolerances, points, self.estimates(points), strict=True):
                if margin == TIE and (solved := self._on_quadric(point)):
                    point, margin = solved, self.estimates([solved])[0]
                yield tolerance, point, margin

    def _on_quadric(self, point: Point) -> Point | None:
        equations = [link for link in self.problem.hypotheses if link.op == "eq"]
        anchors = [a for a in self.admissible if all(a[size] == point[size] for size in self.problem.sizes)]
        return along_chord(equations[0], anchors[0], point, self.meter) if equations and anchors else None

    def by_sampling(self, point: Point, seen_in: int = 0) -> Counterexample | None:
        """Fresh samples of growing size, while a cheaper estimate still finds the statement false.

        Estimates from fewer draws than the violation was `seen_in` do not call it off.
        """
        for draws in _DRAWS:
            before = self.meter.spent
            if not self.estimates([point], draws=draws // 4)[0] < 0 and draws // 4 >= seen_in:
                return None
            cost = 4 * (self.meter.spent - before)
            self._looks += 1
            # The errors of all looks add up to MAX_ERROR, since the sum of 1/(k(k + 1)) is 1.
            error = MAX_ERROR / (self._looks * (self._looks + 1))
            sampling = Sampling(int(self._rng.integers(2**32)), draws, error)
            outcome = examine(self.problem.statement, point, self.meter, sampling=sampling)
            if isinstance(outcome, Violation):
                return Counterexample(point, outcome)
            if isinstance(outcome, Unknown) and isinstance(outcome.obstacle, NoTailBound):
                self._note_discrepancy(point, sampling)
            if self.doubt or not isinstance(outcome, Unknown):
                return None
            is_enclosed = outcome.obstacle is None
            if 10 * cost > _SAMPLING_WORK:
                break
        self._note_steady_estimates(point, draws // 4, is_enclosed=is_enclosed)
        return None

    def _note_steady_estimates(self, point: Point, draws: int, *, is_enclosed: bool) -> None:
        """Doubt a statement that sample after sample finds false by the same amount."""
        margins: list[float] = []
        for _ in range(4):
            margins += self.estimates([point], draws=draws)
            if is_enclosed and margins[-1] <= NO_HIT:
                self._note_unmet_event(point, 4 * draws)
                return
            if not -TIE < margins[-1] < 0 or np.ptp(margins) > -max(margins) / 4:
                return
        # Against a side of exactly 0, an error of sampling is as large as the sides.
        share = f", by about {-100 * np.mean(margins):.2g}% of the size of the sides"
        size = share if max(margins) > -0.99 else ""
        self.doubt = (
            f"it fails in each of four samples of {draws:,} draws{_at(point)}{size}, "
            "but rounding or the error of sampling could not be ruled out as the cause"
        )

    def _note_unmet_event(self, point: Point, count: int) -> None:
        """Doubt a bound that needs an outcome which no draw has, unless it is a tail that has grown thin."""
        numbers = WholeFloats(self.meter, draws := self._fresh_draws(count))
        with numbers.active(), suppress(NoValue, OverflowError), self.meter.at_most(2 * _SAMPLING_WORK):
            frame = frame_at(numbers, point)
            for link in (link for link in self.problem.links if link.op in ("le", "lt")):
                small, large = link.args
                for chance, bound, extreme, verb in ((large, small, 0, "met"), (small, large, 1, "missed")):
                    if chance.op != "P":
                        continue
                    is_thin = bound.free and abs(frame(bound) - extreme) * count < _EXPECTED_HITS
                    if not is_thin and frame(link) < 0 and frame(chance) == extreme and draws.used:
                        seen = f"none of {count:,} draws {verb} its event{_at(point)}"
                        self.doubt = f"{seen}, but they are too few to refute it"

    def _note_discrepancy(self, point: Point, sampling: Sampling) -> None:
        draws = Draws(sampling.seed, sampling.draws, sampling.error, trust_standard_errors=True)
        numbers = SampledBalls(draws, meter=self.meter)
        seen = examine_in(numbers, self.problem.statement, point, sampling)
        if isinstance(seen, Violation):
            sides = f"{show_value(seen.left)} against {show_value(seen.right)}"[:200]
            self.doubt = (
                f"{sampling.draws:,} draws put the sides {seen.relative:.1%} apart{_at(point)} "
                f"({sides}), but no tail bound is known for this expectation, "
                "so sampling cannot refute it"
            )


def is_worth_rounding(suspect: Suspect) -> bool:
    return suspect.landscape.dimension <= MOST_TO_PROBE and not suspect.landscape.draws.used


def _factorising_work(suspect: Suspect) -> float:
    return sum(factorising_work(symbol, value) for symbol, value in suspect.values.items())


def _at(point: Point, preposition: str = "at") -> str:
    """The place, as the end of a clause. A variable may be given by a term, or roughly by a float."""
    place = ", ".join(_assignment(symbol, value) for symbol, value in point.items())
    return f" {preposition} {shortened(place, 200)}" if place else ""


def _assignment(symbol: Term, value: Value) -> str:
    if isinstance(value, float):
        return f"{symbol.name} ≈ {value:.12g}"
    shown = value if isinstance(value, Term) else as_witness({symbol: value})[symbol.name]
    return f"{symbol.name} = {show_value(shown)}"
