"""A formula as it is set on the page. What juxtaposition, scripts and bars mean is still open."""

from __future__ import annotations

from dataclasses import dataclass, field

from boundcheck.language.latex.tokens import Tokens, Unreadable


@dataclass(frozen=True)
class Node:
    tokens: Tokens = field(kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Number(Node):
    digits: str


@dataclass(frozen=True)
class Symbol(Node):
    """A letter, or a word such as `log` or `\\mathrm{err}`. `marks` are its accents, from the inside out."""

    letter: str
    font: str = ""  # bold, cal, bb, frak, sf or upright
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sign(Node):
    """What is neither a letter nor a number: `/`, `\\cdot`, `\\sum`, `\\top`, `!`, `\\infty`."""

    text: str


@dataclass(frozen=True)
class Scripted(Node):
    base: Node
    below: Node | None = None
    above: Node | None = None


@dataclass(frozen=True)
class Run(Node):
    """Items side by side, with the signs of products and quotients among them."""

    items: tuple[Node, ...]


@dataclass(frozen=True)
class Sum(Node):
    """Terms, each with its sign. The first sign may be empty."""

    signs: tuple[str, ...]
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Chain(Node):
    """Sides with a relation between each two."""

    signs: tuple[str, ...]
    sides: tuple[Node, ...]


@dataclass(frozen=True)
class Listed(Node):
    """Items between commas."""

    items: tuple[Node, ...]


@dataclass(frozen=True)
class Fenced(Node):
    """What is between brackets or bars."""

    opening: str
    inside: Node
    closing: str


@dataclass(frozen=True)
class Command(Node):
    """`\\frac`, `\\binom` or `\\sqrt` with its arguments. A root's degree comes last."""

    name: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Table(Node):
    """A matrix, or `cases`."""

    environment: str
    rows: tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Logic(Node):
    """`and`, `or`, `not` or `implies` of statements, or `all` or `any` of a statement and its ranges."""

    word: str
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Choice(Node):
    """Marks that can be parsed in several ways, the likeliest first."""

    question: str
    options: tuple[Node, ...]


@dataclass(frozen=True)
class Unparsed(Node):
    """A script or the inside of brackets that is no formula. It can still be part of a name."""

    error: Unreadable = field(compare=False)
