"""A statement: for all variables that meet the assumptions, the conclusion holds."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from boundcheck.terms.rewriting import expand, substitute
from boundcheck.terms.sorts import INTEGER, TRUTH, ShapeError
from boundcheck.terms.term import Term, number
from boundcheck.terms.text import excerpt


@dataclass(frozen=True)
class Statement:
    variables: tuple[Term, ...]  # each domain depends only on the variables before it
    assumptions: tuple[Term, ...]  # in order: each may rely on those before it to be defined
    conclusion: Term
    constants: tuple[Term, ...] = ()  # there exists one value of these for all of the variables
    given: tuple[Term, ...] = ()  # those variables on which the constants may depend

    def __post_init__(self) -> None:
        for part in (*self.assumptions, self.conclusion):
            if part.sort != TRUTH:
                raise ShapeError(f"{excerpt(part)} is {part.sort}, not a statement")
        declared = set(map(expand, (*self.variables, *self.constants)))
        for part in self.parts:
            stray = min(expand(part).free - declared, key=str, default=None)
            if stray is not None and stray.op == "random":
                raise ShapeError(f"the random variable {stray} is used outside P(...) and E(...)")
            if stray is not None:
                raise ShapeError(f"the {stray.op} {stray} is free in {excerpt(part)}")

    @property
    def parts(self) -> tuple[Term, ...]:
        return *self.constants, *self.variables, *self.assumptions, self.conclusion

    @cached_property
    def digest(self) -> str:
        counts = f"{len(self.constants)} {len(self.variables)}".encode()
        parts = b"".join(part.digest for part in (*self.parts, *self.given))
        return hashlib.sha256(counts + parts).hexdigest()[:32]

    @cached_property
    def expanded(self) -> Statement:
        """The same statement without defined names, as evaluators and proofs need it."""
        return self.mapped(expand)

    @property
    def hypotheses(self) -> Statement:
        """The same variables and assumptions, with a conclusion that is always true."""
        return replace(self, conclusion=number(0) <= 0)

    def mapped(self, change: Callable[[Term], Term]) -> Statement:
        groups = (self.variables, self.assumptions, self.constants, self.given)
        variables, assumptions, constants, given = (tuple(map(change, terms)) for terms in groups)
        return Statement(variables, assumptions, change(self.conclusion), constants, given)

    def with_values(self, values: Mapping[Term, Term]) -> Statement:
        """The statement with these in the place of some constants or variables, and with none `given`."""

        def changed(terms: tuple[Term, ...]) -> tuple[Term, ...]:
            return tuple(substitute(term, values) for term in terms if term not in values)

        conclusion, constants = substitute(self.conclusion, values), changed(self.constants)
        return Statement(changed(self.variables), changed(self.assumptions), conclusion, constants)

    def walk(self) -> Iterator[Term]:
        """Every distinct part once, arguments first."""
        return iter(dict.fromkeys(term for part in self.parts for term in part.walk()))

    @property
    def randoms(self) -> tuple[Term, ...]:
        return tuple(term for term in self.walk() if term.op == "random")

    @property
    def counts(self) -> tuple[Term, ...]:
        """The integers that no other variable's domain depends on, so that a point can change one alone."""
        in_domains = {symbol for variable in self.variables for symbol in variable.args[0].free}
        return tuple(s for s in self.variables if s.sort == INTEGER and s not in in_domains)


@dataclass(frozen=True)
class Malformed:
    """What stands in for a statement that could not be built."""

    reason: str
    show: str = ""  # as it was written
    ill_posed: bool = True  # or else merely beyond what can be expressed
    # The rest of its text, under the keys of a claim file, from which the fault can be found again.
    declarations: Mapping[str, Any] = field(default_factory=dict, compare=False)


class Inexpressible(Exception):
    """A statement that is derived from others cannot be written in the language."""


def in_dependency_order(variables: Iterable[Term]) -> tuple[Term, ...]:
    """The variables, and those that their domains mention, each after all that it depends on."""
    ordered = (
        part
        for symbol in variables
        for part in symbol.walk()
        if part.op == "variable" and part in symbol.free
    )
    return tuple(dict.fromkeys(ordered))
