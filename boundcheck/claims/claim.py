"""A claim: a statement, perhaps under several readings, and its place in a proof."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from boundcheck.claims.citations import Citation, split
from boundcheck.claims.points import Witness
from boundcheck.claims.statement import Malformed, Statement

AS_WRITTEN = "as written"


class Verdict(StrEnum):
    """From the most favourable to the least."""

    PROVED = "proved"
    TESTED = "tested"
    UNDECIDED = "undecided"
    REFUTED = "refuted"
    ILL_POSED = "ill-posed"

    @property
    def stands(self) -> bool:
        return self in (Verdict.PROVED, Verdict.TESTED)

    @property
    def fails(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.ILL_POSED)


@dataclass(frozen=True, eq=False)
class Claim:
    """Make one with `boundcheck.claim`, or load a claim file with `boundcheck.load`."""

    id: str
    readings: Mapping[str, Statement | Malformed]  # the first is the default
    source: str = ""
    note: str = ""
    latex: str = ""  # the paper's own formula
    conventions: tuple[str, ...] = ()  # those by which that formula was read
    theorem: bool = False  # a main result, which a report puts first
    uses: tuple[str, ...] = ()
    follows_from: tuple[str, ...] = ()
    induction: str | None = None  # the index on which the proof is an induction
    repairs: str | None = None
    expect: Verdict | None = None
    # A claim about the reasoning behind another has the id `<that id>/<role>`.
    role: Literal["statement", "inference", "base", "step"] = "statement"
    provable: bool = True  # False where the statement is a special case that can only expose a gap
    at: Witness = field(default_factory=dict)  # the values to which the statements have been narrowed
    # For each reading of such a claim, the readings of other claims under which alone it is worth anything.
    relies_on: Mapping[str, tuple[Reading, ...]] = field(default_factory=dict)
    # And the premises that it takes as general truths, so that they are not among its assumptions.
    lemmas: Mapping[str, tuple[Reading, ...]] = field(default_factory=dict)
    by: tuple[str, ...] = ()  # the lemmas that its proof may use, as they were written
    citations: Mapping[str, tuple[Citation, ...]] = field(default_factory=dict)  # the same, for each reading
    # The claims that it names in `by` and `follows_from`, once they have been looked up.
    linked: Mapping[str, Claim] = field(default_factory=dict, repr=False)
    place: str = ""  # the file and the line of the paper that it was imported from
    draft: bool = False  # it rests on guesses, so it cannot be refuted
    guessed: Mapping[str, str] = field(default_factory=dict)  # for a variable, why it was given its domain
    guesses: tuple[str, ...] = ()  # the other guesses, a sentence each
    opaque: Mapping[str, str] = field(default_factory=dict)  # for a variable, the LaTeX that it stands for
    used: Mapping[str, Statement] = field(default_factory=dict)  # of `uses`, to retry a draft that fails

    @property
    def may_fail(self) -> bool:
        """Whether a witness would count against it."""
        return not self.draft and not self.opaque

    @property
    def cited(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(split(entry)[0] for entry in self.by))

    @property
    def hangs_on_others(self) -> bool:
        """Whether its verdict depends on those of other claims, and not only on its own statements."""
        return any(self.relies_on.values()) or any(self.lemmas.values())

    @property
    def default(self) -> Statement | Malformed:
        return next(iter(self.readings.values()))

    @property
    def premises(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.uses, *self.follows_from, *self.cited)))

    def _repr_latex_(self) -> str | None:
        from boundcheck.claims.typesetting import notebook_latex

        return notebook_latex(self.default)


Reading = tuple[Claim, str]
