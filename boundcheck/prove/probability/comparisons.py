"""Comparing averages by comparing what is averaged, and Jensen's inequality."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.equality import Let, Rewrite
from boundcheck.kernel.rules.logic import Have
from boundcheck.kernel.rules.probability import Jensen, Pointwise, jensen_for
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.prove.probability.exact import exactly
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import unbounded
from boundcheck.terms.means import average
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import MEANS, Term, is_random


def pointwise(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if any(part.op in MEANS for part in goal.parts):
        yield Offer(Pointwise())


def jensen(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """For the function inside a mean, or for the square of the mean."""
    for mean in evaluated(goal.conclusion):
        if mean.op == "E" and is_scalar(mean) and is_random(body := mean.args[0]):
            meter.charge(5_000)
            square = average("E", body**2)
            facts = [jensen_for(square), jensen_for(mean)] if exactly(square) else [jensen_for(mean)]
            yield from (Offer(_using(goal, fact, mean)) for fact in facts if fact is not None)


def _using(goal: Goal, fact: Term, mean: Term) -> Plan:
    """A number stands for the mean, so that only the inequality is left to speak of it."""
    name = Let("mean", unbounded("real"), mean)
    others = [part for part in evaluated(fact) if part.op == "E" and part != mean]
    forms = [(other, form) for other in others if (form := exactly(other)) is not None]
    rewrite = Rewrite(((mean, name.new_variable(goal)), *forms), in_facts=True)
    return then(Have(fact), Jensen(), in_turn(name, rewrite))
