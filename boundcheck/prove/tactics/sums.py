"""Facts about sums that arithmetic can finish with."""

from collections.abc import Iterator
from itertools import combinations

from boundcheck.algebra.polynomials import simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.sums import (
    CAUCHY_SCHWARZ,
    LARGEST_TERM,
    SMALLEST_TERM,
)
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Cases
from boundcheck.kernel.rules.sums import AddUp
from boundcheck.kernel.smt.schemas import is_fold
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.prove.smt.folds import of_vector
from boundcheck.prove.tactics.adding import is_about_a_term, sums_in
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, negation
from boundcheck.terms.parts import ONE
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term

_MAX_SUMS = 4


def sum_hypotheses(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """An inequality that holds at every index holds for the sums, whose terms may then telescope."""
    if not compares_numbers(goal.conclusion):
        return
    sums = [part for part in evaluated(goal.conclusion) if is_fold(part, ["sum", "minimum", "maximum"])]
    rules = []
    for fact in goal.facts:
        if sums and is_fold(fact, ["all"]):
            _, _, start, stop = fact.args
            spans = dict.fromkeys((total.args[2], total.args[3]) for total in sums)
            inside = [
                (low, high) for low, high in spans if goal.ranges.holds((start <= low) & (high <= stop))
            ]
            rules += [AddUp(fact, None if span == (start, stop) else span) for span in inside] or [
                AddUp(fact)
            ]
    useful = [rule for rule in rules if any(compares_numbers(s) and s not in goal.facts for s in rule.sums())]
    if useful:
        yield Offer(in_turn(*useful))


def extreme_term(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Some term of a sum is at least the mean, and some term at most."""
    if not compares_numbers(goal.conclusion):
        return
    placed = [fact for fact in goal.facts if any(s.op == "index" and s.name[0] == "k" for s in fact.free)]
    for total in sums_in(goal.conclusion)[:_MAX_SUMS]:
        if any(simplified(total) in map(simplified, sums_in(fact)) for fact in placed):
            continue
        _, _, start, stop = total.args
        if negation(start < stop) in goal.facts:
            continue
        for lemma in (LARGEST_TERM, SMALLEST_TERM):
            plan: Plan = UseLemma(lemma.name, (start, stop, _terms_of(total)))
            if not goal.ranges.holds(start < stop):
                plan = then(Cases(start < stop), plan, None)
            yield Offer(plan, cost=1 + is_about_a_term(goal))


def cauchy_schwarz(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not compares_numbers(goal.conclusion, ("le", "lt")) or not (sums := sums_in(goal.conclusion)):
        return
    span = sums[0].args[2:]
    known = [*(fact for symbol in goal.symbols for fact in of_vector(symbol)), *goal.facts]
    every = dict.fromkeys([*sums, *(total for fact in known for total in sums_in(fact))])
    alike = [total for total in every if total.args[2:] == span][:_MAX_SUMS]
    alike.append(Term("sum", [ONE, goal.fresh_index("i"), *span]))
    for middle in alike:
        for one, other in combinations([total for total in alike if total != middle], 2):
            values = (*span, *map(_terms_of, (one, other, middle)))
            if CAUCHY_SCHWARZ.at(values).conclusion not in goal.facts:
                yield Offer(UseLemma(CAUCHY_SCHWARZ.name, values))


def _terms_of(total: Term) -> Term:
    return Term("tabulate", total.args)
