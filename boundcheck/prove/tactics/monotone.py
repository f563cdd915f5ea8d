"""The sign of a derivative: a gap that holds at one point, and grows away from it, holds everywhere.

Only the conclusion varies. The facts stay as they are, about the variable's own value.
"""

from collections.abc import Iterator

from boundcheck.algebra.calculus import (
    TRANSCENDENTAL,
    balanced,
    cancelled,
    derivative,
    factored,
    is_smooth_in,
    mentions,
    smoothness,
)
from boundcheck.algebra.polynomials import cleared, normal, simplified
from boundcheck.kernel.definedness import conditions
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, bounds, compares_numbers, unequal
from boundcheck.terms.parts import ONE, ZERO, is_scalar, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_MAX_ANCHORS = 5
_MAX_VARIABLES = 4


@method("derivative", rank=70)
def monotone(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    gap = goal.conclusion.args[1] - goal.conclusion.args[0]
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
            yield _from_anchor(goal, x, anchor, by_slope=False)
            if goal.conclusion.op == "lt":
                yield _from_anchor(goal, x, anchor, by_slope=True)


def _is_curved(part: Term) -> bool:
    return any(atom.op in TRANSCENDENTAL for atom in normal(part).atoms)


def _anchors(goal: Goal, gap: Term, x: Term, curved: list[Term]) -> list[Term]:
    """Where the gap may be least: where it is flat, where a function is simple, or at an end of the range."""
    equations = [part.args[0] - (ONE if part.op in ("log", "pow") else ZERO) for part in curved]
    equations += [part.args[1] - level for part in curved if part.op == "pow" for level in (ONE, ZERO)]
    limits = [*(bounds(x, x.args[0]) if x.op == "variable" else []), *filter(compares_numbers, goal.facts)]
    equations += [limit.args[1] - limit.args[0] for limit in limits]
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


def _from_anchor(goal: Goal, x: Term, anchor: Term, *, by_slope: bool) -> Reduction:
    """With `by_slope`, a strict inequality comes from the derivative and not from the anchor."""
    left, right = goal.conclusion.args
    there = replaced(left <= right if by_slope else goal.conclusion, {x: anchor})
    # A power whose exponent varies could jump at an end, where its base is 0.
    bases = [
        part.args[0] > 0 for part in evaluated(right - left) if part.op == "pow" and mentions(part.args[1], x)
    ]
    ends = [
        *bases,
        *(replaced(base, {x: anchor}) for base in bases),
        *([unequal(x, anchor)] if by_slope else []),
    ]
    ranges = goal.ranges
    subgoals = [goal.showing(there), *(goal.showing(need) for need in ends if not ranges.holds(need))]
    sides = []
    for low, high, gap in ((anchor, x, right - left), (x, anchor, left - right)):
        if not ranges.holds(high <= low):
            between = goal.fresh_variable("ξ", Term("real", [low, high], "()"))
            subgoals += _slope(goal, replaced(gap, {x: between}), between, strict=by_slope)
            sides.append(f"{'increases' if low == anchor else 'decreases'} for {between} in ({low}, {high})")
    behaviour = " and ".join(sides) or "is needed nowhere else"
    return Reduction(
        f"It holds at {x} = {anchor}, and as a function of {x} the gap {behaviour}.",
        tuple(subgoals),
        certificate={"variable": str(x), "anchor": str(anchor), "strict slope": by_slope},
    )


def _slope(goal: Goal, gap: Term, x: Term, *, strict: bool) -> list[Goal]:
    inside = goal.assuming(*bounds(x, x.args[0]))
    needed = [need for need in (*conditions(gap), *smoothness(gap, x)) if not inside.ranges.holds(need)]
    sign = inside.showing(balanced("lt" if strict else "le", cancelled(derivative(gap, x))), *needed)
    return [sign, *([inside.showing(both(needed))] if needed else [])]
