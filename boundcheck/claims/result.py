"""The answer to a claim."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from typing_extensions import TypeAliasType

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.evidence import Coverage, Drift, Mend, Shown, Violation
from boundcheck.claims.points import Witness, show_witness
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.claims.steps import ProvedLemma, Step
from boundcheck.support.errors import one_line
from boundcheck.terms.term import Term

Constant = TypeAliasType("Constant", int | Fraction | str)
"""The value that a proof takes. One that depends on a premise's constant is a formula, as text."""
# How the reasons of two kinds of undecided draft begin.
NEEDS_CONTEXT, UNREAD = "needs context", "could not be read"


@dataclass(frozen=True)
class Evaluated:
    """A part of an assumption or of the conclusion, at the one point that a narrowed claim is about."""

    role: Literal["assume", "show"]
    link: Term
    indices: Mapping[str, int] = field(default_factory=dict)  # where, inside an `all` or an `any`
    holds: bool | None = None  # None if that could not be told
    left: Shown | None = None  # the sides as they are written, if the link is a comparison
    right: Shown | None = None
    obstacle: str = ""  # why it has no value


@dataclass(frozen=True)
class OpenGoal:
    """Where the search for a proof stopped, under the keys of a claim file. It is no evidence."""

    show: str
    vars: Mapping[str, str] = field(default_factory=dict)
    random: Mapping[str, str] = field(default_factory=dict)
    let: Mapping[str, str] = field(default_factory=dict)
    assume: tuple[str, ...] = ()
    suffices: bool = False  # the rest of that attempt went through


@dataclass(frozen=True)
class Finding:
    """The verdict on one reading, with its evidence."""

    verdict: Verdict
    reason: str = ""  # why it is undecided or ill-posed, or a remark on another verdict
    remedy: str = ""
    violation: Violation | None = None  # at the simplest witness
    worst: Violation | None = None
    mend: Mend | None = None
    undefined_at: Witness | None = None
    proof: Step | None = None
    coverage: Coverage | None = None
    proved_constants: Mapping[str, Constant] = field(default_factory=dict)
    constants: Mapping[str, float] = field(default_factory=dict)  # the best seen, which need not be true
    attained_at: Witness | None = None  # the point that limits those constants
    capped: bool = False  # the cap on time, and not the count of work, ended the check
    evaluation: tuple[Evaluated, ...] = ()  # if every variable was fixed
    undefined_along: Mapping[str, Drift] = field(default_factory=dict)  # a family through `undefined_at`
    lemmas: tuple[ProvedLemma, ...] = ()  # all that its proof uses, each after those that it uses in turn
    rests_on: tuple[str, ...] = ()  # the claims that `conditional_proof` uses and that are not proved
    conditional_proof: Step | None = None
    holds_if: tuple[str, ...] = ()  # conditions under which no counterexample to a draft was found
    open_goal: OpenGoal | None = None  # why a tested claim is not proved

    @property
    def witness(self) -> Witness | None:
        return self.violation.witness if self.violation else self.undefined_at

    @property
    def needs_context(self) -> bool:
        return self.verdict == Verdict.UNDECIDED and self.reason.startswith(NEEDS_CONTEXT)

    @property
    def is_unread(self) -> bool:
        return self.verdict == Verdict.UNDECIDED and self.reason.startswith(UNREAD)


def constant_from_text(text: str) -> Constant:
    if not re.fullmatch(r"-?\d+(/\d+)?", text):
        return text
    return Fraction(text) if "/" in text else int(text)


@dataclass(frozen=True)
class Result:
    """A claim's findings, by reading. Its verdict is that of the most favourable one."""

    claim: Claim
    findings: Mapping[str, Finding]

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def reading(self) -> str:
        """The name of the reading that decides the verdict."""
        return min(self.findings, key=lambda name: list(Verdict).index(self.findings[name].verdict))

    @property
    def finding(self) -> Finding:
        return self.findings[self.reading]

    @property
    def statement(self) -> Statement | Malformed:
        return self.claim.readings[self.reading]

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    @property
    def witness(self) -> Witness | None:
        """The point at which the statement is false or undefined. For a draft, that refutes nothing."""
        return self.finding.witness

    @property
    def constants(self) -> Mapping[str, float]:
        return self.finding.constants

    @property
    def proved_constants(self) -> Mapping[str, Constant]:
        return self.finding.proved_constants

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The claims that are not proved, and from which this one has been shown to follow."""
        return self.finding.rests_on

    @property
    def open_goal(self) -> OpenGoal | None:
        return self.finding.open_goal

    @property
    def passed(self) -> bool:
        """Whether the verdict is the expected one. A proof is as good as `tested`."""
        expected = self.claim.expect or Verdict.TESTED
        if self.claim.role != "statement" and expected.fails:
            return True  # the reasoning behind a false claim may break anywhere
        return self.verdict.stands if expected == Verdict.TESTED else self.verdict == expected

    def __repr__(self) -> str:
        detail = f" at {show_witness(self.witness)}" if self.witness else ""
        return f"<{one_line(self.id)}: {self.verdict}{detail}>"

    def _repr_latex_(self) -> str | None:
        from boundcheck.claims.typesetting import result_latex

        return result_latex(self.statement, self.verdict, self.witness or {})
