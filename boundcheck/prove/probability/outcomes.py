"""Statements that hold almost surely, as statements about every outcome."""

from collections.abc import Callable

from boundcheck.prove.definedness import Unprovable
from boundcheck.prove.goal import Goal
from boundcheck.prove.terms import ONE, ZERO, implies
from boundcheck.symbolic.domains import everything, unbounded
from boundcheck.symbolic.guards import is_evident
from boundcheck.symbolic.laws.randomness import random_parts
from boundcheck.symbolic.rewriting import substitute
from boundcheck.symbolic.sorts import sizes
from boundcheck.symbolic.term import Term, randoms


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
        if each.op in ("uniform", "randint", "binomial_law") and (ends := _literal_ends(each)):
            return law.rebuilt(Term("real" if each.op == "uniform" else "int", ends, "[]"), *law.args[1:])
        return law.rebuilt(_support(each), *law.args[1:])
    if not all(is_evident(size >= 1) for size in sizes(law.sort)):
        raise Unprovable("a size that may be zero")
    match law.op:
        case "sphere" | "haar":
            return Term("unit" if law.op == "sphere" else "orthogonal", law.args)
        case "chi2" | "beta_law":
            return Term("real", [ZERO, Term("inf") if law.op == "chi2" else ONE], "()")
        case "randint" | "binomial_law":
            return unbounded("int")
    return everything(getattr(law.sort, "element", law.sort))


def _ends(law: Term) -> tuple[Term, Term]:
    return (ZERO, law.args[0]) if law.op == "binomial_law" else (law.args[0], law.args[1])


def _literal_ends(law: Term) -> tuple[Term, Term] | None:
    low, high = _ends(law)
    return (low, high) if is_evident(low <= high) else None


def _limits(value: Term, law: Term) -> list[Term]:
    if law.op not in ("uniform", "randint", "binomial_law"):
        return []
    low, high = _ends(law)
    return [low < value, value < high] if law.op == "uniform" else [low <= value, value <= high]
