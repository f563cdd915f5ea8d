"""Sizes that assumptions such as `n == d` make equal, so that `tr(A)` suits an n × d matrix."""

from collections.abc import Iterator, Sequence

from boundcheck.language.expressions import Builder
from boundcheck.language.scope import Scope
from boundcheck.language.syntax import Node, Source, subtrees, tokens
from boundcheck.support.errors import InputError
from boundcheck.terms.requirements import requirements
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import as_size, polynomial
from boundcheck.terms.sorts import INTEGER, Scalar, ShapeError
from boundcheck.terms.term import Term


def equal_sizes(assumptions: Sequence[tuple[Source, Node]], scope: Scope) -> dict[Term, Term]:
    """Integer variables, each with the expression in the remaining variables that it is assumed to equal."""
    equal: dict[Term, Term] = {}
    for source, node in assumptions:
        for sides in _equations(node):
            try:
                left, right = map(Builder(source, scope).term, sides)
            except (ShapeError, InputError):
                continue
            if not all(isinstance(side.sort, Scalar) and not requirements(side) for side in (left, right)):
                continue
            if solved := _solved(_put(equal, left - right)):
                equal = {size: _put(solved, value) for size, value in equal.items()} | solved
    return equal


def _put(values: dict[Term, Term], size: Term) -> Term:
    """A variable whose domain mentions one of these stays the variable that it is."""
    return as_size(substitute(as_size(size), values, sealed={"variable"}))


def _solved(zero: Term) -> dict[Term, Term]:
    """One integer variable in terms of the others, if the equation `zero == 0` can be solved for one."""
    linear = {factors[0]: weight for factors, weight in polynomial(zero).items() if len(factors) == 1}
    for size, weight in linear.items():
        if size.op != "variable" or size.sort != INTEGER:
            continue
        value = as_size(size - zero / weight)
        if value.sort == INTEGER and size not in _mentioned(value):
            return {size: value}
    return {}


def _mentioned(term: Term) -> set[Term]:
    """The variables in a term, without those in their domains."""
    return {term} if term.op == "variable" else set().union(*map(_mentioned, term.args))


def _equations(node: Node) -> Iterator[tuple[Node, Node]]:
    parts = subtrees(node)
    if node.data == "conjunction":
        for part in parts:
            yield from _equations(part)
    elif node.data == "comparison":
        yield from ((parts[k], parts[k + 1]) for k, sign in enumerate(tokens(node)) if sign == "==")
