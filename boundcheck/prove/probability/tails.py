"""Upper bounds on the probability of an event in one number, from the lemmas on the tails of its law."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from boundcheck.algebra.calculus import cancelled
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import LEMMAS
from boundcheck.kernel.rule import Rule
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Cases
from boundcheck.kernel.rules.probability import UnionBound
from boundcheck.prove.plans import Offer, Plan, then
from boundcheck.prove.probability.bounding import Link, averages, by_bound
from boundcheck.prove.probability.regions import Tail, covers
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, gap_of
from boundcheck.terms.parts import ONE, ZERO, is_scalar
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term, is_random, randoms


@dataclass(frozen=True)
class Estimate:
    """The rule shows that the chance is at most the bound, wherever the needs hold."""

    chance: Term
    bound: Term
    needs: tuple[Term, ...]
    rule: Rule


def tails(goal: Goal, meter: Meter) -> Iterator[Offer]:
    for chance in averages(goal, "P")[:1]:
        symbol, *others = randoms(chance.args[0])
        if others or not is_scalar(symbol):
            return
        meter.charge(5_000)
        found, estimates = covers(chance.args[0], symbol, goal.ranges), partial(_by_lemmas, symbol.args[0])
        yield from by_tails(goal, chance, found, estimates)
        # An event may be small because it is short.
        halves = sorted((cover[0] for cover in found if len(cover) == 1), key=lambda tail: not tail.upper)
        if len(halves) == 2:
            yield from (Offer(_by_estimates(goal, chance, [each])) for each in estimates(*halves))


def _by_lemmas(law: Term, *region: Tail) -> Iterator[Estimate]:
    """From each lemma that bounds the chance that a draw of this law lies in all of some half lines."""
    for lemma in LEMMAS.values():
        match lemma.conclusion:
            case Term("le", (Term("P", (event, Term("random", (its_law,)))), bound)):
                if its_law.op != law.op or bound.op == "P":
                    continue
                its_region = [_as_tail(link) for link in conjuncts(event)]
            case _:
                continue
        if [tail.upper for tail in its_region] == [tail.upper for tail in region]:
            table = dict(zip(its_law.args, law.args, strict=True))
            table |= {its.level: tail.level for its, tail in zip(its_region, region, strict=True)}
            values = tuple(table[variable] for variable in lemma.variables)
            instance = lemma.at(values)
            chance, bound = instance.conclusion.args
            yield Estimate(chance, bound, instance.hypotheses, UseLemma(lemma.name, values))


def _as_tail(comparison: Term) -> Tail:
    low, high = comparison.args
    return Tail(low, upper=True) if is_random(high) else Tail(high, upper=False)


def by_tails(
    goal: Goal, chance: Term, found: list[list[Tail]], estimates: Callable[[Tail], Iterable[Estimate]]
) -> Iterator[Offer]:
    """The tails of one cover are all bounded in the same way: by their first estimates, and so on."""
    for cover in found:
        for chosen in zip(*map(estimates, cover), strict=False):
            yield Offer(_by_estimates(goal, chance, chosen))


def _by_estimates(goal: Goal, chance: Term, estimates: Sequence[Estimate]) -> Plan:
    """Where an estimate does not apply, 1 will have to do."""
    first, *rest = estimates
    total = sum((each.chance for each in rest), first.chance)
    bound = sum((each.bound for each in rest), first.bound)
    links: list[Link] = [(each.chance <= each.bound, each.rule) for each in estimates]
    if total != chance:
        names = zip(first.chance.bound, chance.bound, strict=True)
        coupling = tuple((its.name, own.name) for its, own in names if its != own)
        links.insert(0, (chance <= total, UnionBound(coupling)))
    plan = by_bound(goal, chance, bound, links)
    needs = dict.fromkeys(need for each in estimates for need in each.needs if not _seems_sure(goal, need))
    if not needs:
        return plan
    return then(Cases(both(needs)), plan, by_bound(goal, chance, ONE, [(chance <= ONE, None)]))


def _seems_sure(goal: Goal, need: Term) -> bool:
    return goal.ranges.holds(need) or goal.ranges.holds(need.rebuilt(ZERO, cancelled(gap_of(need))))
