"""What one pass over a formula knows and finds: the names in scope, its answers, and its guesses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice

from boundcheck.language.expressions import Builder
from boundcheck.language.latex.spelling import as_printed
from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.latex.tree import MAX_NESTING, Choice, Node
from boundcheck.language.latex.values import Sizes, Value
from boundcheck.language.names import Names
from boundcheck.language.syntax import Source, parse
from boundcheck.support.errors import InputError
from boundcheck.terms.binders import index
from boundcheck.terms.numbering import Renumbered
from boundcheck.terms.sorts import ShapeError
from boundcheck.terms.term import Term

Question = tuple[str, int]  # and how many answers it has


@dataclass(frozen=True)
class Opaque:
    """A call or an expectation that was read as a new variable."""

    name: str
    domain: str
    latex: str
    needs: str  # the concept that would let it be read in full


@dataclass(eq=False)
class Loop:
    """A bound index. An end that is not written is empty until the lists that it indexes give it."""

    name: str
    start: str = ""
    stop: str = ""
    list_ranges: set[tuple[str, str]] = field(default_factory=set)
    array_sizes: set[str] = field(default_factory=set)
    is_subscript: bool = False
    is_literal: bool = False  # it is a key in square brackets
    other_uses: int = 0
    counts_entries: bool = False  # its start is that of a vector, wherever vectors start


@dataclass(frozen=True)
class Entry:
    """A subscript on a vector or a matrix, as it is written."""

    key: Value
    size: str
    loops: tuple[Loop, ...]
    is_literal: bool  # in square brackets, as in a claim


@dataclass
class Context:
    names: Names
    answers: Mapping[Question, int]
    dispatch: Callable[[Context, Node], Value]
    allows_opaque: bool = False
    allowance: int = 0  # of parts to read. Some are read twice, which nested deeply would never end
    first_entry: int = 0  # the subscript of a vector's first entry
    first_literal: int = 0  # the same in square brackets

    asked: dict[Question, None] = field(default_factory=dict)
    guesses: dict[str, None] = field(default_factory=dict)
    opaque: dict[str, Opaque] = field(default_factory=dict)
    undeclared: dict[str, Node] = field(default_factory=dict)
    undeclared_calls: dict[str, None] = field(default_factory=dict)
    written_as: dict[tuple[str, int], tuple[object, Node]] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    sizes: Sizes = field(default_factory=Sizes)
    loops: dict[str, Loop] = field(default_factory=dict)
    matrices: dict[str, Value] = field(default_factory=dict)  # those that a quantifier binds
    means: int = 0  # how many expectations and probabilities are open
    depth: int = 0
    steps: Iterator[int] = field(default_factory=count)

    def value(self, node: Node) -> Value:
        with self.deeper(node):
            return self.dispatch(self, self.chosen(node))

    @contextmanager
    def deeper(self, node: Node) -> Iterator[None]:
        if self.depth > 3 * MAX_NESTING or next(self.steps) > self.allowance:
            raise node.error("the formula is nested too deeply to be read")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    @contextmanager
    def binding(self, loops: list[Loop]) -> Iterator[None]:
        outer, self.loops = self.loops, {**self.loops, **{loop.name: loop for loop in loops}}
        try:
            yield
        finally:
            self.loops = outer

    @contextmanager
    def averaging(self) -> Iterator[None]:
        self.means += 1
        try:
            yield
        finally:
            self.means -= 1

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        """If a part fails and an opaque term can take its place, what it lacks is forgotten."""
        undeclared, guesses, entries = len(self.undeclared), len(self.guesses), len(self.entries)
        try:
            yield
        except Unreadable:
            if self.allows_opaque:
                self.undeclared = dict(islice(self.undeclared.items(), undeclared))
                self.guesses = dict(islice(self.guesses.items(), guesses))
                del self.entries[entries:]
            raise

    def ask(self, question: str, answers: int = 2) -> int:
        """Which answer this pass takes. The same question has the same answer all through a formula."""
        self.asked[question, answers] = None
        return self.answers.get((question, answers), 0)

    def chosen(self, node: Node) -> Node:
        while isinstance(node, Choice):
            is_open = not node.only_if_known or any(map(self.knows, node.only_if_known))
            node = node.options[self.ask(node.question, len(node.options)) if is_open else 0]
        return node

    def guess(self, sentence: str) -> None:
        self.guesses[sentence] = None

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset(self.names.known)

    @cached_property
    def _by_print(self) -> dict[tuple[str, ...], list[str]]:
        table: dict[tuple[str, ...], list[str]] = {}
        for name in self.known:
            table.setdefault(as_printed(name), []).append(name)
        return table

    def declared(self, name: str) -> str | None:
        """The declared name that this one is, or else the only one that is set like it."""
        if name in self.known:
            return name
        alike = self._by_print.get(as_printed(name), [])
        return alike[0] if len(alike) == 1 else None

    def knows(self, name: str) -> bool:
        return name in self.loops or name in self.matrices or self.declared(name) is not None

    def term(self, text: str, local: Mapping[str, Term] | None = None) -> Term | None:
        """What some text of the reading builds, if it builds."""
        source = Source(self.sizes.filled(text), "the reading")
        bound = {name: index(name) for name in self.loops} if local is None else local
        try:
            return Builder(source, self.names, bound).term(parse(source, "expression"))
        except (InputError, ShapeError, Renumbered):
            return None
