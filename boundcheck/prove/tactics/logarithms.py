"""Comparing products and powers by their logarithms."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from boundcheck.algebra.calculus import balanced, cancelled, factored
from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.kernel.definedness import conditions
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.logarithms import (
    LOG_OF_PRODUCT,
    LOG_OF_QUOTIENT,
    LOG_OF_RANGE_PRODUCT,
    LOG_ORDER,
    LOG_POWER,
    LOG_STRICT_ORDER,
    log,
)
from boundcheck.kernel.lemmas.means import WEIGHTED_MEAN
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Cases, Have, TakeApart
from boundcheck.prove.arrangement import cofactor, difference, factors, signed_summands, total
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, compares_numbers, gap_of, negation
from boundcheck.terms.parts import ONE, ZERO, is_scalar
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term

_MAX_SUMMANDS = 5  # in a weighted mean and its bound


def logarithms(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if compares_numbers(goal.conclusion, ("le", "lt")):
        for left, right in _sides(goal.conclusion):
            yield Offer(_by_logarithms(goal, Term(goal.conclusion.op, [left, right])), last_first=True)


def _sides(comparison: Term) -> list[tuple[Term, Term]]:
    """Ways to arrange it so that one side is a product with an exponent in it, and the other is not 0."""
    if any(map(_is_exponential, comparison.args)) and all(signed_summands(s)[1] for s in comparison.args):
        left, right = comparison.args
        return [(left, right)]
    minus, plus = signed_summands(gap_of(comparison))
    exponentials = list(filter(_is_exponential, minus + plus))
    if not minus or not plus or not exponentials:
        return []
    if len(minus) == len(plus) == 1 or len(exponentials) > 1:
        is_alone = any(len(side) == 1 and side[0] in exponentials for side in (minus, plus))
        return [(total(minus), total(plus))] if is_alone else []
    (product,) = exponentials
    if product in minus:
        return [(product, difference(plus, [each for each in minus if each != product]))]
    return [(difference(minus, [each for each in plus if each != product]), product)]


def _is_exponential(side: Term) -> bool:
    return _is_product(side) and any(atom.op in ("exp", "pow", "prod") for atom in normal(side).atoms)


def _is_product(side: Term) -> bool:
    return side.op in ("mul", "div", "pow", "exp", "prod", "sqrt")


def weighted_mean(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """An average of two powers is at least their geometric mean, as in Young's inequality."""
    if not compares_numbers(goal.conclusion, ("le",)):
        return
    minus, plus = signed_summands(gap_of(goal.conclusion))
    if len(plus) < 2 or len(minus + plus) > _MAX_SUMMANDS:
        return
    for position, product in enumerate(minus):
        if _is_product(product):
            others = [(ONE, each) for each in plus] + [
                (-ONE, s) for n, s in enumerate(minus) if n != position
            ]
            for x, y, t in _as_means(others):
                yield Offer(_by_mean(goal, product, x, y, t))


def _as_means(summands: list[tuple[Term, Term]]) -> Iterator[tuple[Term, Term, Term]]:
    """The x, y and t with which these signed summands are t*x + (1 - t)*y."""
    varying = dict.fromkeys(factor for _, each in summands for factor in factors(each) if factor.free)
    for x, y in combinations(varying, 2):
        if all((x in factors(each)) != (y in factors(each)) for _, each in summands):
            t, rest = (
                factored(total([sign * cofactor(each, z) for sign, each in summands if z in factors(each)]))
                for z in (x, y)
            )
            if factored(t + rest) == ONE:
                yield x, y, t


def _by_mean(goal: Goal, product: Term, x: Term, y: Term, t: Term) -> Plan:
    use, means = UseLemma(WEIGHTED_MEAN.name, (x, y, t)), WEIGHTED_MEAN.at((x, y, t)).conclusion
    geometric, _ = means.args
    if means == goal.conclusion:
        return use
    if normal(product) == normal(geometric):
        return then(Combination(((ONE, means),)), use)
    below = product <= geometric
    return then(Combination(((ONE, below), (ONE, means))), _by_logarithms(goal, below), use)


