"""What a declared name can stand for, as the builders of terms see it."""

from collections.abc import Callable, Collection
from typing import Protocol

from boundcheck.terms.term import Term


class Family(Protocol):
    """A name that has members but no value of its own."""

    @property
    def dimensions(self) -> int: ...

    def member(self, *keys: Term) -> Term: ...

    def as_list(self) -> Term: ...

    @property
    def starts_below_zero(self) -> bool:
        """Whether a clause defines `x[-1]` or the like, which then does not count from the end."""


Meaning = Term | Callable[..., Term] | Family


class Names(Protocol):
    """The declared names."""

    def lookup(self, name: str) -> Meaning | None: ...

    def is_function(self, name: str) -> bool: ...

    @property
    def known(self) -> Collection[str]: ...

    @property
    def indices(self) -> Collection[str]:
        """The names that some loop of the claim binds."""


def reads_members(term: Term) -> bool:
    """Whether a part of a clause uses the members of its own recurrence."""
    return any(symbol.op == "family" for symbol in term.free)
