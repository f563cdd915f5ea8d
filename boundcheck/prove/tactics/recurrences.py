"""Recurrences and quantified facts: unfolding a member, instantiating an `all`, and guessing an invariant."""

from collections.abc import Iterable, Iterator

from boundcheck.algebra.calculus import cancelled, factored, mentions
from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.recurrences import rules_for
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.families import family_extent
from boundcheck.terms.logic import both, compares_numbers, within
from boundcheck.terms.parts import (
    ONE,
    ZERO,
    at,
    is_scalar,
    matching_keys,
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


def instances_for(goal: Goal, facts: Iterable[Term]) -> list[Term]:
    """What those of these facts that are an `all` say of the entries in the conclusion."""
    ranges = goal.ranges
    entries = [entry for entry in subscripted(goal.conclusion) if entry.free <= goal.conclusion.free]
    return [
        link
        for fact in facts
        if fact.op == "all"
        for key in matching_keys(fact, entries)
        if all(map(ranges.holds, within(key, *fact.args[2:])))
        for link in conjuncts(with_tidy_indices(at(fact, key)))
    ]


@method("instances", rank=24)
def instances(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Arithmetic finds its own instances of facts about numbers; these are for the other methods."""
    if goal.conclusion.op not in COMPARISONS:
        return
    found = instances_for(goal, (fact for fact in goal.facts if fact.op == "all" and _has_matrices(fact)))
    if not set(found) <= set(goal.facts):
        yield Reduction(
            "Use the hypotheses at these subscripts.", (goal.assuming(*found),), cost=0, final=True
        )


@method("one-index", rank=28)
def one_index(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Beside exp and log, the solver has no room for instances at every subscript that it meets."""
    parts = evaluated(goal.conclusion) if compares_numbers(goal.conclusion) else ()
    if not any(part.op in ("exp", "log") for part in parts):
        return
    found = [link for link in instances_for(goal, goal.facts) if any(s.op == "index" for s in link.free)]
    if found:
        plain = Goal(tuple(fact for fact in goal.facts if fact.op != "all"), goal.conclusion)
        yield Reduction("Use the hypotheses at this index alone.", (plain.assuming(*found),), cost=0)


@method("unfold", rank=26)
def unfold(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Replace the latest members by the clauses that define them."""
    members = [part for part in evaluated(goal.conclusion) if part.op == "member" and rules_for(part)]
    if not members or goal.conclusion.op not in COMPARISONS:
        return
    ranges, offset = goal.ranges, max(normal(member.args[1]).affine[2] for member in members)
    values = {
        member: rule.value_at(member.args[1])
        for member in members
        for rule in rules_for(member)
        if (normal(member.args[1]).affine[2] == offset or not rule.clause.ranges)
        and ranges.holds(rule.covers(member.args[1]))
    }
    if values:
        is_progress = offset > 0 or not any(member.args[1].free for member in values)
        yield Reduction(
            f"By the definition of {', '.join(map(str, values))}.",
            (goal.showing(replaced(goal.conclusion, values)),),
            cost=0 if is_progress and any(map(_has_matrices, values.values())) else 2,
        )


@method("one-step", rank=25)
def one_step(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """From a' <= r*a + c and the hypothesis a <= b, for the r and c that take b to the bound wanted."""
    if not compares_numbers(goal.conclusion, ("le", "lt")) or not _has_matrices(goal.conclusion):
        return
    side, bound = goal.conclusion.args
    for position, fact in list(enumerate(goal.facts))[::-1]:
        if (
            compares_numbers(fact, ("le", "lt"))
            and _is_earlier(fact.args[0], side)
            and not mentions(bound, fact.args[0])
        ):
            for name, (rate, rest) in _rates(fact.args[1], bound).items():
                scaled = fact.args[0] if rate == ONE else rate * fact.args[0]
                step = side <= (scaled if rest == ZERO else scaled + rest)
                if step not in goal.facts and step != goal.conclusion:
                    subgoals = goal.showing(step), goal.assuming(step)
                    yield Reduction(
                        f"By one step from {fact}.",
                        subgoals,
                        certificate={"from": position, "by": name},
                        cost=int(name != "power"),
                    )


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


@method("invariant", rank=58)
def invariant(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """The sign of a recurrence is seldom stated, and often needed."""
    members = [
        part
        for part in parts_of(goal.conclusion)
        if part.op == "member" and is_scalar(part) and rules_for(part)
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
                    subgoals = goal.showing(always), goal.assuming(always)
                    yield Reduction(
                        "First, a sign that holds throughout.", subgoals, certificate={"sign": str(signs)}
                    )
