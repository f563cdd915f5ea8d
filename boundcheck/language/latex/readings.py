"""Every way to read a formula under given declarations."""

from collections.abc import Mapping
from dataclasses import dataclass

from boundcheck.language.latex.tree import Node
from boundcheck.language.names import Names


@dataclass(frozen=True)
class Opaque:
    """A call or an expectation that was read as a new variable."""

    name: str
    domain: str
    latex: str
    needs: str  # the concept that would let it be read in full


@dataclass(frozen=True)
class Reading:
    text: str  # in the claim language
    guesses: tuple[str, ...] = ()  # a sentence each
    opaque: tuple[Opaque, ...] = ()
    questions: tuple[str, ...] = ()  # what this reading is one answer to


def declared(
    vars: Mapping[str, str], random: Mapping[str, str] | None = None, let: Mapping[str, str] | None = None
) -> Names:
    """Declarations as in a claim file. Each is built when it is first used, so one serves many formulas."""
    raise NotImplementedError


def resolve(tree: Node, names: Names, *, opaque: bool = False) -> list[Reading]:
    """One reading, or several if the formula is ambiguous, the likeliest first. Raises `Unreadable`."""
    raise NotImplementedError
