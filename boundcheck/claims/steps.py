"""A proof as a result holds it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from typing_extensions import TypeAliasType

from boundcheck.claims.statement import Statement
from boundcheck.terms.term import Term

Certified = TypeAliasType(
    "Certified", "Term | str | int | tuple[Certified, ...] | Mapping[str, Certified] | None"
)
"""A part of a certificate, which only its rule can make sense of."""


@dataclass(frozen=True)
class Step:
    """One step of a proof. Replay reads its `rule`, `certificate` and `steps`. The rest is for the reader."""

    method: str = ""
    goal: str = ""
    latex: str = ""
    note: str = ""  # what was done
    typeset: tuple[str, ...] = ()  # the note as words and LaTeX in turn, if it has formulas
    definitions: tuple[str, ...] = ()  # in LaTeX, at the top: names for the parts of very long formulas
    lemmas: tuple[str, ...] = ()
    routine: bool = False  # no part of the argument, so reports fold it away
    unchecked: bool = False  # text from schema 1, which names no rule
    rule: str = ""
    certificate: Mapping[str, Certified] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class ProvedLemma:
    """Another claim that a proof uses, with all that replay needs of its own proof."""

    id: str
    statement: Statement
    proof: Step
