"""What examining one point can show, short of a `Violation`."""

from dataclasses import dataclass

from boundcheck.claims.evidence import Violation
from boundcheck.support.signals import NoValue


@dataclass(frozen=True)
class Holds:
    """The point is admissible, and the conclusion is true there."""


@dataclass(frozen=True)
class Outside:
    """The point misses a domain or an assumption."""

    reason: str


@dataclass(frozen=True)
class NotDefined:
    """The statement has no value at a point that nothing excludes."""

    reason: str


@dataclass(frozen=True)
class Unknown:
    reason: str
    admissible: bool = False  # the hypotheses are certain, and only the conclusion is not
    tied: bool = False  # everything is defined, but the sides are too close to tell apart
    obstacle: NoValue | None = None


Outcome = Violation | Holds | Outside | NotDefined | Unknown
