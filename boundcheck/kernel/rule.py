"""A rule says from which subgoals a goal follows. Its fields are its certificate."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import ClassVar

from boundcheck.kernel.goal import Goal
from boundcheck.support.meter import Meter
from boundcheck.support.registry import enter
from boundcheck.terms.term import Term

RULES: dict[str, type[Rule]] = {}


class Rejected(Exception):
    """A rule does not apply to a goal with this certificate."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Rejected(problem)


@dataclass(frozen=True)
class Rule:
    """A field holds terms, names, integers, or tuples and frozen dataclasses of these.

    Anyone may have written a certificate, so a rule checks all that it relies on. It may take the goal to be
    defined, and the certificate to mention nothing that the goal does not.
    """

    name: ClassVar[str]

    def __init_subclass__(cls, name: str) -> None:
        cls.name = name
        enter(RULES, [name], cls)

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        """Side conditions first, and last what is left of the goal. Raises `Rejected`.

        They depend on the goal and the certificate alone. A procedure such as interval analysis may only
        accept or reject, so that a stored proof outlives any improvement to it.
        """
        raise NotImplementedError

    def new_indices(self) -> tuple[Term, ...]:
        """Indices that the certificate introduces. Unlike a variable, an index always has a value."""
        return ()

    def terms(self) -> Iterator[Term]:
        return _terms_in(self)


@dataclass(frozen=True)
class Proof:
    """A rule, and a proof of each of its subgoals. It is only a claim until a `Theorem` is made of it."""

    rule: Rule
    steps: tuple[Proof, ...] = ()


def _terms_in(value: object) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    elif isinstance(value, tuple):
        for entry in value:
            yield from _terms_in(entry)
    elif is_dataclass(value):
        for field in fields(value):
            yield from _terms_in(getattr(value, field.name))
    else:
        require(
            value is None or isinstance(value, str | int), "a certificate holds something that is no term"
        )
