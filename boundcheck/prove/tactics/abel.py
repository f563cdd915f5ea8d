"""Summation by parts, for differences whose weights grow, as in regret bounds with shrinking steps."""

from collections.abc import Iterator

from boundcheck.algebra.polynomials import Polynomial, normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.sums import (
    BY_PARTS,
)
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.prove.plans import Offer
from boundcheck.prove.tactics.adding import sums_compared
from boundcheck.prove.tactics.majorants import domain_ends, upper_bounds
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import at, replaced, subscripted, with_tidy_indices
from boundcheck.terms.term import Term


def abel(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    sums, t = sums_compared(goal.conclusion, *goal.facts), goal.fresh_index("t")
    for total in sums:
        _, _, start, stop = total.args
        for a, w, bound in _factorisations(at(total, t), t, goal):
            later = with_tidy_indices(replaced(a, {t: t + 1}))
            values = (
                start,
                stop,
                Term("tabulate", [a, t, start, stop + 1]),
                Term("tabulate", [w, t, start, stop]),
                bound,
            )
            is_paired = simplified(Term("sum", [later * w, t, start, stop])) in sums
            if is_paired and BY_PARTS.at(values).conclusion not in goal.facts:
                yield Offer(UseLemma(BY_PARTS.name, values))


def _factorisations(term: Term, t: Term, goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """A term as a bounded sequence times a weight, with the bound."""
    stated = upper_bounds(goal, t)
    for monomial, _ in normal(term).items():
        for atom, power in monomial:
            if len(monomial) == 1 or not subscripted(atom):
                continue
            a = Polynomial.of(((atom, power),)).as_term()
            high = stated.get(atom) or domain_ends(atom)[1]
            bound = stated.get(a) or (high and high**power)
            if bound is not None and t not in bound.free:
                weight = Polynomial.of(tuple(factor for factor in monomial if factor[0] != atom))
                yield a, weight.as_term(), simplified(bound)
