"""Sizes that an assumption such as `n == d` makes equal, so that `tr(A)` suits an n × d matrix."""

from collections.abc import Iterator, Sequence

from boundcheck.language.expressions import Builder
from boundcheck.language.scope import Scope
from boundcheck.language.syntax import Node, Source, subtrees, tokens
from boundcheck.symbolic.sorts import INTEGER, ShapeError
from boundcheck.symbolic.term import Term

_ALWAYS_DEFINED = ("number", "add", "sub", "neg", "mul")


def equal_sizes(assumptions: Sequence[tuple[Source, Node]], scope: Scope) -> dict[Term, Term]:
    """Integer variables, each with the expression in other variables that it is assumed to equal."""
    equal: dict[Term, Term] = {}
    for source, node in assumptions:
        for sides in _equations(node):
            try:
                left, right = map(Builder(source, scope).term, sides)
            except ShapeError:
                continue
            for size, value in ((left, right), (right, left)):
                taken = {*equal, *(symbol for known in equal.values() for symbol in known.free)}
                is_free = size.op == "variable" and size.sort == INTEGER and size not in taken
                if is_free and _is_polynomial(value) and value.free.isdisjoint({size, *equal}):
                    equal[size] = value
    return equal


def _equations(node: Node) -> Iterator[tuple[Node, Node]]:
    parts = subtrees(node)
    if node.data == "conjunction":
        for part in parts:
            yield from _equations(part)
    elif node.data == "comparison":
        yield from ((parts[k], parts[k + 1]) for k, sign in enumerate(tokens(node)) if sign == "==")


def _is_polynomial(term: Term) -> bool:
    if term.op in _ALWAYS_DEFINED:
        return term.sort == INTEGER and all(map(_is_polynomial, term.args))
    return term.sort == INTEGER and term.op == "variable"
