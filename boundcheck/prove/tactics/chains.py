"""The usual links of a chain of inequalities: put in a bound, name a product, or compare summands."""

from collections.abc import Iterator
from itertools import product

from scipy.optimize import linear_sum_assignment

from boundcheck.algebra.calculus import mentions
from boundcheck.algebra.polynomials import Monomial, Polynomial, cleared, normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.equality import Let, Rewrite
from boundcheck.kernel.rules.logic import Forget, Have
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.prove.arrangement import arranged, cofactor, factors, signed_summands
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.prove.tactics.adding import sums_in
from boundcheck.prove.tactics.recurrences import instances_for
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import bounds, compares_numbers, gap_of
from boundcheck.terms.parts import ONE, ZERO, is_scalar, parts_of, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term, number

_ORDERS = ("le", "lt")
_MAX_SUMMANDS = 8
_LEAST_DEPTH = 3  # of a bound that is worth putting in: arithmetic copes with a plain one
_FUNCTIONS = ("sqrt", *SMOOTH_FUNCTIONS)


def put_bound(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Where the gap is linear in a quantity that a fact bounds, it is least at the bound."""
    if not compares_numbers(goal.conclusion, _ORDERS):
        return
    for fact in (fact for fact in reversed(goal.facts) if compares_numbers(fact, _ORDERS)):
        x, bound = _as_bound(fact)
        if x.op != "index" and bound.depth > _LEAST_DEPTH and (step := _at_bound(goal, x, bound, fact)):
            yield Offer(then(step, Forget((fact,))), cost=0)
            break
    for power in (part for part in evaluated(goal.conclusion) if part.op == "pow" and is_scalar(part)):
        base, exponent = power.args
        bound = Term("exp", [simplified(exponent * (base - 1))])
        if base.free and exponent.free and (step := _at_bound(goal, power, bound, power <= bound)):
            yield Offer(step)


def put_instance(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Put in the bound that an `all` gives an entry, or the tangent at 1 for the logarithm of a sum."""
    if not compares_numbers(goal.conclusion, _ORDERS):
        return
    known = [link for link in instances_for(goal, goal.facts) if compares_numbers(link, _ORDERS)]
    logarithms = (part for part in evaluated(goal.conclusion) if part.op == "log" and sums_in(part))
    for link in dict.fromkeys([*known, *(part <= part.args[0] - 1 for part in logarithms)]):
        x, bound = _as_bound(link)
        if sums_in(bound) and (step := _at_bound(goal, x, bound, link)):
            yield Offer(step, cost=0)


def _as_bound(inequality: Term) -> tuple[Term, Term]:
    """What it bounds from above, and the bound."""
    minus, _ = signed_summands(inequality.args[0])
    is_as_written = not minus and len(normal(inequality.args[0]).atoms) == 1
    x, bound = inequality.args if is_as_written else arranged(inequality).args
    return x, bound


def _at_bound(goal: Goal, x: Term, bound: Term, inequality: Term) -> Combination | None:
    """The conclusion with the bound for the atom x, plus a multiple of the inequality between the two."""
    gap = normal(gap_of(goal.conclusion))
    by_power = gap.by_powers(simplified(x))
    if max(by_power, default=0) != 1 or mentions(bound, x):
        return None
    spellings = [part for part in evaluated(goal.conclusion) if part.op == x.op and is_scalar(part)]
    there = replaced(goal.conclusion, {part: bound for part in spellings if normal(part) == normal(x)})
    if normal(gap_of(there)) != gap + by_power[1] * normal(bound - x):
        return None
    return Combination(((ONE, there), (by_power[1].scaled(-1).as_term(), inequality)))


def name_product(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Several variables that occur only as one product, such as N*x, are one variable."""
    if not compares_numbers(goal.conclusion, _ORDERS):
        return
    inner = [normal(*part.args) for part in evaluated(goal.conclusion) if part.op in _FUNCTIONS]
    for monomial in dict.fromkeys(m for each in inner for m, _ in each.items() if len(m) > 1):
        let = Let("u", unbounded("real"), Polynomial.of(monomial).as_term())
        u = let.new_variable(goal)
        named = goal.conclusion.rebuilt(*(_named(normal(side), monomial, u) for side in goal.conclusion.args))
        if len(named.free) < len(goal.conclusion.free):
            put_back = Rewrite(((u, let.value),), in_facts=True)
            ending = then(put_back, Combination(((ONE, replaced(named, {u: let.value})),)))
            yield Offer(in_turn(let, *_limits_of(goal, u, monomial), then(Have(named), ending)), cost=0)
            return


def _limits_of(goal: Goal, u: Term, monomial: Monomial) -> Iterator[Plan]:
    """Show what the facts and the domains say of the product alone."""
    limits = [bound for x in goal.symbols if x.args for bound in bounds(x, *x.args)]
    put_back = Rewrite(((u, Polynomial.of(monomial).as_term()),))
    for fact in (fact for fact in (*limits, *goal.facts) if compares_numbers(fact, _ORDERS)):
        top, bottoms = cleared(normal(gap_of(fact)))
        gap = _named(top, monomial, u)
        if normal(gap).atoms == (u,) and all(goal.ranges(bottom).positive for bottom, _ in bottoms):
            multiple = Polynomial.of(bottoms).as_term()
            yield then(
                Have(Term(fact.op, [ZERO, gap])), then(put_back, Combination(((multiple, fact),))), None
            )


def _named(polynomial: Polynomial, named: Monomial, u: Term) -> Term:
    total = ZERO
    for monomial, value in polynomial.items():
        powers = dict(monomial)
        times = min(powers.get(atom, 0) // power for atom, power in named)
        part = number(value) * u**times
        for atom, power in monomial:
            inside = atom.op in (*_FUNCTIONS, "div")
            factor = atom.rebuilt(*(_named(normal(arg), named, u) for arg in atom.args)) if inside else atom
            part *= factor ** (power - times * dict(named).get(atom, 0))
        total += part
    return simplified(total)


def summands(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Each summand of the smaller side may be at most the one of the larger side that it most resembles."""
    if not compares_numbers(goal.conclusion, ("le",)):
        return
    for left, right in product(*map(_splits, signed_summands(gap_of(goal.conclusion)))):
        if 1 < len(left) == len(right) <= _MAX_SUMMANDS:
            rows, columns = linear_sum_assignment([[_distance(a, b) for b in right] for a in left])
            pairs = ((left[row], right[column]) for row, column in zip(rows, columns, strict=True))
            yield Offer(Combination(tuple((ONE, a <= b) for a, b in pairs if a != b)))
            return


def _splits(side: list[Term]) -> Iterator[list[Term]]:
    """The summands of a side. If it is one product, then those of a factor, each times the other factors."""
    if len(side) != 1:
        yield side
        return
    (whole,) = side
    for factor in factors(whole):
        minus, plus = signed_summands(factor)
        if not minus and len(plus) > 1:
            yield [part * cofactor(whole, factor) for part in plus]


def _distance(a: Term, b: Term) -> float:
    """The share of their parts that they do not have in common."""
    ours, theirs = (set(parts_of(*normal(each).atoms)) for each in (a, b))
    return len(ours ^ theirs) / (1 + len(ours | theirs))
