"""Long sums and products, regrouped so that their length does not count as nesting."""

from typing import cast

from lark import Token, Tree

Node = Tree[Token]
_LONGEST = 32  # operands in one run
_OPPOSITE = {"PLUS": Token("MINUS", "-"), "MINUS": Token("PLUS", "+")}
_RECIPROCAL = {"TIMES": Token("DIVIDE", "/"), "DIVIDE": Token("TIMES", "*")}
Link = tuple[Token, Node]  # an operand, with the sign before it


class Summands(Tree[Token]):
    """A part of a long sum, in brackets that were not written. It is read as the sum before it is."""


def regroup(tree: Node) -> None:
    """The parser makes `a + b + c` a tree that is as deep as the sum is long. Brackets make it shallow."""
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
