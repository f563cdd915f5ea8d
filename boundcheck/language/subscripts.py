"""Subscripts and slices in text, where the owner may be a family rather than a value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lark import Tree

from boundcheck.language.names import Family
from boundcheck.language.syntax import Node, subtrees
from boundcheck.terms.guards import literal
from boundcheck.terms.indexing import subscript
from boundcheck.terms.numbering import RENUMBERED, Renumbered, is_renumbered
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term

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
    term = builder.term(node) if family is None else _member(family, groups)
    while groups:
        if isinstance(term.sort, Matrix) and is_renumbered(term):
            raise Renumbered(f"{builder.source.place_of(node)}: {RENUMBERED}")
        is_matrix = isinstance(term.sort, Matrix) and not term.sort.is_column
        term = subscript(term, *_next_keys(groups, 2 if is_matrix else 1))
    return term


def _next_keys(groups: list[Keys], wanted: int) -> Keys:
    keys = groups.pop(0)
    while groups and len(keys) < wanted and all(isinstance(key, Term) for key in keys):
        keys += groups.pop(0)
    return keys


def _member(family: Family, groups: list[Keys]) -> Term:
    """The member that the first subscripts name. The others are left in `groups`."""
    keys = _next_keys(groups, family.dimensions)
    head = [key for key in keys[: family.dimensions] if isinstance(key, Term)]
    counts_back = not family.starts_below_zero and any((literal(key) or 0) < 0 for key in head)
    if len(head) < family.dimensions or counts_back:
        groups.insert(0, keys)
        return family.as_list()
    if rest := keys[family.dimensions :]:
        groups.insert(0, rest)
    return family.member(*head)


def _family(builder: Builder, node: Node) -> Family | None:
    meaning = builder.meaning(node) if node.data == "name" else None
    return None if callable(meaning) else meaning


def _key(builder: Builder, place: Node) -> Term | slice:
    if place.data != "slice":
        return builder.term(place)
    return slice(*(builder.term(end) if isinstance(end, Tree) else None for end in place.children))