def _by_logarithms(goal: Goal, wanted: Term) -> Plan:
    """For a goal that is a rearrangement of this comparison. Its last open goal compares the logarithms."""
    left, right = wanted.args
    is_trivial = left <= 0
    if goal.ranges.holds(negation(is_trivial)):
        return _between_positives(goal, wanted)
    trivially = Combination(((ONE, wanted.rebuilt(ZERO, right)), (ONE, is_trivial)))
    return then(Cases(is_trivial), trivially, _between_positives(goal.assuming(negation(is_trivial)), wanted))


def _between_positives(goal: Goal, wanted: Term) -> Plan:
    left, right = wanted.args
    (lower, lower_laws), (upper, upper_laws) = _expanded(left, ONE), _expanded(right, -ONE)
    gap, laws = upper - lower, lower_laws + upper_laws
    steps: list[Plan] = []
    # The expansion is valid where all of its logarithms are defined, that is, every factor is positive.
    if positive := [need for need in goal.conditions(conditions(gap)) if not goal.ranges.holds(need)]:
        steps.append(Have(both(positive)))
    compared = balanced(wanted.op, gap)
    if wanted.op == "le" and cancelled(gap) == ZERO:
        by_laws = _by_laws(laws)
    else:
        steps.append(Have(compared))
        by_laws = _by_laws(laws, compared)
    order = LOG_ORDER if wanted.op == "le" else LOG_STRICT_ORDER
    steps.append(then(Have(wanted.rebuilt(log(left), log(right))), by_laws, None))
    return in_turn(*steps, UseLemma(order.name, (left, right)))


@dataclass(frozen=True)
class _Law:
    """A use of a lemma that expands a logarithm, and the multiple of its equation that is needed."""

    lemma: Lemma
    values: tuple[Term, ...]
    multiple: Term
    of_hypotheses: Plan = None


def _by_laws(laws: list[_Law], *facts: Term) -> Plan:
    multiples = dict.fromkeys(facts, ONE)
    uses: dict[Term, Plan] = {}
    for law in laws:
        equation = conjuncts(law.lemma.at(law.values).conclusion)[-1]
        multiples[equation] = simplified(multiples.get(equation, ZERO) + law.multiple)
        uses[equation] = then(UseLemma(law.lemma.name, law.values), law.of_hypotheses, None)
    summands = tuple((multiple, each) for each, multiple in multiples.items() if multiple != ZERO)
    return in_turn(*(uses[each] for _, each in summands if each in uses), Combination(summands))


def _expanded(term: Term, multiple: Term) -> tuple[Term, list[_Law]]:
    """The logarithm as a sum, and the laws that show it, for this multiple of the logarithm."""
    match term:
        case Term("mul", (left, right)) if is_scalar(left):
            return _by_law(_Law(LOG_OF_PRODUCT, term.args, multiple), (left, ONE), (right, ONE))
        case Term("div", (top, bottom)):
            return _by_law(_Law(LOG_OF_QUOTIENT, term.args, multiple), (top, ONE), (bottom, -ONE))
        case Term("pow", (base, exponent)) if base.op != "e":
            return _by_law(_Law(LOG_POWER, term.args, multiple), (base, exponent))
        case Term("sqrt", (radicand,)):
            return _by_law(_Law(LOG_POWER, (radicand, ONE / 2), multiple), (radicand, ONE / 2))
        case Term("prod", (body, counter, start, stop)):
            each, laws = _expanded(body, ONE)
            lists = (Term("tabulate", [entry, counter, start, stop]) for entry in (body, each))
            at_each_index = then(TakeApart(), then(TakeApart(), _expansion)) if laws else None
            law = _Law(LOG_OF_RANGE_PRODUCT, (start, stop, *lists), multiple, at_each_index)
            return Term("sum", [each, counter, start, stop]), [law]
    return log(term), []


def _by_law(law: _Law, *parts: tuple[Term, Term]) -> tuple[Term, list[_Law]]:
    """The law gives a multiple of the logarithm of each part."""
    summands, laws = [], [law]
    for part, times in parts:
        logarithm, more = _expanded(part, law.multiple * times)
        summands.append(times * logarithm)
        laws += more
    return total(summands), laws


def _expansion(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """The goal equates a logarithm with its expansion."""
    logarithm, _ = goal.conclusion.args
    _, laws = _expanded(logarithm.args[0], ONE)
    yield Offer(_by_laws(laws), cost=0)
