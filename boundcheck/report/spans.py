"""What a report says, before it is set in any format. A plain string is always text, never markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from boundcheck.claims.evidence import Shown
from boundcheck.claims.points import Exact, Witness
from boundcheck.symbolic.latex_names import latex_name


@dataclass(frozen=True)
class Ref:
    """A claim of the same paper."""

    id: str


@dataclass(frozen=True)
class Formula:
    text: str
    latex: str = ""  # without it, the text is set as code


@dataclass(frozen=True)
class Value:
    """A name and its value: a number, a vector, a matrix or a list of them."""

    name: Formula
    value: Shown


Span: TypeAlias = str | Ref | Formula | Value
Line: TypeAlias = Sequence[Span]


@dataclass(frozen=True)
class Fact:
    label: str
    line: Line


def as_shown(value: Exact) -> Shown:
    return [as_shown(entry) for entry in value] if isinstance(value, list) else str(value)


def values(witness: Witness) -> list[Span]:
    return [Value(Formula(name, latex_name(name)), as_shown(value)) for name, value in witness.items()]


def listed(items: Iterable[Span], *, most: int | None = None, last: str = " and ") -> list[Span]:
    """Items as a list in a sentence: "a, b and c", or "a, b and 7 more"."""
    entries = list(items)
    if most is not None and len(entries) > most + 1:
        entries[most:] = [f"{len(entries) - most} more"]
    separators = ["", *[", "] * (len(entries) - 2), last]
    return [span for pair in zip(separators, entries, strict=False) for span in pair if span]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
