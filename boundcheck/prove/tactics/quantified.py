"""Using facts about every matrix of a domain, facts about nested ranges, and implications."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import has_matrices
from boundcheck.kernel.rules.logic import Have, Instances
from boundcheck.prove.arithmetic import arithmetic_with
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.prove.tactics.recurrences import keys_for
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, negation
from boundcheck.terms.parts import at, parts_of, with_tidy_indices
from boundcheck.terms.rewriting import conjuncts, evaluated
from boundcheck.terms.term import COMPARISONS, Term

_MAX_MEMBERS = 6
_MAX_GAPS = 2


def _is_new(goal: Goal, fact: Term, key: Term) -> bool:
    return not set(conjuncts(with_tidy_indices(at(fact, key)))) <= set(goal.facts)


def at_matrices(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """At the matrices that occur where the fact has its variable, and at the gaps of orders between them."""
    general = [fact for fact in goal.facts if fact.op == "forall"]
    if not general or goal.conclusion.op not in COMPARISONS:
        return
    found = [(fact, key) for fact in general for key in _arguments(goal, fact)]
    new = [pair for pair in found if _is_new(goal, *pair)][:_MAX_MEMBERS]
    if new:
        yield Offer(Instances(tuple(new)), cost=0)
    if len(new) > 1:  # one of them may not be in the domain
        yield from (Offer(Instances((pair,))) for pair in new)
    if not new:
        yield from map(Offer, _at_gaps(goal, found))


def _arguments(goal: Goal, fact: Term) -> list[Term]:
    body, variable, _ = fact.args
    maps = {part.args[0] for part in parts_of(body) if part.op == "apply" and variable in part.args[1].free}
    shown = list(evaluated(goal.conclusion))
    if maps:
        return [part.args[1] for part in shown if part.op == "apply" and part.args[0] in maps]
    letters = (part for part in shown if part.op in ("variable", "item", "member"))
    return [part for part in letters if part.sort == variable.sort and part not in fact.free]


def _at_gaps(goal: Goal, found: list[tuple[Term, Term]]) -> Iterator[Plan]:
    """A positive map keeps V <= c*I because it is positive at c*I - V. The bound then needs an instance."""
    arguments = {key for _, key in found}
    facts = list(dict.fromkeys(fact for fact, _ in found))
    orders = [fact for fact in goal.facts if fact.op in ("le", "lt") and arguments.intersection(fact.args)]
    orders = [order for order in orders if not any(part.op == "apply" for part in parts_of(order))]
    for smaller, larger in [order.args for order in orders if "zeros" not in (s.op for s in order.args)][
        :_MAX_GAPS
    ]:
        pairs = [(fact, key) for fact in facts for key in (larger - smaller, smaller, larger)]
        if new := tuple(pair for pair in pairs if _is_new(goal, *pair)):
            yield Instances(new)


def consequences(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Arithmetic uses implications between numbers by itself. These are the ones about matrices."""
    if goal.conclusion.op not in COMPARISONS:
        return
    for fact in (fact for fact in goal.facts if fact.op == "or"):
        *denials, consequence = fact.args
        is_known = set(conjuncts(consequence)) <= set(goal.facts)
        if is_known or not has_matrices(consequence) or consequence.op in ("ne", "not"):
            continue
        premises = [link for denial in denials for link in conjuncts(negation(denial))]
        missing = [each for each in premises if each not in goal.facts and not goal.ranges.holds(each)]
        steps = (*map(Have, missing), then(Have(consequence), arithmetic_with(), None))
        yield Offer(in_turn(*steps), cost=1 if missing else 0)
        if not missing:
            return


def inner_ranges(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """One row of a fact about two indices is a fact about one, which can be added up."""
    if not compares_numbers(goal.conclusion):
        return
    nested = (fact for fact in goal.facts if fact.op == "all" and fact.args[0].op == "all")
    if new := tuple(pair for pair in keys_for(goal, nested) if _is_new(goal, *pair)):
        yield Offer(Instances(new))
