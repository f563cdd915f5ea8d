"""What a report says, before it is set in any format. A plain string is always text, never markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from boundcheck.claims.evidence import Shown


@dataclass(frozen=True)
class Ref:
    """A claim of the same paper."""

    id: str


@dataclass(frozen=True)
class LemmaRef:
    """A lemma of the kernel."""

    name: str


@dataclass(frozen=True)
class Formula:
    text: str
    latex: str = ""  # without it, the text is set as code


@dataclass(frozen=True)
class Value:
    """A name and its value: a number, a vector, a matrix or a list of them."""

    name: Formula
    value: Shown


Span: TypeAlias = str | Ref | LemmaRef | Formula | Value
Line: TypeAlias = Sequence[Span]


@dataclass(frozen=True)
class Fact:
    label: str
    line: Line


def listed(items: Iterable[Span], *, most: int | None = None, last: str = " and ") -> list[Span]:
    """Items as a list in a sentence: "a, b and c", or "a, b and 7 more"."""
    entries = list(items)
    if most is not None and len(entries) > most + 1:
        entries[most:] = [f"{len(entries) - most} more"]
    separators = ["", *[", "] * (len(entries) - 2), last]
    return [span for pair in zip(separators, entries, strict=False) for span in pair if span]


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def figure(number: float) -> str:
    """Three digits, or up to nine so as not to round to 1."""
    written = (f"{number:.{digits}g}" for digits in range(3, 10))
    return next((text for text in written if text != "1" or number == 1), "1")


def percentage(fraction: float) -> str:
    if fraction < 1e-5:
        return f"a fraction {fraction:.2g}"
    return f"{100 * fraction:.{4 if fraction > 0.999 else 3}g}%"
