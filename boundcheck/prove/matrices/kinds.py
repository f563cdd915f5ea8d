"""What can be told of a term at a glance."""

from collections.abc import Iterator
from functools import lru_cache

from boundcheck.kernel.goal import Goal
from boundcheck.terms.logic import within
from boundcheck.terms.parts import at, is_scalar, parts_of
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import Matrix, Scalar
from boundcheck.terms.term import COMPARISONS, SYMBOLS, Term

ORDERS = ("le", "lt")
_OPAQUE = SYMBOLS | {"member", "P"}


@lru_cache(maxsize=50_000)
def has_matrices(term: Term) -> bool:
    """Whether matrix algebra could say anything about a term. An entry of a vector is just a number."""
    if isinstance(term.sort, Matrix):
        return True
    is_entry = term.op == "item" and term.args[0].op in (*_OPAQUE, "item")
    return not is_entry and term.op not in _OPAQUE and any(map(has_matrices, term.args))


def concerns_matrices(goal: Goal, ops: tuple[str, ...] = COMPARISONS) -> bool:
    conclusion = goal.conclusion
    is_comparison = conclusion.op in ops and isinstance(conclusion.args[0].sort, Scalar | Matrix)
    return is_comparison and has_matrices(conclusion)


def is_loewner(statement: Term) -> bool:
    return statement.op in ORDERS and not is_scalar(statement.args[0])


def domain_of(term: Term) -> Term | None:
    """The domain or law of a variable, or of an entry of a list of them."""
    if term.op in ("variable", "random"):
        return term.args[0]
    outer = domain_of(term.args[0]) if term.op == "item" else None
    return outer.args[0] if outer is not None and outer.op == "list" else None


def factors(term: Term) -> Iterator[Term]:
    """The matrices of a product, in order. A scalar factor stays with its matrix."""
    if term.op == "mul" and not any(map(is_scalar, term.args)):
        for part in term.args:
            yield from factors(part)
    else:
        yield term


def facts_within(goal: Goal, index: Term, start: Term, stop: Term) -> list[Term]:
    """That an index lies in a range, and what the facts about all members of a range then say of it."""
    bounds = within(index, start, stop)
    ranges = goal.ranges.given(bounds)
    universal = [fact for fact in goal.facts if fact.op == "all"]
    usable = [fact for fact in universal if all(map(ranges.holds, within(index, *fact.args[2:])))]
    return bounds + [link for fact in usable for link in conjuncts(at(fact, index))]


def mentions(term: Term, *ops: str) -> bool:
    return any(part.op in ops for part in parts_of(term))
