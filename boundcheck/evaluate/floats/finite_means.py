"""Whether a sample's mean estimates anything. A sample of a value whose mean is infinite still has one.

The form of the body is asked first. Only for the parts that it does not cover is a sample asked whether
their tails are clearly light. That decides what counts as tested, and never what is refuted.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np

from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.arrays import with_axes
from boundcheck.evaluate.floats.outcomes import sample_frames
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.moments import are_independent, log_moments
from boundcheck.evaluate.probability.ranges import RandomRanges
from boundcheck.operations.functions import is_bounded
from boundcheck.operations.laws import record_of
from boundcheck.terms.guards import literal
from boundcheck.terms.sorts import Scalar, rank
from boundcheck.terms.term import Term, is_random, randoms

_FAST_GROWING = ("exp", "log", "inv", "pinv", "logm", "expm", "factorial", "binomial")
# (draws, how many of the largest are looked at, the most that their mean excess on a log scale may be).
# That excess is about 1/a for a tail like t^-a, so a mean that diverges passes about once in 10,000 tries.
_TAIL_TESTS = ((500, 50, 0.4), (4000, 100, 0.65))
_CLEARLY_HEAVY = 0.85
_CONTINUOUS = ("add", "sub", "mul", "neg", "abs", "sqrt", "exp", "norm", "opnorm")


def has_finite_mean(mean: Term, frame: Frame, draws: Draws) -> Value:
    """For an E in a frame of floats: the points at which it is finite, by its form or by all appearances."""
    ranges, finite = RandomRanges(frame, mean.free), True
    for part, order in _needed_moments(mean.args[0], 1.0):
        is_finite = _has_every_moment(part, ranges)
        if not np.all(is_finite):
            is_finite = is_finite | (log_moments(part, ranges, np.float64(order)) < np.inf)
        if not np.all(is_finite):
            is_finite = is_finite | _looks_light(part, order, mean, ranges, draws)
        finite = finite & is_finite
    return finite


def _needed_moments(term: Term, order: float) -> Iterator[tuple[Term, float]]:
    """Parts with the moment that each needs. A small heavy part would not show in a sample of the whole."""
    if not _may_be_heavy(term):
        return
    is_product = term.op in ("mul", "inner", "div") and are_independent(*term.args)
    match term:
        case Term("div", (top, bottom)) if is_product:
            yield from _needed_moments(top, order)
            yield 1 / bottom, order
        case Term(op, parts) if is_product or op in ("add", "sub", "neg", "abs", "norm", "tr", "transpose"):
            for part in parts:
                yield from _needed_moments(part, order)
        case Term("pow", (base, exponent)) if (power := literal(exponent) or 0) > 0:
            yield from _needed_moments(base, order * float(power))
        case _:
            yield term, order


@lru_cache(maxsize=10_000)
def _may_be_heavy(term: Term) -> bool:
    """False for what grows like a polynomial in laws with light tails, at any point."""
    laws = [record_of(symbol.args[0]) for symbol in randoms(term)]
    if not _varies(term) or (all(law.is_finite for law in laws) and all(s.op != "family" for s in term.free)):
        return False
    if term.op in ("random", "family"):
        return any(law.degree is None for law in laws)
    return _is_risky(term) or any(map(_may_be_heavy, term.args))


def _varies(term: Term) -> bool:
    return any(symbol.op in ("random", "family") for symbol in term.free)


def _is_risky(term: Term) -> bool:
    """Whether the term's own operation can turn light tails into heavy ones."""
    match term:
        case Term("div", (_, bottom)):
            return _varies(bottom)
        case Term("pow", (_, exponent)):
            return (literal(exponent) or 0) <= 0
        case Term("prod", (_, _, start, stop)):
            return _varies(stop - start)
    return term.op in _FAST_GROWING


def _has_every_moment(term: Term, ranges: RandomRanges) -> Value:
    """By induction this holds for a recurrence too, if it holds for each step."""
    if not _may_be_heavy(term):
        return True
    if np.all(is_bounded := ranges(term).is_bounded):
        return True
    parts = [(ranges.inside(term) if term.bound else ranges, part) for part in term.args]
    match term:
        case Term("if"):
            parts, is_safe = ranges.branches(term), True
        case Term("div", (top, bottom)):
            parts, is_safe = [(ranges, top)], abs(ranges(bottom)).low > 0
        case Term("pow", (base, exponent)) if not _varies(exponent):
            is_away = isinstance(base.sort, Scalar) and abs(ranges(base)).low > 0
            is_safe = (ranges(exponent).low >= 0) | is_away
        case Term("log", (operand,)):
            is_safe = ranges(operand).low > 0
        case _:
            is_safe = term.op != "random" and not _is_risky(term)
    if not np.any(is_safe):
        return is_bounded
    return is_bounded | reduce(np.logical_and, (_has_every_moment(part, at) for at, part in parts), is_safe)


