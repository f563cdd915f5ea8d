"""Bounds on a probability that hold for every law: complements, the union bound and Markov's inequality."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.probability import Complement, IdenticalTerms, Pointwise, UnionBound, as_multiple
from boundcheck.moments.events import without_extremes
from boundcheck.prove.plans import Offer
from boundcheck.prove.probability.bounding import Link, averages, by_bound
from boundcheck.prove.probability.exact import exactly
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, equal, negation
from boundcheck.terms.means import average
from boundcheck.terms.term import Term, is_random


def complement(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """A lower bound on one probability is an upper bound on that of the opposite event."""
    large = averages(goal, "P", small=False)
    if large and not averages(goal, "P"):
        yield Offer(Complement(tuple(large)), cost=0)


def union_bound(goal: Goal, meter: Meter) -> Iterator[Offer]:
    for chance in averages(goal, "P")[:1]:
        match without_extremes(chance.args[0]):
            case Term("or", parts):
                first, *rest = (average("P", part) for part in parts)
                total = sum(rest, first)
            case Term("any", (each, counter, start, stop)) if not is_random(stop - start):
                total = Term("sum", [average("P", each), counter, start, stop])
            case _:
                return
        links: list[Link] = [(chance <= total, UnionBound())]
        if (multiple := as_multiple(total)) is not None:
            links.append((equal(total, multiple), IdenticalTerms()))
        yield Offer(by_bound(goal, chance, multiple or total, links))


def markov(goal: Goal, meter: Meter) -> Iterator[Offer]:
    for chance in averages(goal, "P")[:1]:
        event = chance.args[0]
        event = negation(event.args[0]) if event.op == "not" else event
        if not compares_numbers(event, ("le", "lt")):
            return
        low, high = event.args
        if is_random(low) == is_random(high):
            return
        value, level = (high, low) if is_random(high) else (-low, -high)
        for size, threshold in _sizes(value, level):
            meter.charge(5_000)
            if size == value or exactly(average("E", size)) is not None:
                bound = average("E", size) / threshold
                yield Offer(by_bound(goal, chance, bound, [(chance <= bound, Pointwise())]))


def _sizes(value: Term, level: Term) -> Iterator[tuple[Term, Term]]:
    """Increasing functions of a value, each with the same function of the level that it exceeds."""
    yield value, level
    yield value**2, level**2
    yield value**4, level**4
    if (centre := exactly(average("E", value))) is None:
        return
    deviation, gap = value - centre, level - centre
    yield deviation**2, gap**2
    if (variance := exactly(average("E", deviation**2))) is not None:
        # The square about the best point gives Cantelli's inequality.
        yield (gap * deviation + variance) ** 2, (gap**2 + variance) ** 2
