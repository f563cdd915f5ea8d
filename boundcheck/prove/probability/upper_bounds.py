"""Bounds on a probability that hold for every law: complements, the union bound and Markov's inequality."""

from collections.abc import Iterator
from contextlib import suppress

from boundcheck.claims.complements import complemented
from boundcheck.kernel.goal import Goal
from boundcheck.moments.events import without_extremes
from boundcheck.moments.exact import exact_form
from boundcheck.moments.randomness import NoExactForm
from boundcheck.moments.rendering import length
from boundcheck.moments.statistics import typical_term
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.probability.lemmas import MARKOV
from boundcheck.prove.probability.outcomes import surely
from boundcheck.prove.probability.sides import averages, with_bound
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, negation
from boundcheck.terms.means import average
from boundcheck.terms.parts import replaced
from boundcheck.terms.term import Term, is_random


@method("complement", rank=14)
def complement(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """A lower bound on one probability is an upper bound on that of the opposite event."""
    large = averages(goal, "P", small=False)
    if large and not averages(goal, "P"):
        opposites = {chance: 1 - average("P", negation(chance.args[0])) for chance in large}
        direct = complemented(goal.conclusion)
        conclusion = direct if direct != goal.conclusion else replaced(goal.conclusion, opposites)
        yield Reduction("Pass to the opposite event.", (goal.showing(conclusion, defined=True),), cost=0)


@method("union-bound", rank=18)
def union_bound(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    for chance in averages(goal, "P")[:1]:
        event = chance.args[0]
        event = without_extremes(negation(event.args[0]) if event.op == "not" else event)
        if event.op == "or":
            first, *rest = (average("P", part) for part in event.args)
            bound = sum(rest, first)
        elif event.op == "any" and not is_random(event.args[3] - event.args[2]):
            bound = _sum_of_chances(event)
        else:
            return
        yield Reduction("By the union bound.", (with_bound(goal, chance, bound),))


def _sum_of_chances(event: Term) -> Term:
    body, counter, start, stop = event.args
    with suppress(NoExactForm):
        typical, _ = typical_term(event)
        if counter not in typical.free:
            return length(start, stop) * average("P", typical)
    return Term("sum", [average("P", body), counter, start, stop])


@method("markov", rank=34)
def markov(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    for chance in averages(goal, "P")[:1]:
        event = chance.args[0]
        event = negation(event.args[0]) if event.op == "not" else event
        if not compares_numbers(event, ("le", "lt")) or is_random(event.args[0]) == is_random(event.args[1]):
            return
        level, value = event.args if is_random(event.args[1]) else (-event.args[1], -event.args[0])
        centre = average("E", value)
        for name, (size, threshold) in {
            "the value": (value, level),
            "its square": (value**2, level**2),
            "its variance": ((value - centre) ** 2, (level - centre) ** 2),
            "its fourth power": (value**4, level**4),
        }.items():
            meter.charge(5_000)
            is_centred = name == "its variance"
            sure = [surely(goal, value >= 0)] if size == value else []
            if exact_form(average("E", size)) is not None or size == value:
                beyond = level > (centre if is_centred else 0)
                subgoals = (
                    *sure,
                    goal.showing(beyond),
                    with_bound(goal, chance, average("E", size) / threshold),
                )
                yield Reduction(f"By Markov's inequality for {name}.", subgoals, (MARKOV.name,), {"of": name})
        if exact_form(variance := average("E", (value - centre) ** 2)) is not None:
            bound = variance / (variance + (level - centre) ** 2)
            subgoals = goal.showing(level > centre), with_bound(goal, chance, bound)
            note = "By Markov's inequality for the square about the best point, which is Cantelli's."
            yield Reduction(note, subgoals, (MARKOV.name,), {"of": "a shifted square"})
