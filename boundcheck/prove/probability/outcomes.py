"""Statements that hold almost surely, as statements about every outcome."""

from collections.abc import Callable

from boundcheck.kernel.definedness import Unprovable
from boundcheck.kernel.goal import Goal
from boundcheck.moments.randomness import random_parts
from boundcheck.operations.laws import ends_of, record_of
from boundcheck.terms.domains import everything, unbounded
from boundcheck.terms.guards import is_evident
from boundcheck.terms.logic import implies
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import INTEGER, REAL, Law, sizes
from boundcheck.terms.term import Term, as_term, number, randoms


def for_every_outcome(statement: Term, new_variable: Callable[[str, Term], Term]) -> Term:
    """The statement with each random variable turned into a variable over its possible values.

    No fact may restrict the variable that `new_variable` makes from a name and a domain.
    """
    if any(part.op == "system" for part in random_parts(statement)):
        raise Unprovable("a random recurrence")
    outcomes = {symbol: new_variable(symbol.name, _support(symbol.args[0])) for symbol in randoms(statement)}
    if len(set(outcomes.values())) < len(outcomes):
        raise Unprovable("two outcomes with one name")
    limits = [limit for symbol, value in outcomes.items() for limit in _limits(value, symbol.args[0])]
    return implies(limits, substitute(statement, outcomes))


def surely(goal: Goal, statement: Term) -> Goal:
    return goal.showing(for_every_outcome(statement, goal.fresh_variable))


def _support(law: Term) -> Term:
    """A domain that holds almost every draw. It is never empty, or a fact about it would end the proof."""
    if law.op == "list":
        if not is_evident(law.args[1] <= law.args[2]):
            raise Unprovable("a list whose length may be negative")
        each = law.args[0]
        if (ends := _moving_ends(each)) and is_evident(ends[0] <= ends[1]):
            interval = Term("int" if each.sort == Law(INTEGER) else "real", ends, "[]")
            return law.rebuilt(interval, *law.args[1:])
        return law.rebuilt(_support(each), *law.args[1:])
    if not all(is_evident(size >= 1) for size in sizes(law.sort)):
        raise Unprovable("a size that may be zero")
    record, (low, high) = record_of(law), ends_of(law)
    if record.domain:
        return Term(record.domain, law.args)
    if law.sort == Law(INTEGER):
        return unbounded("int")
    if law.sort == Law(REAL) and record.has_density and isinstance(low, int) and not isinstance(high, Term):
        return Term("real", [number(low), Term("inf") if high is None else number(high)], "()")
    return everything(getattr(law.sort, "element", law.sort))


def _moving_ends(law: Term) -> tuple[Term, Term] | None:
    """The two ends of a law of numbers, if they depend on its parameters and so may cross."""
    if law.sort not in (Law(REAL), Law(INTEGER)):
        return None
    low, high = ends_of(law)
    if low is None or high is None or (isinstance(low, int) and isinstance(high, int)):
        return None
    return as_term(low), as_term(high)


def _limits(value: Term, law: Term) -> list[Term]:
    if (ends := _moving_ends(law)) is None:
        return []
    low, high = ends
    return [low < value, value < high] if record_of(law).has_density else [low <= value, value <= high]
