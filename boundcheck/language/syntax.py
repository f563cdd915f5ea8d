"""Text to syntax trees, within stated limits, and errors that point into the text."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from typing import Literal, cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from boundcheck.language import hints
from boundcheck.language.functions import FUNCTIONS
from boundcheck.support.errors import InputError
from boundcheck.terms.sorts import ShapeError

MAX_LENGTH = 20_000
MAX_BRACKETS = 40
MAX_DEPTH = 120
Node = Tree[Token]
_LONGEST = 32  # operands in one run
_OPPOSITE = {"PLUS": Token("MINUS", "-"), "MINUS": Token("PLUS", "+")}
_RECIPROCAL = {"TIMES": Token("DIVIDE", "/"), "DIVIDE": Token("TIMES", "*")}
Link = tuple[Token, Node]  # an operand, with the sign before it


class PlacedShapeError(ShapeError):
    """A `ShapeError` that already says where it is."""


@dataclass(frozen=True)
class Source:
    """A piece of the user's text, and which entry of the claim it is."""

    text: str
    place: str

    def _where(self, position: int) -> tuple[str, str, int]:
        before = self.text[:position].split("\n")
        line, column = len(before), len(before[-1]) + 1
        on_line = f", line {line}" if "\n" in self.text.strip() else ""
        return f"{self.place}{on_line}, column {column}", self.text.split("\n")[line - 1], column

    def error(self, at: Node | Token | int, cause: str) -> InputError:
        where, line, column = self._where(position_of(at))
        first = max(0, column - 41)
        pointer = " " * (column - 1 - first) + "^"
        return InputError(f"{where}: {cause}\n    {line[first : first + 80].expandtabs(1)}\n    {pointer}")

    def place_of(self, at: Node | Token) -> str:
        return self._where(position_of(at))[0]


def position_of(at: Node | Token | int) -> int:
    if isinstance(at, Tree):
        return getattr(at.meta, "start_pos", 0)
    return at if isinstance(at, int) else at.start_pos or 0


@cache
def _parser() -> Lark:
    starts = ["expression", "domain", "key", "values"]
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", start=starts, propagate_positions=True)


@lru_cache(maxsize=2000)
def _parsed(text: str, start: str) -> Node:
    """The claims of a file repeat their context's names and domains. So no reader may change a tree."""
    tree = _parser().parse(text, start=start)
    _regroup(tree)
    return tree


def parse(source: Source, start: Literal["expression", "domain", "key", "values"]) -> Node:
    if len(source.text) > MAX_LENGTH:
        raise source.error(MAX_LENGTH, f"the text is longer than the limit of {MAX_LENGTH:,} characters")
    for position, depth in enumerate(accumulate((c in "([") - (c in ")]") for c in source.text)):
        if depth > MAX_BRACKETS:
            raise source.error(position, f"brackets are nested past the limit of {MAX_BRACKETS}")
    try:
        tree = _parsed(source.text, start)
    except UnexpectedCharacters as error:
        position = error.pos_in_stream or 0
        hint = hints.for_syntax(source.text, position, FUNCTIONS, may_multiply=False)
        raise source.error(position, f"unexpected {error.char!r}{hint}") from None
    except UnexpectedToken as error:
        raise _unexpected(source, error, start) from None
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise source.error(level[0], f"operations are nested past the limit of {MAX_DEPTH}")
    return tree


def _unexpected(source: Source, error: UnexpectedToken, start: str) -> InputError:
    token = error.token
    if token.type == "$END":
        cause = "a bracket is not closed" if {"RPAR", "RSQB"} & error.accepts else "the text ends too early"
        return source.error(len(source.text.rstrip()), cause)
    is_operand = token.type in ("NAME", "NUMBER") or token == "("
    may_multiply = is_operand and "TIMES" in error.accepts
    hint = hints.for_syntax(source.text, position_of(token), FUNCTIONS, may_multiply=may_multiply)
    if start == "domain" and (interval := source.text.strip()).startswith(("(", "[")):
        hint = f"; write real{interval} or int{interval}"
    return source.error(token, f"unexpected '{token}'{hint}")


def subtrees(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def tokens(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


def names_in(node: Node, use: Literal["name", "call"]) -> set[str]:
    return {str(tokens(part)[0]) for part in node.find_data(use)}


class Summands(Tree[Token]):
    """A part of a long sum, in brackets that were not written. It is read as the sum before it is."""


def _regroup(tree: Node) -> None:
    """The parser makes `a + b + c` as deep as it is long. With brackets, length does not count as nesting."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        first, links = _run(node)
        if not links:
            waiting += [child for child in node.children if isinstance(child, Tree)]
            continue
        waiting += [first, *(operand for _, operand in links)]
        # A product is left alone for longer, since (x.T*x)*y cannot be written x.T*(x*y).
        if len(links) >= (_LONGEST if links[0][0].type in _OPPOSITE else 3 * _LONGEST):
            node.children = _grouped(first, links).children


def _run(node: Node) -> tuple[Node, list[Link]]:
    """The operands of a run of + and −, or of * and /, that ends at this node."""
    links: list[Link] = []
    while node.data == "binary":
        left, sign, right = cast("tuple[Node, Token, Node]", node.children)
        kinds = _OPPOSITE if sign.type in _OPPOSITE else _RECIPROCAL
        if sign.type not in kinds or sign == "⊙" or (links and links[-1][0].type not in kinds):
            break
        links.append((sign, right))
        node = left
    return node, links[::-1]


def _grouped(first: Node, links: list[Link]) -> Node:
    while len(links) >= _LONGEST:
        head, rest = links[: _LONGEST - 1], links[_LONGEST - 1 :]
        first = _joined(first, head)
        links = [_bracketed(rest[at : at + _LONGEST]) for at in range(0, len(rest), _LONGEST)]
    return _joined(first, links)


def _bracketed(links: list[Link]) -> Link:
    (sign, first), *rest = links
    if rest and sign.type in _OPPOSITE:
        if sign.type == "MINUS":
            rest = [(_OPPOSITE[other.type], operand) for other, operand in rest]
        return sign, Summands("binary", _joined(first, rest).children, first.meta)
    if sign.type == "DIVIDE":  # only numbers divide, so 1/c may go first in the bracket
        one = Tree("number", [Token.new_borrow_pos("NUMBER", "1", sign)], first.meta)
        return _RECIPROCAL["DIVIDE"], _joined(one, links)
    return sign, _joined(first, rest)


def _joined(first: Node, links: list[Link]) -> Node:
    for sign, operand in links:
        first = Tree("binary", [first, sign, operand], first.meta)
    return first
