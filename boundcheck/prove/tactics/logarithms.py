"""Comparing products and powers by their logarithms."""

from collections.abc import Iterator

from boundcheck.algebra.calculus import balanced, factored
from boundcheck.algebra.polynomials import normal
from boundcheck.kernel.definedness import conditions
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.logarithms import LOG_MONOTONE, LOG_POWER, LOG_PRODUCT
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.old_lemmas import Lemma
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, compares_numbers
from boundcheck.terms.parts import ONE, is_scalar
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term

WEIGHTED_MEAN = Lemma(
    "weighted-mean",
    "x^t*y^(1 - t) <= t*x + (1 - t)*y",
    {"x": "real(0, inf)", "y": "real(0, inf)", "t": "real[0, 1]"},
)
_LEMMAS = (LOG_MONOTONE.name, LOG_PRODUCT.name, LOG_POWER.name)


@method("logarithms", rank=60)
def logarithms(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    left, right = goal.conclusion.args
    factors = [atom for side in (left, right) if _is_product(side) for atom in normal(side).atoms]
    if left.value != 0 != right.value and any(atom.op in ("exp", "pow", "prod") for atom in factors):
        gap = _logarithm(right) - _logarithm(left)
        # The expansion is valid where all of its logarithms are defined, that is, every factor is positive.
        positive = conditions(gap)
        # A fact that intervals know already would only bring its powers to the solver.
        news = [fact for fact in (left > 0, *positive) if not goal.ranges.holds(fact)]
        subgoals = (
            goal.showing(balanced(goal.conclusion.op, gap), *news),
            goal.showing(both(positive), left > 0),
            goal.showing(right > 0 if goal.conclusion.op == "lt" else right >= 0, defined=True),
        )
        yield Reduction("Where the smaller side is positive, take logarithms.", subgoals, _LEMMAS)


@method("weighted-mean", rank=51)
def weighted_mean(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """An average of two powers is at least their geometric mean, as in Young's inequality."""
    if not compares_numbers(goal.conclusion, ("le",)) or goal.conclusion.args[1].op != "add":
        return
    left, right = goal.conclusion.args
    x, y = (
        next(
            (p for p in evaluated(part) if p.op == "pow" and is_scalar(p)),
            part.args[-1] if part.op == "mul" else part,
        )
        for part in right.args
    )
    if is_scalar(x) and is_scalar(y) and _is_product(left):
        t = factored(right.args[0] / x)
        if factored(t + right.args[1] / y) == ONE:
            mean, gap = t * x + (1 - t) * y, t * _logarithm(x) + (1 - t) * _logarithm(y) - _logarithm(left)
            needs = both([t >= 0, t <= 1, *conditions(gap), mean <= right])
            note = f"By the inequality of the means with weight {t}, and then logarithms."
            yield Reduction(
                note, (goal.showing(needs), goal.showing(gap >= 0, needs)), (WEIGHTED_MEAN.name, *_LEMMAS)
            )


def _is_product(side: Term) -> bool:
    return side.op in ("mul", "div", "pow", "exp", "prod", "sqrt")


def _logarithm(term: Term) -> Term:
    match term:
        case Term("mul", (left, right)) if is_scalar(left):
            return _logarithm(left) + _logarithm(right)
        case Term("div", (top, bottom)):
            return _logarithm(top) - _logarithm(bottom)
        case Term("pow", (base, exponent)):
            return exponent * _logarithm(base)
        case Term("sqrt", (radicand,)):
            return _logarithm(radicand) / 2
        case Term("exp" | "e", operands):
            return operands[0] if operands else ONE
        case Term("prod", (body, *index_range)):
            return Term("sum", [_logarithm(body), *index_range])
    return Term("log", [term])
