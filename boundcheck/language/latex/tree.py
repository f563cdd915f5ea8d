"""A formula as it is set on the page. What juxtaposition, scripts and bars mean is still open."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from boundcheck.language.latex.tokens import Tokens, Unreadable, spelled

MAX_NESTING = 40


@dataclass(frozen=True)
class Node:
    tokens: Tokens = field(kw_only=True, compare=False, repr=False)

    def __str__(self) -> str:
        """As LaTeX, cut short for a message."""
        written = spelled(self.tokens[:80])
        return written if len(written) <= 60 else written[:57] + "..."

    @property
    def children(self) -> tuple[Node, ...]:
        return ()

    @cached_property
    def free(self) -> frozenset[str]:
        """The letters in it that no sum or the like binds."""
        return frozenset().union(*(child.free for child in self.children))

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    def walk(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.children)

    def error(self, cause: str, needs: str = "") -> Unreadable:
        return Unreadable(cause, self.tokens[0] if self.tokens else None, needs)

    def lacks(self, concept: str) -> Unreadable:
        return self.error(f"'{self}' needs {concept}, which the claim language lacks", concept)


@dataclass(frozen=True)
class Number(Node):
    digits: str


@dataclass(frozen=True)
class Symbol(Node):
    """A letter, or a word such as `log` or `\\mathrm{err}`. `marks` are its accents, stars and primes."""

    letter: str
    font: str = ""  # bold, cal, bb, frak, sf, upright or var
    marks: tuple[str, ...] = ()

    @property
    def stem(self) -> str:
        return "_".join((self.letter, *self.marks))

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset([self.stem])


@dataclass(frozen=True)
class Sign(Node):
    """What is neither a letter nor a number: `/`, `\\cdot`, `\\sum`, `\\top`, `!`, `\\infty`."""

    text: str


@dataclass(frozen=True)
class Scripted(Node):
    base: Node
    below: Node | None = None
    above: Node | None = None

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(part for part in (self.base, self.below, self.above) if part)

    @cached_property
    def free(self) -> frozenset[str]:
        inside = frozenset().union(*(script.free for script in self.children[1:]))
        if isinstance(self.base, Symbol):
            return inside | {_free_name(self)}
        is_family = isinstance(self.below, Chain)  # as in (x_i)_{1 <= i <= n}
        return (inside | self.base.free) - bound_by(self.below if is_family else None)


@dataclass(frozen=True)
class Run(Node):
    """Items side by side, with the signs of products and quotients among them."""

    items: tuple[Node, ...]
    spaced: frozenset[int] = field(default=frozenset(), repr=False)  # the items that follow a thin space

    @property
    def children(self) -> tuple[Node, ...]:
        return self.items


@dataclass(frozen=True)
class Sum(Node):
    """Terms, each with its sign. The first sign may be empty."""

    signs: tuple[str, ...]
    terms: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.terms


@dataclass(frozen=True)
class Chain(Node):
    """Sides with a relation between each two."""

    signs: tuple[str, ...]
    sides: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.sides


@dataclass(frozen=True)
class Listed(Node):
    """Items between commas."""

    items: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.items


@dataclass(frozen=True)
class Fenced(Node):
    """What is between brackets or bars."""

    opening: str
    inside: Node
    closing: str

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.inside,)


@dataclass(frozen=True)
class Command(Node):
    """`\\frac`, `\\sqrt`, `!`, `\\bmod` and the like, with their arguments. A root's degree comes last."""

    name: str
    arguments: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


