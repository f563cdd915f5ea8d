"""Which random variables a term depends on."""

from collections.abc import Iterator
from fractions import Fraction

from boundcheck.terms.term import MEANS, Term, is_random, number, randoms

ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))


class NoExactForm(Exception):
    """The rules do not cover this term."""


def standard(op: str, *parameters: Term, name: str = "ξ") -> Term:
    """A random variable with this law. The prime keeps it apart from any that a claim can declare."""
    return Term("random", [Term(op, parameters)], f"{name}'")


def random_parts(term: Term) -> list[Term]:
    """Every distinct random part, arguments first."""
    found: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in found and is_random(part):
            if part.op != "random":
                for arg in part.args:
                    visit(arg)
            found[part] = None

    visit(term)
    return list(found)


def fixed_parts(term: Term) -> Iterator[Term]:
    """The largest parts of a random term that depend on no draw and on no index bound inside it."""
    outside = term.free.difference(randoms(term))
    seen, stack = {term}, [term]
    while stack:
        part = stack.pop()
        if part.free <= outside and part.op not in ("clauses", "clause", "each", "system"):
            yield part
            continue
        inside = [] if part.op in ("random", "family", "variable", *MEANS) else list(part.args)
        outside -= set(part.bound)
        stack += [arg for arg in inside if arg not in seen]
        seen.update(inside)
