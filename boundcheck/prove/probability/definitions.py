"""Writing out a law that is defined in terms of others."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.defined_laws import UnfoldLaw
from boundcheck.operations.laws import PROBABILITY_LAWS, Construction
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter
from boundcheck.terms.rewriting import evaluated, fresh
from boundcheck.terms.term import MEANS, Term


def unfold_law(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Only a small definition, since the search would be lost in a large one without lemmas."""
    means = (part for part in evaluated(goal.conclusion) if part.op in MEANS)
    rules = (rule for mean in means for rule, definition in unfoldings(mean) if not definition.choices)
    if rule := next(rules, None):
        yield Offer(rule, cost=0)


def unfoldings(mean: Term) -> Iterator[tuple[UnfoldLaw, Construction]]:
    """The definition's draws keep their names where those are free."""
    for draw in mean.bound:
        record = PROBABILITY_LAWS.get(draw.args[0].op)
        if record is not None and record.definition is not None:
            taken = [part for part in mean.walk() if part.op == "random"]
            names = tuple(fresh(each, taken).name for each in record.definition.draws)
            yield UnfoldLaw(mean, draw.name, names), record.definition
