"""What an experiment says about a paper's empirical claim. A finding is evidence, never a verdict."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, asdict, dataclass
from enum import StrEnum

from boundcheck.studies.estimates import Estimate
from boundcheck.studies.formats import with_nulls

_MOST_NAMED = 2


class Status(StrEnum):
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    DEPENDS = "depends on a setting that the paper leaves out"


class Outcome(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Finding:
    """A claim, read as `above < quantity < below`, and that quantity measured in one or more settings."""

    id: str
    claim: str
    quantity: str
    measured: Mapping[str, Estimate]
    left_out: str | None = None  # what the settings vary, if the paper does not fix it
    _: KW_ONLY
    source: str
    above: float = -math.inf
    below: float = math.inf

    def outcome(self, estimate: Estimate) -> Outcome:
        if self.above < estimate.low and estimate.high < self.below:
            return Outcome.HOLDS
        if estimate.high <= self.above or estimate.low >= self.below:
            return Outcome.FAILS
        return Outcome.UNCLEAR

    @property
    def status(self) -> Status:
        holds, fails, unclear = map(self._count, Outcome)
        if holds and fails and self.left_out:
            return Status.DEPENDS
        return Status.REPRODUCED if holds >= unclear and not fails else Status.NOT_REPRODUCED

    @property
    def conclusive(self) -> bool:
        """Whether the status would stand however the unclear settings turned out."""
        if self.status is Status.DEPENDS or not self._count(Outcome.UNCLEAR):
            return True
        return bool(self._count(Outcome.FAILS)) and not self.left_out

    @property
    def summary(self) -> str:
        values = [estimate.value for estimate in self.measured.values() if math.isfinite(estimate.value)]
        if not values:
            return "Training diverged, so nothing was measured."
        subject, needed = self.quantity[0].upper() + self.quantity[1:], f"the claim needs it {self._needed()}"
        if len(self.measured) == 1:
            (only,) = self.measured.values()
            interval = f" (95% interval {only.low:.3g} to {only.high:.3g})" if only.stderr else ""
            return f"{subject} is {only.value:.3g}{interval}; {needed}."
        return f"{subject} ranges from {min(values):.3g} to {max(values):.3g}; {needed}. {self._tally()}"

    def to_json(self) -> dict[str, object]:
        names = ("id", "source", "claim", "status", "conclusive", "left_out", "summary", "quantity")
        measured = [
            {"setting": setting, **asdict(estimate), "outcome": self.outcome(estimate)}
            for setting, estimate in self.measured.items()
        ]
        document = {name: getattr(self, name) for name in (*names, "above", "below")}
        return dict(with_nulls(document | {"measured": measured}))

    def _count(self, outcome: Outcome) -> int:
        return sum(self.outcome(estimate) is outcome for estimate in self.measured.values())

    def _tally(self) -> str:
        """How many settings have each outcome, naming those that are few."""
        parts = []
        for outcome, verb in zip(Outcome, ("holds", "fails", "is unclear"), strict=True):
            settings = [name for name, found in self.measured.items() if self.outcome(found) is outcome]
            if settings:
                named = f" ({'; '.join(settings)})" if len(settings) <= _MOST_NAMED else ""
                parts.append(f"{verb} in {len(settings)}{named}")
        return f"Of {len(self.measured)} settings, it {' and '.join(parts)}."

    def _needed(self) -> str:
        ends = {"above": self.above, "below": self.below}
        return " and ".join(f"{side} {end:g}" for side, end in ends.items() if math.isfinite(end))
