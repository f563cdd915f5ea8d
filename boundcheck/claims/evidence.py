"""What a verdict rests on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypeAliasType

from boundcheck.claims.points import Witness
from boundcheck.terms.term import Term

Method = Literal["exact", "ball", "statistical"]
Shown = TypeAliasType("Shown", "str | list[Shown]")
"""A value for reading: "3/7" where it is exact and short, else digits such as "≈0.42857143"."""


@dataclass(frozen=True)
class Sampling:
    """How a statistical refutation was drawn, so that it can be drawn again."""

    seed: int
    draws: int
    error: float  # the chance, at most, that this look refutes a true statement


@dataclass(frozen=True)
class Drift:
    """A variable that moves with t, as anchor + (its value in the witness − anchor)·t^power."""

    anchor: str  # a rational
    power: int


@dataclass(frozen=True)
class Violation:
    """A certified point at which a statement is false."""

    witness: Witness
    link: Term  # the part of the conclusion that fails
    method: Method
    precision: int  # in bits
    indices: Mapping[str, int] = field(default_factory=dict)  # where, inside an `all`, it fails
    left: Shown | None = None  # the sides as they are written, if the link is a comparison
    right: Shown | None = None
    gap: Shown | None = None  # the larger side minus the smaller; for matrices its least eigenvalue
    relative: float = 0.0  # the size of the violation over the size of the sides, from 0 to 1
    sampling: Sampling | None = None
    family: Mapping[str, Drift] = field(default_factory=dict)  # defeats every constant as t grows


@dataclass(frozen=True)
class Coverage:
    """What the search tried."""

    points: int  # distinct ones that met every hypothesis, and at which the conclusion held
    # The least and greatest value of each integer variable.
    sizes: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    closest_margin: float | None = None  # relative; 0 where the sides met
    tightest_ratio: float | None = None  # the greatest of the smaller side over the larger, if positive
    typical_ratio: float | None = None  # its median
    event_ratio: float | None = None  # the same greatest ratio inside P(...), over all draws
    sampled: bool = False  # some probability or expectation was only estimated
    # The least and greatest value of each other variable, or of an array's entries.
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    ties: int | None = None  # of the points, those that held only to within rounding
    undecided: int | None = None  # further points that were tried, and that nothing decided
    exhaustive: bool = False  # the points are all that the domains and assumptions allow
    rigorous: bool = False  # each of them was decided in exact or ball arithmetic
    smallest_probability: float | None = None  # that the sample at one point could have shown
    complemented: bool = False  # margins and ratios are those of the opposite event's probability


@dataclass(frozen=True)
class Mend:
    """How far a refuted bound is from holding, on the points seen."""

    factor: float  # the greatest ratio of the side that should be smaller to the other
    growing: tuple[float, ...] = ()  # if no factor seems to do: the ratios as the search went further out
    witness: Witness | None = None  # the violation at which the ratio, rounded up, is `factor`
    suspected: float | None = None  # a greater ratio that floats saw, at a point too costly to certify
    complemented: bool = False  # the bound is read as one on the opposite event's probability
