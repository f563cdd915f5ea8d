"""Small tools for taking terms apart and putting statements together."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from boundcheck.symbolic.binders import FOLDS
from boundcheck.symbolic.domains import is_infinite
from boundcheck.symbolic.rewriting import substitute
from boundcheck.symbolic.sizes import tidy
from boundcheck.symbolic.sorts import INTEGER, Scalar
from boundcheck.symbolic.term import COMPARISONS, SYMBOLS, Term, number

ZERO, ONE = number(0), number(1)
TRUE = Term("le", [ZERO, ZERO])
_SEALED = SYMBOLS | {"system"}


def is_scalar(term: Term) -> bool:
    return isinstance(term.sort, Scalar)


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


def parts_of(*terms: Term) -> list[Term]:
    """Every distinct part, outermost first, without entering a symbol's domain or a recurrence."""
    seen: dict[Term, None] = {}
    stack = list(terms[::-1])
    while stack:
        if (part := stack.pop()) not in seen:
            seen[part] = None
            stack += () if part.op in _SEALED else part.args[::-1]
    return list(seen)


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace parts, but not inside a symbol's domain or a recurrence, which stay what they are."""
    return substitute(term, replacements, sealed=_SEALED)


def at(binder: Term, key: Term) -> Term:
    """The body of a sum or a quantifier at one value of its index."""
    return substitute(binder.args[0], {binder.args[1]: key})


@lru_cache(maxsize=20_000)
def with_tidy_indices(term: Term) -> Term:
    """The term with `t + 1 - 1` written as `t`, and so on, in its subscripts, ranges and exponents."""
    if term.op in _SEALED or not term.args:
        return term
    first = 2 if term.op in FOLDS else 1 if term.op in ("item", "member", "pow") else len(term.args)
    parts = map(with_tidy_indices, term.args)
    return term.rebuilt(*(tidy(p) if at >= first and p.sort == INTEGER else p for at, p in enumerate(parts)))


def subscripted(*terms: Term) -> list[Term]:
    """The entries of lists and the members of recurrences in these terms."""
    return [part for part in parts_of(*terms) if part.op in ("item", "member") and len(part.args) == 2]


def matching_keys(binder: Term, entries: Iterable[Term]) -> list[Term]:
    """The values of a binder's index at which its body mentions one of these entries."""
    body, index, *_ = binder.args
    patterns = [part for part in subscripted(body) if index in part.args[1].free]
    keys = (
        tidy(entry.args[1] - pattern.args[1] + index)
        for entry in entries
        for pattern in patterns
        if (_family(entry), entry.args[1].sort) == (_family(pattern), INTEGER)
        and tidy(pattern.args[1] - index).free <= binder.free
    )
    return list(dict.fromkeys(key for key in keys if key.sort == INTEGER))


def _family(entry: Term) -> tuple[Term, object]:
    return entry.args[0], entry.data
