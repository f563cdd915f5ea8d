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
from boundcheck.kernel.matrices.kinds import is_comparison
from boundcheck.kernel.rules.logic import Cases, Have
from boundcheck.kernel.rules.sums import AddUp
from boundcheck.kernel.smt.schemas import is_fold
from boundcheck.prove.plans import Offer, in_turn, then
from boundcheck.prove.smt.folds import of_vector
from boundcheck.prove.tactics.adding import by_combination, is_about_a_term, sums_in
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, gap_of, negation, unequal
from boundcheck.terms.parts import ONE, ZERO, at, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sorts import sizes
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


def matrix_terms(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """For matrices: compare what the sums over one range contribute, or else add up the facts about it."""
    wanted = goal.conclusion
    if not is_comparison(wanted, ("le", "lt", "eq")) or compares_numbers(wanted):
        return
    sums, key = [part for part in evaluated(wanted) if is_fold(part, ["sum"])], goal.fresh_index("i")
    for span in dict.fromkeys(total.args[2:] for total in sums):
        bodies = {total: at(total, key) for total in sums if total.args[2:] == span}
        one = Term("eq" if wanted.op == "eq" else "le", [_share(side, bodies) for side in wanted.args])
        rules = [AddUp(Term("all", [one, key, *span]))]
        rules += [
            AddUp(fact, None if fact.args[2:] == span else (span[0], span[1]))
            for fact in goal.facts
            if is_fold(fact, ["all"])
            and goal.ranges.holds((fact.args[2] <= span[0]) & (span[1] <= fact.args[3]))
        ]
        if any(each in goal.facts for rule in rules for each in rule.sums()):
            continue
        yield Offer(rules[0])
        if useful := [rule for rule in rules[1:] if rule.sums()]:
            yield Offer(in_turn(*useful))


def _share(side: Term, bodies: dict[Term, Term]) -> Term:
    """The summands that hold one of the sums, with a term of it in its place."""
    if side.op in ("add", "sub"):
        return side.rebuilt(*(_share(part, bodies) for part in side.args))
    if bodies.keys().isdisjoint(evaluated(side)):
        return Term("zeros", sizes(side.sort))
    return replaced(side, bodies)
