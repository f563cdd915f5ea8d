"""Comparing the probabilities of events in different draws, by coupling those draws."""

from collections.abc import Iterator, Mapping

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.chi_squares import DOMINANCE
from boundcheck.kernel.rules.conditioning import Dominance
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.probability import UnionBound
from boundcheck.prove.plans import Offer, Plan, then
from boundcheck.prove.probability.bounding import Link, averages, by_bound
from boundcheck.support.meter import Meter
from boundcheck.terms.means import average
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.term import Term


def dominance(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Draws of one law are taken to be the same, and of two chi-squares one is taken to be the larger."""
    for small in averages(goal, "P")[:1]:
        for large in averages(goal, "P", small=False)[:1]:
            meter.charge(2_000)
            for links in _couplings(goal, small, large):
                yield Offer(by_bound(goal, small, large, links), cost=0)


def _couplings(goal: Goal, small: Term, large: Term) -> Iterator[list[Link]]:
    theirs = [draw for draw in large.bound if draw not in small.bound]
    partners, unmatched = {}, []
    for draw in (draw for draw in small.bound if draw not in large.bound):
        if partner := next((other for other in theirs if other.args == draw.args), None):
            partners[draw] = partner
            theirs.remove(partner)
        else:
            unmatched.append(draw)
    if partners and not unmatched:
        yield [(small <= large, UnionBound(tuple((old.name, new.name) for old, new in partners.items())))]
    if [draw.args[0].op for draw in unmatched] == [draw.args[0].op for draw in theirs] == ["chi2"]:
        (own,), (other,) = unmatched, theirs
        partners[own] = fresh(own, [*large.bound, *(draw for draw in small.bound if draw != own)])
        middle, links = _renamed(small, partners)
        orders = [(other, partners[own]), (partners[own], other)]
        evident = [(low, high) for low, high in orders if goal.ranges.holds(_degrees(low) <= _degrees(high))]
        for lower, upper in evident or orders:
            yield [*links, (middle <= large, _in_order(lower, upper))]


def _degrees(draw: Term) -> Term:
    return draw.args[0].args[0]


def _in_order(lower: Term, upper: Term) -> Plan:
    def by_lemma(needed: Goal, meter: Meter) -> Iterator[Offer]:
        _, level = needed.conclusion.args[0].args[0].args
        lemma = UseLemma(DOMINANCE.name, (_degrees(lower), _degrees(upper), level))
        smaller, larger = DOMINANCE.at(lemma.values).conclusion.args
        wanted_smaller, wanted_larger = needed.conclusion.args
        links = [
            same_law(wanted_smaller, smaller),
            (smaller <= larger, lemma),
            same_law(larger, wanted_larger),
        ]
        yield Offer(by_bound(needed, wanted_smaller, wanted_larger, links), cost=0)

    return then(Dominance(lower.name, upper.name), by_lemma, None)


def _renamed(chance: Term, partners: Mapping[Term, Term]) -> tuple[Term, list[Link]]:
    """The same probability with other names for its draws, and the link to it, if it needs one."""
    coupling = tuple((old.name, new.name) for old, new in partners.items() if old != new)
    other = average("P", substitute(chance.args[0], partners))
    return other, [(chance <= other, UnionBound(coupling))] if coupling else []


def same_law(chance: Term, other: Term) -> Link:
    """Between probabilities that have one draw each, and differ only in its name."""
    ((own,), (theirs,)) = chance.bound, other.bound
    return chance <= other, UnionBound(() if own == theirs else ((own.name, theirs.name),))
