"""Relations between two sums. Each is guessed, shown for one term, and added up."""

from collections.abc import Iterator
from itertools import permutations, product

from boundcheck.algebra.calculus import cancelled, derivative, is_smooth_in
from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.smt.folds import of_vector
from boundcheck.prove.tactics.termwise import is_about_a_term, sums_in
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import bounds, compares_numbers, equal, implies, within
from boundcheck.terms.parts import ONE, at, is_scalar, replaced, subscripted
from boundcheck.terms.term import Term, number

_MAX_SUMS = 4


def _sums(*statements: Term) -> list[Term]:
    """The sums in the normal forms of those that compare numbers."""
    gaps = (each.args[1] - each.args[0] for each in statements if compares_numbers(each) and sums_in(each))
    return list(dict.fromkeys(total for gap in gaps for total in sums_in(simplified(gap))))[:_MAX_SUMS]


def _added_up(
    goal: Goal, relation: Term, key: Term, span: tuple[Term, ...], *, cost: int
) -> Iterator[Reduction]:
    fact = relation.rebuilt(*(Term("sum", [side, key, *span]) for side in relation.args))
    if fact not in goal.facts:
        subgoals = goal.showing(relation, *within(key, *span)), goal.assuming(fact)
        yield Reduction(f"Add up {relation}.", subgoals, certificate={"sum": str(fact)}, cost=cost)


@method("rescale", rank=27)
def rescale(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """In an unrolled recurrence, one more step multiplies every earlier term by the same factor."""
    ours, key = _sums(goal.conclusion), goal.fresh_index("i")
    for later, earlier in product(ours, _sums(*goal.facts) if ours else ()):
        after, before = at(later, key), at(earlier, key)
        if earlier not in ours and (factor := _factor(after, before)) and key not in factor.free:
            yield from _added_up(goal, equal(after, factor * before), key, earlier.args[2:], cost=0)


def _factor(after: Term, before: Term) -> Term | None:
    """A guess at the ratio of two terms that differ in one power or product."""
    ours, theirs = (set(normal(term).atoms) for term in (after, before))
    match [*(ours - theirs)], [*(theirs - ours)]:
        case [Term("pow" | "exp") as new], [old] if (new.op, new.args[:-1]) == (old.op, old.args[:-1]):
            return simplified(new.rebuilt(*new.args[:-1], new.args[-1] - old.args[-1]))
        case [Term("prod") as new], [Term("prod") as old]:
            return at(new, old.args[3])
    return None


@method("compare-sums", rank=61)
def compare_sums(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    key = goal.fresh_index("i")
    for one, other in () if is_about_a_term(goal) else permutations(_sums(goal.conclusion), 2):
        if one.args[2:] == other.args[2:]:
            yield from _added_up(goal, at(one, key) <= at(other, key), key, one.args[2:], cost=1)


@method("tangent-at-mean", rank=55)
def tangent_at_mean(goal: Goal, meter: Meter) -> Iterator[Reduction]:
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


def _by_tangents(goal: Goal, total: Term, x: Term, key: Term, amount: Term) -> Iterator[Reduction]:
    """`amount` is meant to be the sum of x, and a subgoal shows that it is."""
    term, (start, stop) = at(total, key), total.args[2:]
    inside = goal.assuming(*within(key, start, stop))
    is_signed = not inside.ranges(x).nonnegative
    domain = unbounded("real") if is_signed else Term("real", [number(0), Term("inf")], "()")
    point, count = inside.fresh_variable("μ", domain), simplified(stop - start)
    value, mean = replaced(term, {x: point}), amount / count
    if key in value.free:
        return
    tangent = value + cancelled(derivative(value, point)) * (x - point)
    bound = count * replaced(term, {x: mean})
    for side, one, whole in (
        ("above", tangent <= term, bound <= total),
        ("below", term <= tangent, total <= bound),
    ):
        if (fact := implies([count >= ONE, *bounds(mean, domain)], whole)) not in goal.facts:
            adds_up = equal(Term("sum", [x, key, start, stop]), amount)
            yield Reduction(
                f"Each term is {side} the tangent at the mean of {x}, so {whole}.",
                (inside.showing(one), goal.showing(adds_up), goal.assuming(fact)),
                certificate={"sum": str(total), "side": side},
            )