@dataclass(frozen=True)
class Table(Node):
    """A matrix, or `cases`."""

    environment: str
    rows: tuple[tuple[Node, ...], ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(cell for row in self.rows for cell in row)


@dataclass(frozen=True)
class Logic(Node):
    """`and`, `or`, `not`, `implies` or `iff` of statements; `all` or `any` of a statement and its ranges."""

    word: str
    parts: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.parts

    @cached_property
    def free(self) -> frozenset[str]:
        ranges = self.parts[1:] if self.word in ("all", "any") else ()
        return frozenset().union(*(part.free for part in self.parts)).difference(*map(bound_by, ranges))


@dataclass(frozen=True)
class Choice(Node):
    """Marks that can be parsed in several ways, the likeliest first."""

    question: str
    options: tuple[Node, ...]
    only_if_known: frozenset[str] = (
        frozenset()
    )  # if there are any, the first option is certain unless one is known

    @property
    def children(self) -> tuple[Node, ...]:
        return self.options[:1]

    def __repr__(self) -> str:
        """Options share their parts, so spelling out all of them could take for ever."""
        return f"Choice({self.options[0]!r})"


@dataclass(frozen=True)
class Unparsed(Node):
    """A script or the inside of brackets that is no formula. It can still be part of a name."""

    written: str
    cause: Unreadable = field(compare=False, repr=False)
    atoms: tuple[Node, ...] = field(compare=False, repr=False)

    @property
    def children(self) -> tuple[Node, ...]:
        return self.atoms


@dataclass(frozen=True)
class Fold(Node):
    """A sum, a product or an extreme with all that it may reach."""

    operator: str
    below: Node | None
    above: Node | None
    body: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(part for part in (self.below, self.above, self.body) if part)

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(child.free for child in self.children)) - bound_by(self.below)


def scripts(node: Node) -> tuple[Node, Node | None, Node | None]:
    """The base, the subscript and the superscript."""
    return (node.base, node.below, node.above) if isinstance(node, Scripted) else (node, None, None)


def items_of(node: Node | None) -> tuple[Node, ...]:
    """What stands between its commas."""
    if node is None:
        return ()
    return node.items if isinstance(node, Listed) else (node,)


def sign_of(node: Node | None) -> str:
    return node.text if isinstance(node, Sign) else ""


def tokens_of(*nodes: Node) -> Tokens:
    return [token for node in nodes for token in node.tokens]


def conditions_of(limits: Node | None) -> list[Node]:
    """The parts of what stands under a `\\sum` or after a `\\forall`."""
    match limits:
        case Logic("and", parts) | Command(":", parts):
            return [each for part in parts for each in conditions_of(part)]
    return [each for item in items_of(limits) for each in ([item] if item is limits else conditions_of(item))]


def is_letter(node: Node) -> bool:
    base, _, above = scripts(node)
    return isinstance(base, Symbol) and above is None


def indices_of(limits: Node | None) -> list[Node]:
    """The letters that some limits bind, as far as their form shows it."""
    indices: list[Node] = []
    has_dots = False
    for condition in conditions_of(limits):
        match condition:
            case Chain(_, (_, *middle, _)) if middle:
                indices += filter(is_letter, middle)
            case Chain((relation,), (left, right)) if not indices or relation in ("=", r"\in"):
                letters = [side for side in (left, right) if is_letter(side)]
                is_turned = relation not in ("=", r"\in") and _free_name(left) not in list("ijklrst")
                indices += letters[-1:] if is_turned and _free_name(right) in list("ijkl") else letters[:1]
            case Run(items) if all(map(is_letter, items)):
                indices += items
            case _ if is_letter(condition) and not has_dots:
                indices.append(condition)
        has_dots = sign_of(condition) == r"\dots"
    return indices


def bound_by(limits: Node | None) -> frozenset[str]:
    return frozenset(map(_free_name, indices_of(limits)))


def _free_name(letter: Node) -> str:
    """`k_1` is not the index `k`. Only a plain subscript can be part of an index's name."""
    base, below, _ = scripts(letter)
    stem = base.stem if isinstance(base, Symbol) else ""
    if below is None:
        return stem
    if isinstance(below, Symbol):
        return f"{stem}_{below.stem}"
    return f"{stem}_{below.digits if isinstance(below, Number) else ''}"
