"""Subscripts and slices in text, where the owner may be a family rather than a value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lark import Tree

from boundcheck.language.names import Family
from boundcheck.language.syntax import Node, subtrees
from boundcheck.symbolic.entrywise import is_vector
from boundcheck.symbolic.indexing import subscript
from boundcheck.symbolic.rewriting import unfold
from boundcheck.symbolic.sizes import tidy
from boundcheck.symbolic.sorts import List, Matrix
from boundcheck.symbolic.term import Term

if TYPE_CHECKING:
    from boundcheck.language.expressions import Builder

Keys = list[Term | slice]


def subscripted(builder: Builder, node: Node) -> Term:
    """A run of subscripts. `a[i][j]` is `a[i, j]` for a matrix, or for a family with two indices."""
    groups: list[Keys] = []
    while node.data == "subscript":
        node, *places = subtrees(node)
        groups.insert(0, [_key(builder, place) for place in places])
    family = _family(builder, node)
    term = builder.term(node) if family is None else _member(family, _next_keys(groups, family.dimensions))
    while groups:
        if _is_renumbered(term):
            cause = "arithmetic on a whole list loses its numbering; subscript the list itself"
            raise builder.source.error(node, f"{cause}, or define a family such as b[t] for t in range(...)")
        is_matrix = isinstance(term.sort, Matrix) and not term.sort.is_column
        term = subscript(term, *_next_keys(groups, 2 if is_matrix else 1))
    return term


def _is_renumbered(term: Term) -> bool:
    """Whether this is a vector such as `2*a`, indexed from 0 though the list `a` is not."""
    match term:
        case Term("call"):
            return _is_renumbered(unfold(term))
        case Term("stack", (Term("tabulate", (body, index, Term(value=0), _)),)):
            entries = (part for part in body.walk() if part.op == "item" and part.args[1] == index)
            return any(_is_renumbered(entry.args[0]) for entry in entries)
        case Term("stack", (Term(sort=List(start=start)),)):
            return start.value != 0
        case Term("add" | "sub" | "neg" | "mul" | "div", parts) if is_vector(term):
            return any(map(_is_renumbered, parts))
    return False


def _next_keys(groups: list[Keys], wanted: int) -> Keys:
    keys = groups.pop(0)
    while groups and len(keys) < wanted and all(isinstance(key, Term) for key in keys):
        keys += groups.pop(0)
    return keys


def _member(family: Family, keys: Keys) -> Term:
    head = [key for key in keys[: family.dimensions] if isinstance(key, Term)]
    counts_back = not family.starts_below_zero and any((tidy(key).value or 0) < 0 for key in head)
    if len(head) < family.dimensions or counts_back:
        return subscript(family.as_list(), *keys)
    member, rest = family.member(*head), keys[family.dimensions :]
    return subscript(member, *rest) if rest else member


def _family(builder: Builder, node: Node) -> Family | None:
    meaning = builder.meaning(node) if node.data == "name" else None
    return None if callable(meaning) else meaning


def _key(builder: Builder, place: Node) -> Term | slice:
    if place.data != "slice":
        return builder.term(place)
    return slice(*(builder.term(end) if isinstance(end, Tree) else None for end in place.children))
