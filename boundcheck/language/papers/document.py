"""What is kept of a paper: its formulas in order, each with its theorem and the words that lead to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from boundcheck.language.latex.tokens import Token


def place(token: Token) -> str:
    return f"{token.file}:{token.line}"


@dataclass(eq=False)
class Theorem:
    """A theorem, a lemma, a definition or the like."""

    kind: str  # in lower case
    number: int  # among those of its kind, which need not be the number that is printed
    opening: Token
    title: str = ""
    label: str = ""


@dataclass(eq=False)
class Proof:
    cites: list[str]  # the labels in its heading, which may name a theorem that comes later
    theorem: Theorem | None


@dataclass(eq=False)
class Math:
    """A display, or a formula in a line of text."""

    tokens: list[Token]  # with the author's macros expanded
    opening: Token
    is_display: bool
    lead: tuple[str, ...]  # its sentence so far: words in lower case, commas, `$` and `$$`
    cites: list[str]  # the labels that its sentence refers to
    chapter: int
    stated_in: Theorem | None = None
    proof: Proof | None = None
    problem: str = ""  # why its tokens are not the whole formula
    failures: Mapping[str, str] = field(default_factory=dict)  # why some of its macros are not expanded

    @property
    def theorem(self) -> Theorem | None:
        return self.stated_in or (self.proof.theorem if self.proof else None)


@dataclass
class Document:
    title: str = ""
    formulas: list[Math] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # files that were not read
