"""Comparing sums term by term.

For a gap F in sums S_k of f_k, and any multipliers c_k, F is the sum over i of c_k*f_k(i) and a share of
F - c_k*S_k. The multipliers tried are the derivatives of F, which is linearity when F is linear, and the
tangent-line proof of Jensen's inequality or the log-sum inequality when it is not.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from boundcheck.algebra.calculus import balanced, cancelled, derivative, is_smooth_in, mentions
from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.smt.folds import is_fold, of_vector
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, equal, unequal, within
from boundcheck.terms.parts import ONE, ZERO, at, is_scalar, with_tidy_indices
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term

_MAX_CONSTRAINTS = 2


def sums_in(term: Term) -> list[Term]:
    return [part for part in evaluated(term) if is_fold(part, ["sum"]) and is_scalar(part)]


def is_about_a_term(goal: Goal) -> bool:
    """Whether the conclusion is about an index on which none of its sums depends."""
    sums = sums_in(goal.conclusion)
    indices = {symbol for symbol in goal.conclusion.free if symbol.op == "index"}
    return bool(indices) and all(indices.isdisjoint(total.free) for total in sums)


@method("termwise", rank=53)
def termwise(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not compares_numbers(goal.conclusion, ("le", "lt", "eq")):
        return
    gap = simplified(goal.conclusion.args[1] - goal.conclusion.args[0])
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
    choices = [
        (0, 1, -1) if fact.op == "eq" else (0, 1)[: 1 + (goal.conclusion.op != "eq")] for fact in constraints
    ]
    for signs, (position, weight) in product(
        product(*choices), enumerate([None, *weights[:_MAX_CONSTRAINTS]])
    ):
        meter.charge(3000 + 100 * min(gap.size, 300))
        slack = sum(
            (sign * (fact.args[1] - fact.args[0]) for sign, fact in zip(signs, constraints, strict=True)),
            ZERO,
        )
        yield from _by_terms(
            goal, simplified(gap - slack), span, weight, {"facts": list(signs), "weight": position}
        )


def _by_terms(
    goal: Goal, gap: Term, span: tuple[Term, ...], weight: Term | None, certificate: dict[str, object]
) -> Iterator[Reduction]:
    (start, stop), op = span, goal.conclusion.op
    sums = [total for total in sums_in(gap) if total.args[2:] == span and is_smooth_in(gap, total)]
    slopes = {total: cancelled(derivative(gap, total)) for total in sums}
    exact_rest = simplified(gap - sum((slope * total for total, slope in slopes.items()), ZERO))
    rest, key = cancelled(exact_rest), goal.fresh_index("i")
    if not sums or (weight is not None and rest == ZERO):
        return
    share = ONE / (stop - start) if weight is None else at(weight, key) / weight
    term = sum((slope * at(total, key) for total, slope in slopes.items()), rest * share)
    subgoals = [goal.showing(with_tidy_indices(balanced(op, term)), *within(key, start, stop))]
    subgoals += [goal.showing(equal(exact_rest, rest))] if normal(rest) != normal(exact_rest) else []
    subgoals += [] if weight is None else [goal.showing(unequal(weight, ZERO))]
    if (rest != ZERO or op == "lt") and not goal.ranges.holds(start < stop):
        if (stop <= start) in goal.facts:
            return
        subgoals.append(goal.assuming(stop <= start))
    is_linear = not any(mentions(slope, total) for slope in slopes.values() for total in sums)
    how = (
        "Compare term by term"
        if is_linear
        else "Take the tangent at the values of the sums, and compare term by term"
    )
    yield Reduction(f"{how}.", tuple(subgoals), certificate=certificate, cost=1 + is_about_a_term(goal))
