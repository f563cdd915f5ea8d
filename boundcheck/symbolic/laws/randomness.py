"""Which random variables a term depends on, and when their laws exist."""

from collections.abc import Iterator
from fractions import Fraction

from boundcheck.symbolic.guards import whole
from boundcheck.symbolic.term import MEANS, Term, is_random, number, randoms

ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))


class NoExactForm(Exception):
    """The rules do not cover this term."""


def standard(op: str, *parameters: Term, name: str = "ξ") -> Term:
    """A random variable with this law. The prime keeps it apart from any that a claim can declare."""
    return Term("random", [Term(op, parameters)], f"{name}'")


def law_conditions(law: Term) -> list[Term]:
    """What the parameters of a law must satisfy."""
    match law:
        case Term("list", (each, start, stop)):
            return [*whole(start, stop), *law_conditions(each)]
        case Term("normal" | "rademacher", sizes):
            return [*whole(*sizes), *(size >= 0 for size in sizes)]
        case Term("sphere" | "haar", (size,)):
            return [*whole(size), size >= 1]
        case Term("chi2" | "beta_law", shapes):
            return [shape > 0 for shape in shapes]
        case Term("uniform", (low, high)):
            return [low < high]
        case Term("randint", (low, high)):
            return [*whole(low, high), low <= high]
        case Term("binomial_law", (count, chance)):
            return [*whole(count), count >= 0, chance >= 0, chance <= 1]
    return []


def random_parts(term: Term) -> list[Term]:
    """Every distinct random part, arguments first."""
    found: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in found and is_random(part):
            for arg in part.args if part.op != "random" else ():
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
