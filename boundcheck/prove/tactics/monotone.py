"""The sign of a derivative: a gap that holds at one point, and grows away from it, holds everywhere."""

from collections.abc import Iterator

from boundcheck.algebra.calculus import (
    TRANSCENDENTAL,
    cancelled,
    derivative,
    factored,
    is_smooth_in,
    mentions,
)
from boundcheck.algebra.polynomials import cleared, normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.mean_value import MeanValue, Side
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import bounds, compares_numbers, gap_of
from boundcheck.terms.parts import ONE, ZERO, is_scalar, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_MAX_ANCHORS = 5
_MAX_VARIABLES = 4


def monotone(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    gap = gap_of(goal.conclusion)
    curved = [
        part for part in evaluated(gap) if part.op in TRANSCENDENTAL and is_scalar(part) and _is_curved(part)
    ]
    unknowns = [
        part for part in evaluated(gap) if part.op in ("variable", "index", "item") and is_scalar(part)
    ]
    varied = [x for x in unknowns if any(mentions(part, x) for part in curved) and is_smooth_in(gap, x)]
    # A recurrence would be held fixed while a variable of its own moved.
    varied = [x for x in varied if not any(part.op == "member" and x in part.free for part in evaluated(gap))]
    for x in sorted(varied, key=lambda each: each.sort == INTEGER)[:_MAX_VARIABLES]:
        for anchor in _anchors(goal, gap, x, curved):
            meter.charge(2000 + 100 * min(gap.size, 200))
            side = _side(goal, x, anchor)
            yield Offer(MeanValue(x, anchor, side, by_slope=False))
            if goal.conclusion.op == "lt":
                yield Offer(MeanValue(x, anchor, side, by_slope=True))


def _is_curved(part: Term) -> bool:
    return any(atom.op in TRANSCENDENTAL for atom in normal(part).atoms)


def _anchors(goal: Goal, gap: Term, x: Term, curved: list[Term]) -> list[Term]:
    """Where the gap may be least: where it is flat, where a function is simple, or at an end of the range."""
    equations = [part.args[0] - (ONE if part.op in ("log", "pow") else ZERO) for part in curved]
    equations += [part.args[1] - level for part in curved if part.op == "pow" for level in (ONE, ZERO)]
    limits = [*(bounds(x, x.args[0]) if x.op == "variable" else []), *filter(compares_numbers, goal.facts)]
    equations += map(gap_of, limits)
    equations += [a.args[0] - b.args[0] for a in curved for b in curved if a.op == b.op]
    roots = [root for equation in equations if (root := _root(equation, x)) is not None]
    slope = cancelled(derivative(gap, x))
    stationary = [point for point in [_stationary_point(slope, x)] if point is not None]
    exact = [root for root in roots if cancelled(replaced(gap, {x: root})) == ZERO]
    return list(dict.fromkeys([*exact, *stationary, *roots]))[:_MAX_ANCHORS]


def _root(equation: Term, x: Term) -> Term | None:
    by_power = cleared(normal(equation))[0].by_powers(x)
    if max(by_power, default=0) != 1:
        return None
    root = factored(-by_power[0].as_term() / by_power[1].as_term()) if 0 in by_power else ZERO
    return None if mentions(root, x) else simplified(root)


def _stationary_point(slope: Term, x: Term) -> Term | None:
    """Where a slope with one occurrence of x, perhaps in a logarithm, exponential or power, is zero."""
    inner = [atom for atom in normal(slope).atoms if atom.op in ("exp", "log", "pow") and mentions(atom, x)]
    if len(inner) != 1:
        return None if inner else _root(slope, x)
    (atom,) = inner
    if (value := _root(slope, atom)) is None:
        return None
    if atom.op == "pow" and atom.args[0] == x:  # the derivative of a power is written with x^p/x
        value, exponent = factored(value / x), simplified(atom.args[1] - 1)
        return None if mentions(value, x) or mentions(exponent, x) else value ** (ONE / exponent)
    if atom.op == "pow" or mentions(value, x):
        return None
    return _root(atom.args[0] - Term("log" if atom.op == "exp" else "exp", [value]), x)


def _side(goal: Goal, x: Term, anchor: Term) -> Side:
    if goal.ranges.holds(anchor <= x):
        return "above"
    return "below" if goal.ranges.holds(x <= anchor) else "either"
