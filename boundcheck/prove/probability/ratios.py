"""Ratios of independent chi-squares: their tails, and the quadratic forms that have their law."""

from collections.abc import Iterator
from functools import partial

from boundcheck.algebra.calculus import cancelled
from boundcheck.algebra.polynomials import normal
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.chi_squares import INVERSE_WISHART, RATIO
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.conditioning import Condition
from boundcheck.kernel.rules.defined_laws import UnfoldLaw
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Alternative
from boundcheck.kernel.rules.probability import UnionBound
from boundcheck.moments.randomness import random_parts, standard
from boundcheck.moments.statistics import statistic
from boundcheck.prove.plans import Offer, Plan, then
from boundcheck.prove.probability.bounding import Link, averages, by_bound
from boundcheck.prove.probability.dominance import same_law
from boundcheck.prove.probability.exact import exact_forms
from boundcheck.prove.probability.regions import covers
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.logic import compares_numbers, equal, negation
from boundcheck.terms.means import average
from boundcheck.terms.parts import parts_of
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.term import Term, is_random, randoms


def chernoff(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """For one tail of X/Y. The lower tail is the upper one of Y/X."""
    for chance in averages(goal, "P")[:1]:
        event, unknown = chance.args[0], standard("chi2", Term("pi"))
        for ratio in filter(_is_ratio, random_parts(event)):
            rest = substitute(event, {ratio: unknown})
            found = covers(rest, unknown, goal.ranges) if randoms(rest) == [unknown] else []
            for (tail,) in (cover for cover in found if len(cover) == 1):
                meter.charge(5_000)
                top, bottom = ratio.args if tail.upper else ratio.args[::-1]
                level = tail.level if tail.upper else cancelled(1 / tail.level)
                yield from _at_each_rate(goal, chance, top, bottom, level)


def _is_ratio(term: Term) -> bool:
    return term.op == "div" and all(part.op == "random" and part.args[0].op == "chi2" for part in term.args)


def _at_each_rate(goal: Goal, chance: Term, top: Term, bottom: Term, level: Term) -> Iterator[Offer]:
    degrees = (*top.args[0].args, *bottom.args[0].args)
    for rate in dict.fromkeys(_rates(goal, degrees, level)):
        lemma = UseLemma(RATIO.name, (*degrees, level, rate))
        tail, bound = RATIO.at(lemma.values).conclusion.args
        own_top, own_bottom = tail.args[0].args[1].args
        inclusion = UnionBound(((own_top.name, top.name), (own_bottom.name, bottom.name)))
        yield Offer(by_bound(goal, chance, bound, [(chance <= tail, inclusion), (tail <= bound, lemma)]))


def _rates(goal: Goal, degrees: tuple[Term, ...], level: Term) -> Iterator[Term]:
    """Any that the claim names, the best for large degrees, which is often a plain number, and the best."""
    for part in parts_of(goal.conclusion):
        match part:
            case Term("log", (Term("sub", (Term(value=1), Term("mul", (Term(value=2), rate)))),)):
                yield rate
    for a, b in (map(_without_constant, degrees), degrees):
        yield cancelled((b * level - a) / (2 * level * (a + b)))


def _without_constant(degrees: Term) -> Term:
    polynomial = normal(degrees)
    constant = dict(polynomial.items()).get((), 0)
    return normal(degrees - constant).as_term() if polynomial.atoms else degrees


def inverse_wishart(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Where the event bounds vᵀS⁻¹v, for a Wishart S that nothing else in that bound depends on."""
    for chance in averages(goal, "P")[:1]:
        for comparison, form in _bounded_forms(chance.args[0]):
            meter.charge(5_000)
            yield Offer(by_bound(goal, chance, *_as_ratio(chance, comparison, form)), cost=0)


def _bounded_forms(event: Term) -> Iterator[tuple[Term, Term]]:
    """The comparisons that make the event happen, each with its side vᵀM⁻¹v."""
    if event.op == "not" and negation(event.args[0]) != event:
        yield from _bounded_forms(negation(event.args[0]))
    elif event.op in ("or", "and"):
        for part in event.args:
            yield from _bounded_forms(part)
    elif compares_numbers(event, ("le", "lt")):
        for side, level in (event.args, event.args[::-1]):
            match side:
                case Term("mul", (Term("mul", (Term("transpose", (left,)), Term("inv", (matrix,)))), right)):
                    is_apart = (right.free | level.free).isdisjoint(randoms(matrix))
                    if left == right and is_apart and _wishart_for(matrix) is not None:
                        yield event, side


def _wishart_for(matrix: Term) -> Term | None:
    """The law of a Wishart draw, or of GGᵀ for a Gaussian one."""
    match matrix:
        case Term("random", (Term("wishart") as law,)):
            return law
        case Term("mul", (Term("random", (Term("normal", (_, _) as sizes),)) as left, right)) if (
            right == left.T
        ):
            return Term("wishart", sizes)
    return None


def _as_ratio(chance: Term, comparison: Term, form: Term) -> tuple[Term, list[Link]]:
    """A bound on the chance in which a ratio has the place of the form, and the links that lead there."""
    (_, inverse), vector = form.args[0].args, form.args[1]
    (matrix,), links = inverse.args, list[Link]()
    draw = matrix
    if matrix.op != "random":
        draw = fresh(Term("random", [_wishart_for(matrix) or matrix], "S"), chance.bound)
        folded = average("P", substitute(chance.args[0], {matrix: draw}))
        unfolding = UnfoldLaw(folded, draw.name, (matrix.args[0].name,))
        links.append((equal(chance, folded), then(unfolding, Combination())))
        chance, comparison, form = folded, *(substitute(each, {matrix: draw}) for each in (comparison, form))
    tail = average("P", comparison)
    if tail != chance:
        links.append((chance <= tail, then(UnionBound(), _contrapositive)))
    size, freedom = draw.args[0].args
    divisor = fresh(Term("random", [Term("chi2", [freedom - size + 1])], "Y"), chance.bound)
    length = build("norm", vector) ** 2
    ratio = average("P", substitute(comparison, {form: length / divisor}))
    by_lemma = partial(_by_inverse_wishart, is_upper=comparison.args[1] == form)
    links.append((tail <= ratio, _given([each for each in tail.bound if each != draw], by_lemma)))
    return _with_chi_square(ratio, length, links)


def _contrapositive(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Off the half line, the event fails. What else it asks for, such as that S has an inverse, is sure."""
    yield Offer(Alternative(goal.conclusion.args[0]), cost=0)


def _given(draws: list[Term], plan: Plan) -> Plan:
    return then(Condition(tuple(draw.name for draw in draws)), plan) if draws else plan


def _by_inverse_wishart(goal: Goal, meter: Meter, *, is_upper: bool) -> Iterator[Offer]:
    tail, ratio = goal.conclusion.args
    comparison, draw = tail.args
    level, form = comparison.args if is_upper else comparison.args[::-1]
    lemma = INVERSE_WISHART[{"lt": "gt", "le": "ge"}[comparison.op] if is_upper else comparison.op]
    use = UseLemma(lemma.name, (*draw.args[0].args, form.args[1], level))
    law = lemma.at(use.values).conclusion
    links = [same_law(tail, law.args[0]), (law, use), same_law(law.args[1], ratio)]
    yield Offer(by_bound(goal, tail, ratio, links), cost=0)


def _with_chi_square(chance: Term, length: Term, links: list[Link]) -> tuple[Term, list[Link]]:
    """The same with one draw in the place of a squared length, if that has the law of a chi-square."""
    law = statistic(length) if is_random(length) else None
    if law is None or law.chi2 is None or law.special:
        return chance, links
    (own,) = randoms(law.value)
    draw = fresh(Term("random", own.args, "X"), chance.bound)
    event = substitute(chance.args[0], {length: substitute(law.value, {own: draw})})
    if not event.free.isdisjoint(randoms(length)):
        return chance, links
    others = [each for each in randoms(event) if each != draw]
    simpler = average("P", event)
    return simpler, [*links, (chance <= simpler, _given(others, exact_forms))]
