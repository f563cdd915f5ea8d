"""Recurrences and quantified facts: unfolding a member, instantiating an `all`, and guessing an invariant."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product

from boundcheck.algebra.calculus import cancelled, factored, mentions
from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.recurrences import equations_for
from boundcheck.kernel.rules.logic import Forget, Have, Instances
from boundcheck.kernel.rules.sums import Unfold
from boundcheck.prove.arrangement import isolated
from boundcheck.prove.plans import Offer, in_turn
from boundcheck.prove.tactics.adding import is_unrolled
from boundcheck.prove.tactics.unfolding import counts_upwards
from boundcheck.support.meter import Meter
from boundcheck.terms.families import family_extent
from boundcheck.terms.logic import both, compares_numbers, within
from boundcheck.terms.matching import matching_keys
from boundcheck.terms.parts import (
    ONE,
    ZERO,
    at,
    is_scalar,
    parts_of,
    replaced,
    subscripted,
    with_tidy_indices,
)
from boundcheck.terms.rewriting import conjuncts, evaluated
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import COMPARISONS, Term


def _has_matrices(term: Term) -> bool:
    owners = {entry.args[0] for entry in subscripted(term)}
    return any(isinstance(part.sort, Matrix) and part not in owners for part in parts_of(term))


def keys_for(goal: Goal, facts: Iterable[Term]) -> tuple[tuple[Term, Term], ...]:
    """Those of these facts that are an `all`, each with the indices at which it speaks of the conclusion."""
    entries = [entry for entry in subscripted(goal.conclusion) if entry.free <= goal.conclusion.free]
    return tuple(
        (fact, key)
        for fact in facts
        if fact.op == "all"
        for key in matching_keys(fact, entries)
        if all(map(goal.ranges.holds, within(key, *fact.args[2:])))
    )


def instances_for(goal: Goal, facts: Iterable[Term]) -> list[Term]:
    return [link for fact, key in keys_for(goal, facts) for link in _links(fact, key)]


def _links(fact: Term, key: Term) -> list[Term]:
    return conjuncts(with_tidy_indices(at(fact, key)))


def instances(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Arithmetic finds its own instances of facts about numbers; these are for the other tactics."""
    if goal.conclusion.op not in COMPARISONS:
        return
    found = keys_for(goal, (fact for fact in goal.facts if fact.op == "all" and _has_matrices(fact)))
    if new := tuple(pair for pair in found if not set(_links(*pair)) <= set(goal.facts)):
        yield Offer(Instances(new), cost=0, final=True)


def one_index(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Beside exp, log or sums of powers, the solver has no room for instances at every subscript."""
    if not compares_numbers(goal.conclusion):
        return
    if not any(part.op in ("exp", "log") or is_unrolled(part) for part in evaluated(goal.conclusion)):
        return
    found = tuple(
        (fact, key) for fact, key in keys_for(goal, goal.facts) if any(s.op == "index" for s in key.free)
    )
    if found:
        general = tuple(fact for fact in goal.facts if fact.op == "all")
        yield Offer(in_turn(Instances(found), Forget(general)), cost=0)


def unfold(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Replace the latest members by the clauses that define them."""
    members = [part for part in evaluated(goal.conclusion) if counts_upwards(part)]
    if not members or goal.conclusion.op not in COMPARISONS:
        return
    latest = max(map(_offset, members))
    chosen = {
        member: position
        for member in members
        for position, clause in enumerate(equations_for(member))
        if (_offset(member) == latest or not clause.clause.ranges)
        and goal.ranges.holds(clause.covers(member.args[1]))
    }
    if chosen:
        is_progress = latest > 0 or not any(member.args[1].free for member in chosen)
        has_matrices = any(_has_matrices(equations_for(member)[n].value) for member, n in chosen.items())
        yield Offer(Unfold(tuple(chosen.items())), cost=0 if is_progress and has_matrices else 2)


def _offset(member: Term) -> Fraction:
    _, _, constant = normal(member.args[1]).affine
    return constant


def one_step(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """From a' <= r*a + c and the hypothesis a <= b, for the r and c that take b to the bound wanted."""
    if not compares_numbers(goal.conclusion, ("le", "lt")) or not _has_matrices(goal.conclusion):
        return
    for fact in (fact for fact in reversed(goal.facts) if compares_numbers(fact, ("le", "lt"))):
        for (side, bound), (earlier, known) in product(_sides(goal.conclusion), _sides(fact)):
            if _is_earlier(earlier, side) and not mentions(bound, earlier):
                for name, (rate, rest) in _rates(known, bound).items():
                    scaled = earlier if rate == ONE else rate * earlier
                    step = side <= (scaled if rest == ZERO else scaled + rest)
                    if step not in goal.facts and step.args != (side, bound):
                        yield Offer(Have(step), cost=0 if name == "power" else 1)
                break


def _sides(inequality: Term) -> list[tuple[Term, Term]]:
    """With the summands about an iterate alone on the left, and as it is written."""
    left, right = inequality.args
    return [isolated(inequality, _has_iterate), (left, right)]


def _has_iterate(term: Term) -> bool:
    keys = (entry.args[1] for entry in subscripted(term) if not is_scalar(entry))
    return any(key.free & term.free for key in keys)


def _is_earlier(before: Term, after: Term) -> bool:
    """Whether one term is the other with an index one less."""
    indices = [symbol for symbol in sorted(before.free, key=str) if symbol.op == "index"]
    return any(normal(replaced(before, {key: key + 1})) == normal(after) for key in indices)


def _rates(before: Term, after: Term) -> dict[str, tuple[Term, Term]]:
    for old in (part for part in evaluated(before) if part.op == "pow" and is_scalar(part)):
        for new in (part for part in evaluated(after) if part.op == "pow" and part.args[0] == old.args[0]):
            if (lag := simplified(new.args[1] - old.args[1])).value:
                rate = old.args[0] if lag == ONE else old.args[0] ** lag
                return {"power": (rate, cancelled(replaced(after, {new: rate * old}) - rate * before))}
    return {"difference": (ONE, cancelled(after - before)), "ratio": (factored(after / before), ZERO)}


def invariant(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """The sign of a recurrence is seldom stated, and often needed."""
    members = [
        part
        for part in parts_of(goal.conclusion)
        if part.op == "member" and is_scalar(part) and len(part.args) == 2 and equations_for(part)
    ]
    if goal.conclusion.op not in (*COMPARISONS, "all") or any(
        fact.op == "all" and fact.args[1].name == "τ" for fact in goal.facts
    ):
        return
    key = goal.fresh_index("τ")
    for system in dict.fromkeys(member.args[0] for member in members):
        names = [family.name for family in system.bound if is_scalar(family)]
        for group in [names, *([name] for name in names if len(names) > 1)]:
            for op in ("lt", "le"):
                signs = both(
                    Term(op, [ZERO, Term("member", [system, key], name)], "reversed") for name in group
                )
                always = Term("all", [signs, key, *family_extent(system, group[0])])
                if always != goal.conclusion and goal.conclusion.args[1:2] != (key,):
                    yield Offer(Have(always))