def _looks_light(part: Term, order: float, mean: Term, ranges: RandomRanges, draws: Draws) -> Value:
    """Hill's estimate of the tail, unless the form shows trouble further out than a sample reaches."""
    frame, is_light, in_reach = ranges.frame, False, np.logical_not(_outgrows_gaussians(part, ranges))
    excess = np.nan
    poles = [each for each in _plain_divisors(part) if each.free <= mean.args[0].free]
    for count, top, most in _TAIL_TESTS:
        if np.all(is_light | ~in_reach):
            break
        samples = sample_frames(mean, frame, replace(draws, count=count))
        runs = [[_sizes(each, sample) for each in (part, *poles)] for sample in samples]
        values, *divisors = map(np.concatenate, zip(*runs, strict=True))
        for pole, seen in zip(poles, divisors, strict=True):
            may_vanish = (ranges(pole).low < 0) & (ranges(pole).high > 0)
            in_reach = in_reach & ~(may_vanish & (seen.min(axis=0) * seen.max(axis=0) > 0))
        excess = order * _log_excess(values, top)
        is_light = is_light | (excess < most)
    draws.looks_infinite |= bool(np.any(~is_light & (excess > _CLEARLY_HEAVY)))
    return is_light & in_reach


def _sizes(term: Term, sample: Frame) -> Value:
    """A number for each draw and each point."""
    value = with_axes(sample(term), len(sample.batch) + rank(term.sort))
    if rank(term.sort):
        value = abs(value).max(axis=tuple(range(-rank(term.sort), 0)), initial=0)
    sample.numbers.meter.charge(value.size / 30)
    return np.broadcast_to(value, (sample.batch[0], *value.shape[1:]))


def _log_excess(values: Value, top: int) -> Value:
    centre = np.median(values, axis=0)
    largest = np.sort(abs(values - centre) + 1e-9 * abs(centre), axis=0)[-top - 1 :]
    return np.log(largest[1:] / largest[0]).mean(axis=0)


def _plain_divisors(term: Term, is_divisor: bool = False) -> Iterator[Term]:
    """Factors of denominators that take every value in their range, as in 1/(x + 10), which has no mean."""
    match term:
        case _ if not is_random(term) or is_bounded(term.op) or term.op in ("if", "log", "min", "max"):
            return
        case _ if is_divisor and _fills_its_range(term):
            yield term
        case Term("div", (top, bottom)):
            yield from _plain_divisors(top, is_divisor)
            yield from _plain_divisors(bottom, not is_divisor)
        case Term("pow", (base, exponent)) if (power := literal(exponent)) and abs(power) >= 1:
            yield from _plain_divisors(base, is_divisor != (power < 0))
        case Term("mul" | "abs" | "neg", parts):
            for part in parts:
                yield from _plain_divisors(part, is_divisor)
        case Term("add" | "sub", parts) if not is_divisor:
            for part in parts:
                yield from _plain_divisors(part)


def _fills_its_range(term: Term) -> bool:
    """Intervals are too wide where a draw occurs twice, as in x² - x + 1, and hide a discrete law's gaps."""
    if not is_random(term) or _is_linear(term):
        return True
    match term:
        case Term("add" | "sub" | "mul", (left, right)) if not are_independent(left, right):
            return False
        case Term("pow", (base, exponent)):
            return (literal(exponent) or 0) > 0 and isinstance(base.sort, Scalar) and _fills_its_range(base)
        case Term("sum" | "minimum" | "maximum", (body, *_)):
            return _fills_its_range(body)
    return term.op in _CONTINUOUS and all(map(_fills_its_range, term.args))


def _is_linear(term: Term) -> bool:
    varying = [part for part in term.args if is_random(part)]
    if term.op == "random":
        return not record_of(term.args[0]).is_finite
    if term.op in ("mul", "inner", "div", "item", "entry"):
        is_divided_by = term.op == "div" and is_random(term.args[1])
        return len(varying) == 1 and not is_divided_by and _is_linear(varying[0])
    return term.op in ("add", "sub", "neg", "sum", "transpose") and all(map(_is_linear, varying))


def _outgrows_gaussians(term: Term, ranges: RandomRanges) -> Value:
    """Whether it has a part such as exp(x³/100), which has no mean though every sample of it looks light."""
    if not _may_be_heavy(term) or term.op in ("random", "log"):
        return False
    inside = ranges.inside(term) if term.bound else ranges
    parts = term.args[:1] if term.op == "div" else term.args
    outgrows: Value = reduce(np.logical_or, (_outgrows_gaussians(part, inside) for part in parts), np.False_)
    if term.op in ("exp", "pow") and _degree(term.args[-1]) > 2:
        outgrows = np.True_
    return outgrows & ~ranges(term).is_bounded


@lru_cache(maxsize=10_000)
def _degree(term: Term) -> float:
    """It grows like this power of a Gaussian at most."""
    if not is_random(term) or is_bounded(term.op) or term.op in ("log", "P"):
        return 0
    if term.op == "random":
        return record_of(term.args[0]).degree or 0  # a law of no known degree is left to the tests of tails
    first, *others = degrees = [_degree(part) for part in (term.args[1:] if term.op == "if" else term.args)]
    match term.op:
        case "mul" | "inner":
            return sum(degrees)
        case "div":
            return max(first - others[0], 0)
        case "sqrt":
            return first / 2
        case "pow" if (power := literal(term.args[1])) is not None:
            return first * float(power) if power > 0 else 0
        case "exp":
            return math.inf if first else 0
    return max(degrees)
