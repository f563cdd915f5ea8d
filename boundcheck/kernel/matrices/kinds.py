"""What can be told of a term without reading it."""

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


def is_comparison(statement: Term, ops: tuple[str, ...] = COMPARISONS) -> bool:
    return statement.op in ops and isinstance(statement.args[0].sort, Scalar | Matrix)


def is_loewner(statement: Term) -> bool:
    return statement.op in ORDERS and not is_scalar(statement.args[0])


def facts_within(goal: Goal, index: Term, start: Term, stop: Term) -> list[Term]:
    """That an index lies in a range, and what the facts about all members of a range then say of it."""
    bounds = within(index, start, stop)
    ranges = goal.ranges.given(bounds)
    universal = [fact for fact in goal.facts if fact.op == "all"]
    usable = [fact for fact in universal if all(map(ranges.holds, within(index, *fact.args[2:])))]
    return bounds + [link for fact in usable for link in conjuncts(at(fact, index))]


def mentions(term: Term, *ops: str) -> bool:
    return any(part.op in ops for part in parts_of(term))
