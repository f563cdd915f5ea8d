"""Putting exact forms in the place of expectations and probabilities."""

from collections.abc import Iterator
from functools import partial

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.branch import Branch
from boundcheck.kernel.rules.exact_forms import ExactForms, by_exact_forms, unguarded, with_exact_forms
from boundcheck.kernel.rules.logic import Cases
from boundcheck.prove.plans import Offer, Plan, beyond_intervals, then
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import negation
from boundcheck.terms.parts import parts_of
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import MEANS, Term


def exact_forms(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if any(part.op in MEANS for part in goal.parts):
        yield Offer(ExactForms(beyond_intervals(partial(by_exact_forms, goal))), cost=0)


def exactly(mean: Term) -> Term | None:
    """The exact form without its conditions, if there is one."""
    form = with_exact_forms(mean)
    return None if form == mean else unguarded(form)


def collapsed_law(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """An exact form has a branch for each way in which a law may collapse to a point."""
    for part in evaluated(goal.conclusion):
        if part.op == "if" and any(inner.op == "P" for inner in parts_of(*part.args[1:])):
            yield Offer(_by_branches(goal, part), cost=0, final=True)
            return


def _by_branches(goal: Goal, conditional: Term) -> Plan:
    test, _, _ = conditional.args
    first, second = Branch(conditional, is_first=True), Branch(conditional, is_first=False)
    if goal.ranges.holds(test):
        return first
    return second if goal.ranges.holds(negation(test)) else then(Cases(test), first, second)
