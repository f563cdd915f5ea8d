"""Sums, products and extremes in floats, which take a whole range at once."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from boundcheck.evaluate.floats.arrays import along_index, gather, lifted
from boundcheck.evaluate.frame import Evaluators, Frame, limited_range
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.operators import geometric_series
from boundcheck.support.signals import Ragged
from boundcheck.terms.sorts import Scalar, rank
from boundcheck.terms.term import Term

FOLDS = Evaluators()
_CHUNK = 1_000_000  # entries computed at once
_UFUNCS = {
    "sum": (np.add, 0.0),
    "prod": (np.multiply, 1.0),
    "minimum": (np.minimum, np.inf),
    "maximum": (np.maximum, -np.inf),
}


@FOLDS.of("sum", "prod", "minimum", "maximum")
def _fold(term: Term, frame: Frame) -> Value:
    if (series := geometric_series(term, frame)) is not None:
        return series
    if term.op == "prod" and not isinstance(term.sort, Scalar):
        return _matrix_product(term, frame)
    ufunc, neutral = _UFUNCS[term.op]
    total = fold_batch(term, frame, ufunc, neutral)
    return total + 0 * total  # an empty minimum is infinite, and so undefined


def _covering_range(start: Value, stop: Value) -> tuple[range, Value]:
    """One range that covers a batch of ranges, and where those are valid."""
    valid = (start == np.floor(start)) & (stop == np.floor(stop))
    starts, stops = (np.broadcast_to(end, np.shape(valid))[valid] for end in (start, stop))
    if not starts.size or not np.isfinite(stops - starts).all():
        return range(0), np.zeros_like(valid)
    return limited_range(int(starts.min()), int(stops.max())), valid


def fold_batch(
    term: Term, frame: Frame, ufunc: np.ufunc, neutral: float, prepare: Callable[[Value], Value] = np.asarray
) -> Value:
    """Fold a body with a commutative ufunc, where each point of the batch may have its own range."""
    body, index, *ends = term.args
    start, stop = map(frame, ends)
    span, valid = _covering_range(start, stop)
    shape = frame.shape(body.sort)
    total = np.full(shape, neutral)
    # A body that is the same for the whole batch takes no room for it, if the ranges share their start.
    is_shared = body.free <= {index} and np.ndim(start) == 0
    step = max(1, _CHUNK // max(1, (1 if is_shared else math.prod(frame.batch)) * math.prod(shape)))
    try:
        if _guards_a_recurrence(body):
            raise Ragged("a guard that must be decided for each index")
        for first in span[::step]:
            frame.numbers.meter.charge(60 + math.prod(frame.batch) * min(step, len(span)) / 400)
            values = prepare(along_index(frame, body, index, first, min(step, span.stop - first)))
            total = ufunc(total, _reduce(values, start - first, stop - first, ufunc, neutral, len(shape)))
    except Ragged:
        total = np.full(shape, neutral)
        for at in span:
            value = prepare(frame.bind({index: np.float64(at)})(body))
            total = ufunc(total, np.where(lifted((start <= at) & (at < stop), len(shape)), value, neutral))
    return total if np.all(valid) else np.where(lifted(valid, len(shape)), total, np.nan)


@lru_cache(maxsize=10_000)
def _guards_a_recurrence(body: Term) -> bool:
    """Whether taking both sides of an `if` might ask for a member that is still being computed."""
    return any(part.op == "if" and any(s.op == "family" for s in part.free) for part in body.walk())


def _reduce(values: Value, start: Value, stop: Value, ufunc: np.ufunc, neutral: float, depth: int) -> Value:
    """Fold values[start:stop] along the first axis, for batches of starts and stops."""
    count = len(values)
    if np.all(start <= 0):
        if np.all(stop >= count):
            return ufunc.reduce(values, axis=0)
        # Running totals serve every stop at once, which keeps nested prefix sums linear.
        running = np.concatenate([np.full_like(values[:1], neutral), ufunc.accumulate(values, axis=0)])
        return gather(np.moveaxis(running, 0, -1 - depth), np.clip(stop, 0, count), depth)
    positions = lifted(np.arange(count), values.ndim - 1 - depth)
    inside = (start <= positions) & (positions < stop)
    return ufunc.reduce(np.where(lifted(inside, depth), values, neutral), axis=0)


def _matrix_product(term: Term, frame: Frame) -> Value:
    body, index, *ends = term.args
    start, stop = map(frame, ends)
    span, valid = _covering_range(start, stop)
    total = frame.numbers.identity(frame.shape(term.sort)[0])
    for at in span:
        product = frame.numbers.matmul(total, frame.bind({index: np.float64(at)})(body))
        total = np.where(lifted((start <= at) & (at < stop), rank(term.sort)), product, total)
        frame.numbers.meter.charge(15 + np.size(total) / 50)
    return np.where(lifted(valid, 2), total, np.nan)
