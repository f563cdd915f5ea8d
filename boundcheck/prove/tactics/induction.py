"""Induction, on the index of an `all` or on an integer variable."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule
from boundcheck.kernel.rules.induction import Induction, InductionOverRange
from boundcheck.kernel.rules.logic import Have, Instances, TakeApart
from boundcheck.prove.plans import Offer, then
from boundcheck.prove.tactics.adding import is_unrolled
from boundcheck.prove.tactics.unfolding import runs_backwards
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import FOLDS
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.logic import both
from boundcheck.terms.parts import at, is_scalar, parts_of, subscripted, with_tidy_indices
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number


def induction(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not _is_about_iterates(goal):
        yield from map(Offer, _inductions(goal))


def iterate_induction(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """For a recurrence of vectors or matrices, or an unrolled one, induction is no guess."""
    if _is_about_iterates(goal):
        yield from (Offer(rule, cost=0) for rule in _inductions(goal))


def _is_about_iterates(goal: Goal) -> bool:
    parts = parts_of(goal.conclusion)
    if goal.conclusion.op == "all" and any(map(is_unrolled, parts)):
        return True
    return any(part.op == "member" and not is_scalar(part) for part in parts)


def _inductions(goal: Goal) -> Iterator[Rule]:
    if goal.conclusion.op == "all":
        body, counter, _, _ = goal.conclusion.args
        if counter in _counted(body):
            yield from (InductionOverRange(downwards) for downwards in _directions(goal))
    counted = _counted(goal.conclusion)
    for n in goal.symbols:
        if n.op == "variable" and n in counted and (least := _least(goal, n)) is not None:
            yield Induction(n, least)


def _directions(goal: Goal) -> list[bool]:
    """Whether to go down: the way that the recurrences run, or from the end that a fact speaks of."""
    members = [part for part in parts_of(goal.conclusion) if part.op == "member"]
    if ways := {runs_backwards(member) for member in members}:
        return sorted(ways)
    _, _, _, stop = goal.conclusion.args
    last = set(subscripted(with_tidy_indices(at(goal.conclusion, stop - 1))))
    last -= set(subscripted(goal.conclusion))
    is_stated = any(fact.op != "all" and not last.isdisjoint(subscripted(fact)) for fact in goal.facts)
    return [True, False] if is_stated else [False]


def jointly(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Invariants over one range may each need the others, so they go through one induction."""
    links = conjuncts(goal.conclusion)
    if len(links) < 2 or any(link.op != "all" or link.args[2:] != links[0].args[2:] for link in links):
        return
    key = goal.fresh_index(links[0].args[1].name)
    joint = Term("all", [both(at(link, key) for link in links), key, *links[0].args[2:]])
    if joint not in goal.facts and _are_coupled(goal, links):
        each = then(TakeApart(), then(Instances(((joint, key),)), None))
        parts = (each if link.args[1].name == links[0].args[1].name else None for link in links)
        yield Offer(then(Have(joint), then(TakeApart(), *parts)), cost=0, final=True)


def _are_coupled(goal: Goal, links: list[Term]) -> bool:
    """Whether two of them speak of one system of recurrences, or of lists that one fact ties together."""
    first, *others = ({entry.args[0] for entry in subscripted(link)} for link in links)
    tied = [{entry.args[0] for entry in subscripted(fact)} for fact in goal.facts if fact.op == "all"]
    tied += [{owner} for owner in first if owner.op == "system"]
    return any(owners & first and owners & other for owners in tied for other in others)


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
