"""The usual links of a chain of inequalities: put in a bound, name a product, or compare summands."""

from collections.abc import Iterator

from boundcheck.algebra.calculus import mentions
from boundcheck.algebra.polynomials import Monomial, Polynomial, cleared, normal, simplified
from boundcheck.kernel.definedness import conditions
from boundcheck.kernel.goal import Goal
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.tactics.adding import sums_in
from boundcheck.prove.tactics.recurrences import instances_for
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import bounds, compares_numbers, equal
from boundcheck.terms.parts import ZERO, is_scalar, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term, number

_MAX_SUMMANDS = 8
_LEAST_DEPTH = 3  # of a bound that is worth putting in: arithmetic copes with a plain one
_FUNCTIONS = ("sqrt", *SMOOTH_FUNCTIONS)


@method("put-bound", rank=50)
def put_bound(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Where the gap is linear in a quantity that a fact bounds, it is least at the bound."""
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    for fact in (fact for fact in reversed(goal.facts) if compares_numbers(fact, ("le", "lt"))):
        x, bound = fact.args
        if x.op != "index" and bound.depth > _LEAST_DEPTH and (found := _at_bound(goal, x, bound)):
            rest = Goal(tuple(other for other in goal.facts if other != fact), found[1])
            note = f"The gap shrinks as {x} grows, so put in its bound."
            yield Reduction(note, (goal.showing(found[0]), rest), certificate={"for": str(x)}, cost=0)
            break
    for x in (part for part in evaluated(goal.conclusion) if part.op == "pow" and is_scalar(part)):
        bound = Term("exp", [simplified(x.args[1] * (x.args[0] - 1))])
        if x.args[0].free and x.args[1].free and (found := _at_bound(goal, simplified(x), bound, written=x)):
            subgoals = tuple(map(goal.showing, (*found[::-1], x <= bound)))
            yield Reduction(f"Bound {x} by {bound}.", subgoals, certificate={"power": str(x)})


@method("put-instance", rank=52)
def put_instance(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Put in the bound that an `all` gives an entry, or the tangent at 1 for the logarithm of a sum."""
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    known = [link for link in instances_for(goal, goal.facts) if compares_numbers(link, ("le", "lt"))]
    logarithms = (part for part in evaluated(goal.conclusion) if part.op == "log" and sums_in(part))
    for link in dict.fromkeys([*known, *(part <= part.args[0] - 1 for part in logarithms)]):
        x, bound = link.args
        if sums_in(bound) and (found := _at_bound(goal, simplified(x), bound, written=x)):
            subgoals = tuple(map(goal.showing, (*found[::-1], link)))
            yield Reduction(f"Bound {x} by {bound}.", subgoals, certificate={"by": str(link)}, cost=0)


def _at_bound(goal: Goal, x: Term, bound: Term, *, written: Term | None = None) -> tuple[Term, Term] | None:
    """The sign that makes the gap shrink as the atom x grows, and the conclusion with the bound for x."""
    gap = normal(goal.conclusion.args[1] - goal.conclusion.args[0])
    by_power = gap.by_powers(x)
    if max(by_power, default=0) != 1 or mentions(bound, x):
        return None
    there = replaced(goal.conclusion, {written or x: bound})
    is_linear = normal(there.args[1] - there.args[0]) == gap + by_power[1] * normal(bound - x)
    return (by_power[1].scaled(-1).as_term() >= 0, there) if is_linear else None


@method("name-product", rank=51)
def name_product(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Several variables that occur only as one product, such as N*x, are one variable."""
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    inner = [normal(part.args[0]) for part in evaluated(goal.conclusion) if part.op in _FUNCTIONS]
    u, ranges = goal.fresh_variable("u"), goal.ranges
    for product in dict.fromkeys(m for each in inner for m, _ in each.items() if len(m) > 1):
        named = goal.conclusion.rebuilt(*(_named(normal(side), product, u) for side in goal.conclusion.args))
        if len(named.free) < len(goal.conclusion.free):
            limits = [bound for x in goal.symbols if x.args for bound in bounds(x, x.args[0])]
            facts = [equal(u, Polynomial.of(product).as_term())]
            for fact in (fact for fact in (*limits, *goal.facts) if compares_numbers(fact, ("le", "lt"))):
                top, bottoms = cleared(normal(fact.args[1] - fact.args[0]))
                gap = _named(top, product, u)
                if normal(gap).atoms == (u,) and all(ranges(bottom).positive for bottom, _ in bottoms):
                    facts.append(Term(fact.op, [ZERO, gap]))
            subgoals = goal.showing(named, *facts), *map(goal.showing, conditions(facts[0]))
            yield Reduction(f"Write {u} for {facts[0].args[1]}.", subgoals, cost=0)
            return


def _named(polynomial: Polynomial, product: Monomial, u: Term) -> Term:
    total = ZERO
    for monomial, value in polynomial.items():
        powers = dict(monomial)
        times = min(powers.get(atom, 0) // power for atom, power in product)
        part = number(value) * u**times
        for atom, power in monomial:
            inside = atom.op in (*_FUNCTIONS, "div")
            factor = atom.rebuilt(*(_named(normal(arg), product, u) for arg in atom.args)) if inside else atom
            part *= factor ** (power - times * dict(product).get(atom, 0))
        total += part
    return simplified(total)


@method("summands", rank=51)
def summands(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if compares_numbers(goal.conclusion, ("le",)):
        left, right = map(_summands, goal.conclusion.args)
        if 1 < len(left) == len(right) <= _MAX_SUMMANDS:
            pairs = (goal.showing(a <= b, defined=True) for a, b in zip(left, right, strict=True))
            yield Reduction("Compare the summands in order.", tuple(pairs))


def _summands(side: Term) -> list[Term]:
    """The outermost summands, each with any factor that they share."""
    match side:
        case Term("mul" | "div", (Term("add") as total, factor)) if is_scalar(total):
            return [side.rebuilt(part, factor) for part in _added(total)]
        case Term("mul", (factor, Term("add") as total)) if is_scalar(total):
            return [factor * part for part in _added(total)]
    return _added(side)


def _added(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _added(arg)] if term.op == "add" else [term]
