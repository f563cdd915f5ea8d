"""Bounds on a probability that hold for every law: complements, the union bound and Markov's inequality."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.probability import Complement, IdenticalTerms, Pointwise, UnionBound, as_multiple
from boundcheck.moments.events import without_extremes
from boundcheck.prove.arrangement import difference, signed_summands
from boundcheck.prove.arrangement import total as total_of
from boundcheck.prove.plans import Offer
from boundcheck.prove.probability.bounding import Link, averages, by_bound
from boundcheck.prove.probability.exact import exactly
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, equal, gap_of, negation
from boundcheck.terms.means import average
from boundcheck.terms.term import Term, is_random


def complement(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """A lower bound on one probability is an upper bound on that of the opposite event."""
    large = averages(goal, "P", small=False)
    if large and not averages(goal, "P"):
        yield Offer(Complement(tuple(large)), cost=0)


def union_bound(goal: Goal, meter: Meter) -> Iterator[Offer]:
    for chance in averages(goal, "P")[:1]:
        event = chance.args[0]
        total = _sum_over_alternatives(event)
        links: list[Link] = []
        if total is None and (isolated := _isolated(event)) is not None:
            event, total = isolated, _sum_over_alternatives(isolated)
            links.append((chance <= average("P", isolated), UnionBound()))
        if total is None:
            return
        links.append((average("P", event) <= total, UnionBound()))
        if (multiple := as_multiple(total)) is not None:
            links.append((equal(total, multiple), IdenticalTerms()))
        yield Offer(by_bound(goal, chance, multiple or total, links))


def _sum_over_alternatives(event: Term) -> Term | None:
    match without_extremes(event):
        case Term("or", parts):
            return total_of([average("P", part) for part in parts])
        case Term("any", (each, counter, start, stop)) if not is_random(stop - start):
            return Term("sum", [average("P", each), counter, start, stop])
    return None


def _isolated(event: Term) -> Term | None:
    """A comparison of numbers with its random summands on one side, and the others on the other."""
    event = negation(event.args[0]) if event.op == "not" else event
    if not compares_numbers(event, ("le", "lt")):
        return None
    below, above = signed_summands(gap_of(event))
    random_below, random_above = ([each for each in side if is_random(each)] for side in (below, above))
    fixed_below, fixed_above = ([each for each in side if not is_random(each)] for side in (below, above))
    if random_above:
        return event.rebuilt(difference(fixed_below, fixed_above), difference(random_above, random_below))
    return event.rebuilt(total_of(random_below), difference(fixed_above, fixed_below))


def markov(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """For the value as it is written, and for its random summands alone."""
    for chance in averages(goal, "P")[:1]:
        event = chance.args[0]
        if (isolated := _isolated(event)) is None:
            return
        written = negation(event.args[0]) if event.op == "not" else event
        for low, high in dict.fromkeys([written.args, isolated.args]):
            if is_random(low) != is_random(high):
                value, level = (high, low) if is_random(high) else (-low, -high)
                yield from _by_markov(goal, chance, value, level, meter)


def _by_markov(goal: Goal, chance: Term, value: Term, level: Term, meter: Meter) -> Iterator[Offer]:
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
