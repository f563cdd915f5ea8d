"""Comparing sums term by term.

For a gap F in sums S_k of f_k, and any multipliers c_k, F is the sum over i of c_k*f_k(i) and a share of
F - c_k*S_k. The multipliers tried are the derivatives of F, which is linearity when F is linear, and the
tangent-line proof of Jensen's inequality or the log-sum inequality when it is not.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from boundcheck.algebra.calculus import balanced, cancelled, derivative, is_smooth_in
from boundcheck.algebra.polynomials import simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.logic import Cases, Have
from boundcheck.kernel.rules.sums import AddUp
from boundcheck.prove.plans import Offer, then
from boundcheck.prove.smt.folds import of_vector
from boundcheck.prove.tactics.adding import by_combination, is_about_a_term, sums_in
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, gap_of, negation, unequal
from boundcheck.terms.parts import ONE, ZERO, at
from boundcheck.terms.term import Term, number

_MAX_CONSTRAINTS = 2


def termwise(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not compares_numbers(goal.conclusion, ("le", "lt", "eq")):
        return
    gap = simplified(gap_of(goal.conclusion))
    if not (spans := Counter(total.args[2:] for total in sums_in(gap))):
        return
    ((span, _),) = spans.most_common(1)
    known = [*(fact for symbol in goal.symbols for fact in of_vector(symbol)), *goal.facts]
    constraints = [
        fact
        for fact in known
        if compares_numbers(fact, ("le", "eq")) and any(total.args[2:] == span for total in sums_in(fact))
    ][:_MAX_CONSTRAINTS]
    weights = [total for fact in constraints for total in sums_in(fact) if total.args[2:] == span]
    # What a fact shows not to be negative may be taken off the gap first.
    choices = [_multiples(fact, goal.conclusion) for fact in constraints]
    for signs, weight in product(product(*choices), [None, *weights[:_MAX_CONSTRAINTS]]):
        meter.charge(3000 + 100 * min(gap.size, 300))
        used = [(number(sign), fact) for sign, fact in zip(signs, constraints, strict=True) if sign]
        yield from _by_terms(goal, used, span, weight)


def _multiples(fact: Term, wanted: Term) -> tuple[int, ...]:
    if fact.op == "eq":
        return 0, 1, -1
    return (0,) if wanted.op == "eq" else (0, 1)


def _by_terms(
    goal: Goal, used: list[tuple[Term, Term]], span: tuple[Term, ...], weight: Term | None
) -> Iterator[Offer]:
    """What is not linear in the sums is shared among the terms equally, or in proportion to a weight."""
    (start, stop), op = span, goal.conclusion.op
    gap = simplified(gap_of(goal.conclusion) - sum((c * gap_of(fact) for c, fact in used), ZERO))
    sums = [total for total in sums_in(gap) if total.args[2:] == span and is_smooth_in(gap, total)]
    slopes = {total: cancelled(derivative(gap, total)) for total in sums}
    rest = cancelled(simplified(gap - sum((slope * total for total, slope in slopes.items()), ZERO)))
    if not sums or (weight is not None and rest == ZERO):
        return
    key = goal.fresh_index("i")
    share = ONE / (stop - start) if weight is None else at(weight, key) / weight
    term = sum((slope * at(total, key) for total, slope in slopes.items()), rest * share)
    add_up = AddUp(Term("all", [balanced(op, term), key, start, stop]), strictly=op == "lt")
    plan = then(add_up, by_combination([(ONE, add_up.sums()[0]), *used], start, stop))
    if weight is not None and not goal.ranges.holds(unequal(weight, ZERO)):
        plan = then(Have(unequal(weight, ZERO)), plan)
    if (rest != ZERO or op == "lt") and not goal.ranges.holds(start < stop):
        if negation(start < stop) in goal.facts:
            return
        plan = then(Cases(start < stop), plan, None)
    yield Offer(plan, cost=1 + is_about_a_term(goal))
