"""Which random variables a term depends on, and when their laws exist."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from boundcheck.symbolic.build import build, joined
from boundcheck.symbolic.sorts import INTEGER
from boundcheck.symbolic.term import Term, number


class NoExactForm(Exception):
    """The rules do not cover this term."""


def randoms(term: Term) -> list[Term]:
    """The random variables that no P or E inside the term binds, in a fixed order."""
    return sorted((symbol for symbol in term.free if symbol.op == "random"), key=lambda symbol: symbol.digest)


def is_random(term: Term) -> bool:
    return any(symbol.op == "random" for symbol in term.free)


def standard(op: str, *parameters: Term, name: str = "ξ") -> Term:
    """A random variable with this law. The prime keeps it apart from any that a claim can declare."""
    return Term("random", [Term(op, parameters)], f"{name}'")


def law_conditions(law: Term) -> list[Term]:
    """What the parameters of a law must satisfy."""
    match law:
        case Term("list", (each, start, stop)):
            return [*_whole(start, stop), *law_conditions(each)]
        case Term("normal" | "rademacher", sizes):
            return [*_whole(*sizes), *(size >= 0 for size in sizes)]
        case Term("sphere" | "haar", (size,)):
            return [*_whole(size), size >= 1]
        case Term("chi2" | "beta_law", shapes):
            return [shape > 0 for shape in shapes]
        case Term("uniform", (low, high)):
            return [low < high]
        case Term("randint", (low, high)):
            return [*_whole(low, high), low <= high]
        case Term("binomial_law", (count, chance)):
            return [*_whole(count), count >= 0, chance >= 0, chance <= 1]
    return []


def _whole(*values: Term) -> list[Term]:
    return [build("eq", Term("floor", [value]), value) for value in values if value.sort != INTEGER]


def guarded(op: str, value: Term, conditions: Iterable[Term]) -> Term:
    """The value under `provided` or `known_if`, leaving out conditions between numbers that hold."""
    needed = [condition for condition in dict.fromkeys(conditions) if not _is_evident(condition)]
    return Term(op, [value, joined("and", needed)]) if needed else value


def _is_evident(condition: Term) -> bool:
    if condition.op not in ("le", "lt"):
        return False
    low, high = (side.value for side in condition.args)
    return low is not None and high is not None and (low <= high if condition.op == "le" else low < high)


def fixed_parts(term: Term) -> Iterator[Term]:
    """The largest parts of a random term that depend on no draw and on no index bound inside it."""
    outside = term.free.difference(randoms(term))
    seen, stack = {term}, [term]
    while stack:
        part = stack.pop()
        if part.free <= outside and part.op not in ("clauses", "clause", "each", "system"):
            yield part
            continue
        inside = [] if part.op in ("random", "family", "variable", "P", "E") else list(part.args)
        outside -= set(part.bound)
        stack += [arg for arg in inside if arg not in seen]
        seen.update(inside)


ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))
