"""Relations between two sums. Each is guessed, shown for one term, and added up."""

from collections.abc import Iterator
from itertools import permutations, product

from boundcheck.algebra.calculus import cancelled, derivative, is_smooth_in
from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.equality import Let, Rewrite
from boundcheck.kernel.rules.logic import Alternative, Forget, Have
from boundcheck.kernel.rules.sums import AddUp
from boundcheck.prove.plans import Offer, in_turn, then
from boundcheck.prove.smt.folds import of_vector
from boundcheck.prove.tactics.adding import added_up, by_combination, is_about_a_term, sums_compared
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import bounds, compares_numbers, equal, implies, within
from boundcheck.terms.parts import ONE, at, is_scalar, replaced, subscripted
from boundcheck.terms.term import Term, number

_MAX_SUMS = 4


def _sums(*statements: Term) -> list[Term]:
    return sums_compared(*statements)[:_MAX_SUMS]


def rescale(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """In an unrolled recurrence, one more step multiplies every earlier term by the same factor."""
    ours, key = _sums(goal.conclusion), goal.fresh_index("i")
    for later, earlier in product(ours, _sums(*goal.facts) if ours else ()):
        after, before = at(later, key), at(earlier, key)
        if earlier not in ours and (factor := _factor(after, before)) and key not in factor.free:
            yield from added_up(goal, equal(after, factor * before), key, earlier, cost=0)


def _factor(after: Term, before: Term) -> Term | None:
    """A guess at the ratio of two terms that differ in one power or product."""
    ours, theirs = (set(normal(term).atoms) for term in (after, before))
    match [*(ours - theirs)], [*(theirs - ours)]:
        case [Term("pow" | "exp") as new], [old] if (new.op, new.args[:-1]) == (old.op, old.args[:-1]):
            return simplified(new.rebuilt(*new.args[:-1], new.args[-1] - old.args[-1]))
        case [Term("prod") as new], [Term("prod") as old]:
            return at(new, old.args[3])
    return None


def compare_sums(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if is_about_a_term(goal):
        return
    key = goal.fresh_index("i")
    for one, other in permutations(_sums(goal.conclusion), 2):
        if one.args[2:] == other.args[2:]:
            yield from added_up(goal, at(one, key) <= at(other, key), key, one)


def tangent_at_mean(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """If f lies on one side of its tangents, a sum of f(x) is on that side of n times f at the mean of x."""
    if not compares_numbers(goal.conclusion, ("le", "lt")) or is_about_a_term(goal):
        return
    known = [*(fact for symbol in goal.symbols for fact in of_vector(symbol)), *goal.facts]
    key = goal.fresh_index("i")
    for total in _sums(goal.conclusion):
        term, span = at(total, key), total.args[2:]
        entries = [entry for entry in subscripted(term) if key in entry.free and is_scalar(entry)]
        if len(entries) != 1 or term == (x := entries[0]) or not is_smooth_in(term, x):
            continue
        plain = simplified(Term("sum", [x, key, *span]))
        if plain in _sums(goal.conclusion, *known):
            stated = (fact.args[1] for fact in known if fact.op == "eq" and _is_sum(fact.args[0], plain))
            yield from _by_tangents(goal, total, x, key, next(stated, plain))


def _is_sum(side: Term, total: Term) -> bool:
    return is_scalar(side) and simplified(side) == total


def _by_tangents(goal: Goal, total: Term, x: Term, key: Term, amount: Term) -> Iterator[Offer]:
    """`amount` is meant to be the sum of x, and a subgoal shows that it is."""
    term, (start, stop) = at(total, key), total.args[2:]
    inside = goal.assuming(*within(key, start, stop))
    is_signed = not inside.ranges(x).nonnegative
    domain = unbounded("real") if is_signed else Term("real", [number(0), Term("inf")], "()")
    point, count = goal.fresh_variable("μ", domain), simplified(stop - start)
    value, mean = replaced(term, {x: point}), amount / count
    if key in value.free:
        return
    slope = cancelled(derivative(value, point))
    tangent, bound = value + slope * (x - point), count * replaced(term, {x: mean})
    guards = [each for each in (start < stop, *bounds(mean, domain)) if not goal.ranges.holds(each)]
    at_mean, adds_up = equal(point, mean), equal(Term("sum", [x, key, start, stop]), amount)
    for sign, one, whole in ((1, tangent <= term, bound <= total), (-1, term <= tangent, total <= bound)):
        if (fact := implies(guards, whole)) in goal.facts:
            continue
        add_up = AddUp(Term("all", [one, key, start, stop]))
        summed = replaced(add_up.sums()[0], {point: mean})
        plan = in_turn(
            Let(point.name, domain, mean),
            then(add_up, Forget((at_mean,)), None),  # it is easier to show for every point
            Rewrite(((point, mean),), in_facts=True),
            by_combination([(ONE, summed), (-sign * replaced(slope, {point: mean}), adds_up)], start, stop),
        )
        yield Offer(then(Have(fact), then(Alternative(whole), plan) if guards else plan, None))
