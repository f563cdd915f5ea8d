"""Limits that a random value certainly keeps to, as tail bounds for its mean need."""

import math
from functools import reduce

import numpy as np
from flint import arb

from boundcheck.lowering.frame import Frame
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.probability.samplers import element_shape
from boundcheck.lowering.signals import Indeterminate, Undefined, Unsupported
from boundcheck.symbolic.domains import element_domain
from boundcheck.symbolic.laws.randomness import is_random, randoms
from boundcheck.symbolic.sorts import Scalar
from boundcheck.symbolic.term import Term

Limits = tuple[float, float]
_EVERYTHING = (-math.inf, math.inf)
_TINY = 1e-300
_NEVER_NEGATIVE = ("abs", "sqrt", "exp", "norm", "opnorm")


def limits(term: Term, frame: Frame) -> Limits:
    """For a number, or for all entries of a matrix, wherever it is defined. The frame is of balls."""
    low, high = _by_balls(term, frame)
    if is_random(term) and isinstance(term.sort, Scalar):
        least, most = _by_form(term, frame)
        low, high = max(low, least), min(high, most)
    return max(low, 0) if term.op in _NEVER_NEGATIVE else low, high


def _by_form(term: Term, frame: Frame) -> Limits:
    """Balls have no half lines, so bounded functions of unbounded laws are followed by hand."""
    if term.op in ("sin", "cos", "tanh"):
        return -1, 1
    operands = term.args[1:] if term.op == "if" else term.args
    if term.bound or term.size > 300 or not all(isinstance(arg.sort, Scalar) for arg in operands):
        return _EVERYTHING
    parts = [limits(arg, frame) for arg in operands]
    lows, highs = [low for low, _ in parts], [high for _, high in parts]
    match term.op, parts:
        case "if", _:
            return min(lows), max(highs)
        case "min" | "max", _:
            return (min(lows), min(highs)) if term.op == "min" else (max(lows), max(highs))
        case "neg", [(a, b)]:
            return -b, -a
        case "abs", [(a, b)]:
            return 0, max(-a, b)
        case "exp", [(_, b)] if b < 700:
            return _outwards(0, math.exp(b))
        case "add" | "sub", [(a, b), (c, d)]:
            return _outwards(a + c, b + d) if term.op == "add" else _outwards(a - d, b - c)
        case "mul", [(a, b), (c, d)]:
            return _outwards(*(x * y if x and y else 0 for x in (a, b) for y in (c, d)))
        case "div", [(a, b), (c, d)] if c > 0:
            return _outwards(*(x / y if math.isfinite(x) else x for x in (a, b) for y in (c, d)))
        case "pow", [(a, b), _] if term.args[1].value == 2:
            return _outwards(0, a * a, b * b)
    return _EVERYTHING


def _outwards(*values: float) -> Limits:
    low, high = min(values), max(values)
    # A value that has underflowed keeps nothing but its sign.
    if abs(low) < _TINY:
        low = -_TINY if any(math.copysign(1, value) < 0 for value in values) else 0
    if abs(high) < _TINY:
        high = _TINY
    return low - 1e-15 * abs(low), high + 1e-15 * abs(high)


def _by_balls(term: Term, frame: Frame) -> Limits:
    boxes = {symbol: _box(symbol.args[0], frame) for symbol in randoms(term)}
    if any(box is None for box in boxes.values()):
        return _EVERYTHING
    try:
        ball = reduce(arb.union, map(arb, np.ravel(frame.bind(boxes)(term))))
    except (Indeterminate, Undefined, Unsupported):
        return _EVERYTHING
    ends = float(ball.lower()), float(ball.upper())
    return _outwards(*ends) if all(map(math.isfinite, ends)) else _EVERYTHING


def _box(law: Term, frame: Frame) -> Value | None:
    """Balls that hold every value of a bounded law."""
    match element_domain(law):
        case Term("rademacher" | "sphere" | "haar" | "beta_law"):
            ball = arb(0, 1)
        case Term("uniform" | "randint", (low, high)):
            ball = arb(frame(low)).union(arb(frame(high)))
        case Term("binomial_law", (count, _)):
            ball = arb(frame(count)).union(0)
        case _:
            return None
    return np.full(element_shape(law, frame), ball, dtype=object)[()]
