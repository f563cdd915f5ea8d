"""Finding a weighted sum of independent draws inside a probability or an expectation."""

from collections.abc import Iterator
from functools import partial

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.sub_gaussian import SubGaussian, sub_gaussian_bound
from boundcheck.moments.randomness import random_parts, standard
from boundcheck.prove.plans import Offer
from boundcheck.prove.probability.bounding import averages, by_bound
from boundcheck.prove.probability.regions import Tail, covers
from boundcheck.prove.probability.tails import Estimate, by_tails
from boundcheck.support.meter import Meter
from boundcheck.terms.means import average
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import Term, randoms


def sub_gaussian(goal: Goal, meter: Meter) -> Iterator[Offer]:
    for chance in averages(goal, "P")[:1]:
        yield from _of_tails(goal, chance, meter)
    for mean in averages(goal, "E")[:1]:
        if (bound := sub_gaussian_bound(mean)) is not None:
            yield Offer(by_bound(goal, mean, bound.value, [(mean <= bound.value, SubGaussian())]))


def _of_tails(goal: Goal, chance: Term, meter: Meter) -> Iterator[Offer]:
    """By the smallest sum that holds all that is random in the event."""
    event, symbol = chance.args[0], standard("normal", name="sum")
    for part in random_parts(event):
        if is_scalar(part) and part.op != "random" and part.free <= event.free:
            meter.charge(1_000)
            rest = substitute(event, {part: symbol})
            if randoms(rest) == [symbol] and any(_estimates(part, Tail(ZERO, upper=True))):
                yield from by_tails(
                    goal, chance, covers(rest, symbol, goal.ranges), partial(_estimates, part)
                )
                return


def _estimates(total: Term, tail: Tail) -> Iterator[Estimate]:
    chance = average("P", tail.holds_at(total))
    if (bound := sub_gaussian_bound(chance)) is not None:
        yield Estimate(chance, bound.value, bound.needs, SubGaussian())
