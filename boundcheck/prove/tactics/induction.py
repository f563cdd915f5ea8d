"""Induction, on the index of an `all` or on an integer variable."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule
from boundcheck.kernel.rules.induction import Induction, InductionOverRange
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import FOLDS
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.parts import is_scalar, parts_of
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number


def induction(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not _is_about_iterates(goal):
        yield from map(Offer, _inductions(goal))


def iterate_induction(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """For a recurrence of vectors or matrices, induction is no guess."""
    if _is_about_iterates(goal):
        yield from (Offer(rule, cost=0) for rule in _inductions(goal))


def _is_about_iterates(goal: Goal) -> bool:
    return any(part.op == "member" and not is_scalar(part) for part in parts_of(goal.conclusion))


def _inductions(goal: Goal) -> Iterator[Rule]:
    if goal.conclusion.op == "all":
        body, counter, _, _ = goal.conclusion.args
        if counter in _counted(body):
            yield InductionOverRange()
    counted = _counted(goal.conclusion)
    for n in goal.symbols:
        if n.op == "variable" and n in counted and (least := _least(goal, n)) is not None:
            yield Induction(n, least)


def _counted(statement: Term) -> set[Term]:
    """The integer symbols on which a range, an exponent, a subscript or a factorial depends."""
    first = {**dict.fromkeys(FOLDS, 2), "pow": 1, "member": 1, "item": 1, "factorial": 0, "binomial": 0}
    places = [
        place for part in parts_of(statement) if part.op in first for place in part.args[first[part.op] :]
    ]
    return {part for part in parts_of(*places) if part.op in ("variable", "index") and part.sort == INTEGER}


def _least(goal: Goal, n: Term) -> Term | None:
    stated, known = integer_ends(n.args[0])[0], goal.ranges(n).low
    if stated.free and not is_infinite(stated):
        return stated
    return None if isinstance(known, float) else number(known)
