"""Meeting assumptions by construction, for a batch of floats."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from boundcheck.certify.examination import domain_conditions
from boundcheck.evaluate.floats.arrays import lifted
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.operations.domains import holds_symmetric
from boundcheck.operations.membership import membership
from boundcheck.search.assumptions.adjustables import MOST_UNKNOWNS, Adjustable, Requirement
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sorts import INTEGER, Scalar, rank
from boundcheck.terms.term import Term

_SECANT_STEPS = 7
_NEWTON_STEPS = 5
Values = dict[Term, Value]
FrameWith = Callable[[Value], Frame]  # a frame in which the place has this value


def steer(requirement: Requirement, values: Values, base: Frame, choice: Value, slack: Value) -> None:
    """Move the points of the batch that miss a requirement, in place.

    `choice` says which variable each point tries first. With `slack` 0 it lands on the boundary, and with
    more it goes that much further in.
    """
    if requirement.link.op != "le":
        slack = np.maximum(slack, 1e-9) if requirement.link.op == "lt" else 0 * slack
    adjustables = requirement.adjustables
    first = np.minimum(choice, len(adjustables) - 1)
    attempts = [(adjustable, first == k) for k, adjustable in enumerate(adjustables)]
    attempts += [(adjustable, first != k) for k, adjustable in enumerate(adjustables)]
    try:
        for indices in requirement.bindings(base.bind(values)):
            missed = np.broadcast_to(base.bind(values | indices)(requirement.condition) < 0, base.batch)
            for adjustable, may_try in attempts:
                if (rows := missed & may_try).any():
                    done = _adjust(requirement, adjustable, values, base.bind(indices), rows, slack)
                    missed = missed & ~done
    except (NoValue, IndexError):
        return  # a range or a subscript that varies or is out of bounds: filtering must do


def _adjust(
    requirement: Requirement, adjustable: Adjustable, values: Values, base: Frame, rows: Value, slack: Value
) -> Value:
    """Move one variable at some rows, and say at which of them that worked."""
    where = (rows, *adjustable.position(base))
    subset = {symbol: values[symbol][rows] for symbol in requirement.condition.free & values.keys()}
    base.numbers.meter.charge(300)
    whole, current = subset.pop(adjustable.symbol), values[adjustable.symbol][where]
    others = Frame(base.numbers, subset, (len(current),), base)  # keeps what the move does not change

    def frame_with(value: Value) -> Frame:
        changed = whole.copy()
        changed[(slice(None), *where[1:])] = value
        return others.bind({adjustable.symbol: changed})

    moved = _MOVES[adjustable.kind](requirement.link, adjustable, frame_with, current, slack[rows])
    frame = frame_with(moved)
    works = np.ones(len(current), dtype=bool)
    for condition in (requirement.condition, *_stays_inside(adjustable.place, adjustable.symbol)):
        works &= frame(condition) > 0
    values[adjustable.symbol][where] = np.where(lifted(works, current.ndim - 1), moved, current)
    done = np.zeros_like(rows)
    done[rows] = works
    return done


@lru_cache(maxsize=1000)
def _stays_inside(place: Term, symbol: Term) -> tuple[Term, ...]:
    domain = element_domain(symbol.args[0])
    is_element = place.sort == getattr(domain.sort, "element", None)
    return tuple(membership(place, domain)) if is_element else domain_conditions(symbol)


def _sides(link: Term, frame: Frame) -> tuple[Value, Value]:
    left, right = link.args
    if isinstance(left.sort, Scalar):
        return frame(left), frame(right)
    return np.float64(0), frame(Term("eigmin", [right - left]))


def _root(sides: Callable[[Value], tuple[Value, Value]], start: Value) -> Value:
    """Where two sides meet: secant steps, exact at once for an affine gap and next for a power law."""
    x0, x1 = start, np.where(start == 0, 1.0, start / 2)
    (l0, r0), (l1, r1) = sides(x0), sides(x1)
    for step in range(_SECANT_STEPS):
        g0, g1 = r0 - l0, r1 - l1
        size = np.where(l1 == 0, np.abs(g0) * (step > 0), np.abs(l1) + np.abs(r1))
        converged = ~(np.abs(g1) > 1e-14 * size)
        if converged.all():
            break
        plain = x1 - g1 * (x1 - x0) / (g1 - g0)
        power = x1 * (x0 / x1) ** (np.log(r1 / l1) / (np.log(r1 / l1) - np.log(r0 / l0)))
        x2 = np.where(np.isfinite(power) & (step > 0), power, plain)
        x0, l0, r0, x1 = x1, l1, r1, np.where(converged | ~np.isfinite(x2), x1, x2)
        l1, r1 = sides(x1)
    return x1


def _beyond(root: Value, start: Value, slack: Value) -> Value:
    """A point on the far side of the root. A positive one stays positive."""
    distance = np.log(root / start)
    by_ratio = root * (1 + np.abs(distance)) ** (np.sign(distance) * np.minimum(slack, 20))
    return np.where(np.isfinite(distance), by_ratio, root + slack * (root - start))


def _set_value(
    link: Term, adjustable: Adjustable, frame_with: FrameWith, current: Value, slack: Value
) -> Value:
    if adjustable.place in link.args and abs(adjustable.sign) == 1:
        root = frame_with(current)(link.args[adjustable.sign < 0])
    else:
        root = _root(lambda value: _sides(link, frame_with(value)), current)
    moved = _beyond(root, current, slack)
    if adjustable.place.sort != INTEGER:
        return moved
    return np.where(moved > current, np.ceil(moved - 1e-10), np.floor(moved + 1e-10))


def _scale(link: Term, adjustable: Adjustable, frame_with: FrameWith, current: Value, slack: Value) -> Value:
    def scaled(factor: Value) -> Value:
        return current * lifted(factor, current.ndim - 1)

    one = np.ones(len(current))
    return scaled(_beyond(_root(lambda factor: _sides(link, frame_with(scaled(factor))), one), one, slack))


def _shift(link: Term, adjustable: Adjustable, frame_with: FrameWith, current: Value, slack: Value) -> Value:
    frame = frame_with(current)
    gap = np.nan_to_num(frame(link.args[1] - link.args[0]))
    if link.op == "eq":
        return current - adjustable.sign * gap
    frame.numbers.meter.charge(60 + gap.size / 2)
    eigenvalues, vectors = np.linalg.eigh(gap)
    lift = -np.minimum(eigenvalues, 0) * (1 + slack[:, None])
    return current + adjustable.sign * (vectors * lift[..., None, :]) @ vectors.mT


def directions(shape: tuple[int, ...], adjustable: Adjustable) -> Value:
    """A basis for the moves of a place, which keeps a symmetric matrix symmetric."""
    basis = np.eye(int(np.prod(shape)), dtype=int).reshape(-1, *shape)
    if rank(adjustable.place.sort) >= 2 and holds_symmetric(element_domain(adjustable.symbol.args[0]).op):
        return np.unique(np.maximum(basis, basis.mT), axis=0)
    return basis


def _solve(link: Term, adjustable: Adjustable, frame_with: FrameWith, current: Value, slack: Value) -> Value:
    if not 0 < current[0].size <= MOST_UNKNOWNS:
        return current
    basis, count = directions(current.shape[1:], adjustable), len(current)

    def residual(frame: Frame) -> Value:
        gap = frame(link.args[1] - link.args[0])
        shape = (count, *frame.shape(link.args[0].sort))
        return np.nan_to_num(np.broadcast_to(gap, shape).reshape(count, -1))

    for step in range(_NEWTON_STEPS):
        frame = frame_with(current)
        if np.mean(frame(link) > 0) > 0.9:
            break
        here, size = residual(frame), np.abs(current).reshape(count, -1).max(axis=1)
        # A long first step is exact for a linear equation. Short ones after it are Newton's.
        reach = np.where(size > 0, size, 1) * (1e-7 if step else 1)
        probes = [residual(frame_with(current + lifted(reach, current.ndim - 1) * move)) for move in basis]
        slopes = np.nan_to_num(np.stack(probes, axis=-1) - here[..., None])
        frame.numbers.meter.charge(100 + 8 * count + slopes.size)
        weights = -(np.linalg.pinv(slopes, rtol=1e-10) @ here[..., None])[..., 0] * reach[:, None]
        current = current + np.tensordot(weights, basis, 1)
    return current


_MOVES = {"value": _set_value, "scale": _scale, "shift": _shift, "linear": _solve}
