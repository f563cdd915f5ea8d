"""Unfolding recurrences that run backwards or have several subscripts."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.recurrences import equations_for
from boundcheck.kernel.rules.equality import Rewrite
from boundcheck.kernel.rules.sums import Unfold
from boundcheck.prove.plans import Offer, then
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import parts_of, with_tidy_indices
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import COMPARISONS, Term


def runs_backwards(member: Term) -> bool:
    """Whether a clause of its family uses a member with a greater last subscript."""
    return any(
        (tidy(used.args[-1] - equation.clause.target[-1]).value or 0) > 0
        for equation in equations_for(member)
        for used in _members(equation.value, member)
        if len(used.args) == len(member.args)
    )


def counts_upwards(term: Term) -> bool:
    is_plain = term.op == "member" and len(term.args) == 2
    return is_plain and bool(equations_for(term)) and not runs_backwards(term)


def _members(value: Term, like: Term) -> list[Term]:
    return [part for part in parts_of(value) if part.op == "member" and part.args[0] == like.args[0]]


def one_clause(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """It is no guess if the clause uses only members that the goal has already, even in a hypothesis."""
    if goal.conclusion.op not in COMPARISONS:
        return
    in_conclusion = set(evaluated(goal.conclusion))
    members = [part for part in goal.evaluated() if part.op == "member"]
    present = set(map(with_tidy_indices, members))
    guesses = []
    for member in (member for member in members if not counts_upwards(member)):
        for position, equation in enumerate(equations_for(member)):
            if not goal.ranges.holds(equation.covers(*member.args[1:])):
                continue
            rule, value = Unfold(((member, position),)), equation.value_at(*member.args[1:])
            used = set(_members(value, member))
            if member in in_conclusion and used <= present:
                yield Offer(rule, cost=0)
                return
            if used and used <= present:
                yield Offer(then(Rewrite(((member, value),), in_facts=True), rule, None), cost=0)
                return
            if member in in_conclusion:
                guesses.append(Offer(rule))
    yield from guesses
