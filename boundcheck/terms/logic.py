"""Putting statements together, and turning them round."""

from collections.abc import Iterable

from boundcheck.terms.domains import is_infinite
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.term import COMPARISONS, Term

TRUE = Term("le", [ZERO, ZERO])


def compares_numbers(statement: Term, ops: tuple[str, ...] = COMPARISONS) -> bool:
    return statement.op in ops and is_scalar(statement.args[0])


def equal(left: Term, right: Term) -> Term:
    return Term("eq", [left, right])


def unequal(left: Term, right: Term) -> Term:
    return Term("ne", [left, right])


def both(statements: Iterable[Term]) -> Term:
    parts = list(statements)
    return TRUE if not parts else parts[0] if len(parts) == 1 else Term("and", parts)


def implies(premises: Iterable[Term], conclusion: Term) -> Term:
    denials = [negation(premise) for premise in premises]
    return Term("or", [*denials, conclusion]) if denials else conclusion


def negation(statement: Term) -> Term:
    """The opposite statement, which is defined exactly where this one is."""
    match statement:
        case Term("not", (inner,)):
            return inner
        case Term("le" | "lt", (left, right)) if is_scalar(left):  # the Loewner order is not total
            flipped = None if statement.data else "reversed"
            return Term("lt" if statement.op == "le" else "le", [right, left], flipped)
        case Term("eq" | "ne", sides):
            return Term("ne" if statement.op == "eq" else "eq", sides)
        case Term("and" | "or", parts):
            return Term("or" if statement.op == "and" else "and", map(negation, parts))
        case Term("all" | "any", (body, *rest)):
            return Term("any" if statement.op == "all" else "all", [negation(body), *rest])
    return Term("not", [statement])


def within(key: Term, start: Term, stop: Term) -> list[Term]:
    return [start <= key, key < stop]


def bounds(value: Term, domain: Term) -> list[Term]:
    """What the ends of a domain of numbers say about a value in it."""
    if domain.op not in ("real", "int"):
        return []
    (low, high), (opening, closing) = domain.args, tuple(str(domain.data))
    above = [] if is_infinite(low) else [value >= low if opening == "[" else value > low]
    return above + ([] if is_infinite(high) else [value <= high if closing == "]" else value < high])


def gap_of(comparison: Term) -> Term:
    """The side that should be the larger, less the other."""
    smaller, larger = comparison.args
    return larger - smaller
