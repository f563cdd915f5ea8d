"""Upper bounds on the probability of an event in one number, from the tails of its law."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce

from boundcheck.kernel.definedness import conditions
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.probability.chernoff import Bound, density, excess, tail_bounds
from boundcheck.prove.probability.lemmas import GAUSSIAN_DENSITY, MILLS
from boundcheck.prove.probability.outcomes import surely
from boundcheck.prove.probability.regions import Tail, covers
from boundcheck.prove.probability.sides import averages, with_bound
from boundcheck.support.meter import Meter
from boundcheck.terms.build import joined
from boundcheck.terms.logic import both, implies, negation
from boundcheck.terms.parts import ONE, ZERO, is_scalar
from boundcheck.terms.term import Term, randoms


@method("tails", rank=16)
def tails(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    for chance in averages(goal, "P")[:1]:
        event = chance.args[0]
        symbol, *others = randoms(event)
        if not others and is_scalar(symbol):
            meter.charge(5_000)
            yield from by_tails(goal, chance, event, symbol, partial(tail_bounds, symbol.args[0]))
            yield from _near_the_centre(goal, chance, symbol) if symbol.args[0].op == "normal" else ()


def by_tails(
    goal: Goal, chance: Term, event: Term, symbol: Term, bounds: Callable[[Tail], Iterable[Bound]]
) -> Iterator[Reduction]:
    """For a chance that is that of an event in `symbol`, whose tails have these bounds."""
    for position, cover in enumerate(covers(event, symbol, goal.ranges)):
        inside = joined("or", [tail.holds_at(symbol) for tail in cover])
        for each in zip(*map(bounds, cover), strict=True):
            name, which = each[0].name, "each tail" if cover[1:] else "that tail"
            yield Reduction(
                f"The event lies in {inside}. Bound {which} by {name}.",
                _subgoals(goal, chance, implies([event], inside), each),
                tuple(dict.fromkeys(lemma.name for bound in each for lemma in bound.lemmas)),
                {"cover": position, "bound": name},
            )


def _subgoals(goal: Goal, chance: Term, containment: Term, bounds: Iterable[Bound]) -> tuple[Goal, ...]:
    """Where a bound does not apply, 1 will have to do."""
    ranges, bounds = goal.ranges, list(bounds)
    needs = list(dict.fromkeys(need for bound in bounds for need in bound.needs))
    total = reduce(Term.__add__, (bound.value for bound in bounds))
    about_needs = [each for each in conditions(*needs) if not ranges.holds(each)]
    checks = [
        surely(goal, containment),
        *([goal.showing(both(about_needs), defined=True)] if about_needs else []),
    ]
    if all(map(ranges.holds, needs)):
        return *checks, with_bound(goal, chance, total)
    elsewhere = with_bound(goal, chance, ONE, negation(both(needs)))
    return *checks, with_bound(goal, chance, total, *needs), elsewhere


def _near_the_centre(goal: Goal, chance: Term, symbol: Term) -> Iterator[Reduction]:
    """Events that are small because they are short, and those that leave out a tail."""
    event = chance.args[0]
    halves = [cover[0] for cover in covers(event, symbol, goal.ranges) if len(cover) == 1]
    if len(halves) == 2 and halves[0].upper != halves[1].upper:
        low, high = (tail.level for tail in sorted(halves, key=lambda tail: not tail.upper))
        bound = Bound("", (high - low) / Term("sqrt", [2 * Term("pi")]), (low <= high,), ())
        inside = (low <= symbol) & (symbol <= high)
        subgoals = _subgoals(goal, chance, implies([event], inside), [bound])
        yield Reduction(
            f"The event lies in {inside}.", subgoals, (GAUSSIAN_DENSITY.name,), {"bound": "density"}
        )
    for position, tail in enumerate(halves):
        gap = excess(Tail(tail.level, not tail.upper), ZERO)
        bound = Bound("", 1 - gap / (1 + gap**2) * density(gap), (gap >= 0,), ())
        subgoals = _subgoals(goal, chance, implies([event], tail.holds_at(symbol)), [bound])
        yield Reduction("The event leaves out a tail.", subgoals, (MILLS.name,), {"outside": position})
