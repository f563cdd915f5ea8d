"""Statements that hold almost surely, as statements about every outcome."""

from collections.abc import Iterable

from boundcheck.kernel.definedness import Unprovable, conditions
from boundcheck.kernel.goal import Goal
from boundcheck.moments.randomness import random_parts
from boundcheck.operations.laws import ends_of, law_conditions, record_of
from boundcheck.terms.domains import everything, unbounded
from boundcheck.terms.guards import is_evident
from boundcheck.terms.logic import both, implies
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sorts import INTEGER, REAL, Law, sizes
from boundcheck.terms.term import MEANS, Term, as_term, is_random, number, randoms


def laws_in(term: Term) -> list[Term]:
    """The laws of a term's random variables. Each, and each in an inner mean, is fixed throughout it."""
    laws = [symbol.args[0] for symbol in randoms(term)]
    bound = {symbol for part in term.walk() for symbol in part.bound}
    every_law = (part.args[0] for part in term.walk() if part.op == "random")
    if any(is_random(law) or not law.free.isdisjoint(bound) for law in every_law):
        raise Unprovable("a law that depends on a draw, or on an index inside the mean")
    if any(record_of(law).degree is None and record_of(law).definition is None for law in laws):
        raise Unprovable("a law that proofs do not know")
    return laws


def existence(law: Term) -> list[Term]:
    """What makes the parameters of a law defined and valid."""
    if law.op == "list":
        each, start, stop = law.args
        needed = [*conditions(start, stop), *existence(each)]
    else:
        needed = conditions(*law.args)
    return needed + [each for each in law_conditions(law) if not is_evident(each)]


def for_every_outcome(statement: Term, avoiding: Iterable[Term] = (), mark: str = "") -> Term:
    """The statement with a new variable for each random one. It is idle where a law does not exist."""
    outcomes, limits = outcomes_of(statement, avoiding, mark)
    return implies(limits, substitute(statement, outcomes))


def outcomes_of(
    statement: Term, avoiding: Iterable[Term] = (), mark: str = ""
) -> tuple[dict[Term, Term], list[Term]]:
    """A new variable for each random one, and what is known of these beyond their domains."""
    if any(part.op == "system" for part in random_parts(statement)):
        raise Unprovable("a random recurrence")
    outcomes: dict[Term, Term] = {}
    limits = []
    for symbol, law in zip(randoms(statement), laws_in(statement), strict=True):
        # The statement may speak of the outcomes of an inner mean, which these limits must not restrict.
        taken = [*avoiding, *statement.free.difference([symbol]), *outcomes.values()]
        outcomes[symbol] = fresh(Term("variable", [_support(law)], symbol.name + mark), taken)
        limits += _limits(outcomes[symbol], law)
    return outcomes, limits


def surely(goal: Goal, statement: Term) -> tuple[Goal, ...]:
    """Subgoals that make a statement true almost surely. A law under an empty sum need not exist."""
    existing = {symbol.args[0] for part in goal.evaluated() if part.op in MEANS for symbol in part.bound}
    needed = [each for law in laws_in(statement) if law not in existing for each in existence(law)]
    first = [goal.showing(both(goal.conditions(needed)), defined=True)] if needed else []
    return *first, goal.showing(for_every_outcome(statement, goal.symbols))


def _support(law: Term) -> Term:
    """A domain that holds almost every draw. It is never empty, or a fact about it would end the proof."""
    if law.op == "list":
        each, start, stop = law.args
        if not _in_order(start, stop, whole=True):
            raise Unprovable("a list whose length may be negative")
        is_whole = each.sort == Law(INTEGER)
        if (ends := _moving_ends(each)) and _in_order(*ends, whole=is_whole):
            return law.rebuilt(Term("int" if is_whole else "real", ends, "[]"), start, stop)
        return law.rebuilt(_support(each), start, stop)
    record, (low, high) = record_of(law), ends_of(law)
    least = number(1 if record.domain else 0)
    if not all(_in_order(least, size, whole=True) for size in sizes(law.sort)):
        raise Unprovable("a size that may be too small")
    if record.support:
        return record.support(*law.args)
    if record.domain:
        return Term(record.domain, law.args)
    if law.sort == Law(INTEGER):
        return unbounded("int")
    if law.sort == Law(REAL) and record.has_density and isinstance(low, int) and not isinstance(high, Term):
        return Term("real", [number(low), Term("inf") if high is None else number(high)], "()")
    return everything(getattr(law.sort, "element", law.sort))


def _in_order(low: Term, high: Term, *, whole: bool) -> bool:
    """Whether two ends make a domain at every value of their variables. No domain may mention an index."""
    is_fitting = not whole or low.sort == high.sort == INTEGER
    is_closed = all(symbol.op == "variable" for symbol in low.free | high.free)
    return is_fitting and is_closed and is_evident(low <= high)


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
