"""Evaluators for statements.

A pointwise system gives True, False, or None for "defined, but too close to tell". Floats give a
margin: the relative room to spare, positive where the statement holds, and ±TIE where its sides are
equal to within rounding. A tie counts as far from changing, so that a link that is an identity does
not hide the slope of the others.
"""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from boundcheck.evaluate.floats.matrices import frobenius, symmetric_eigenvalues
from boundcheck.evaluate.folds import fold_batch, indices
from boundcheck.evaluate.frame import Frame, evaluates
from boundcheck.evaluate.magnitude import scale_of
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.matrices import require_symmetric
from boundcheck.evaluate.rigorous.pointwise import Pointwise, Truth
from boundcheck.evaluate.structure import lifted
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.signals import Indeterminate, Undefined
from boundcheck.terms.sorts import Scalar, rank
from boundcheck.terms.term import Term

TIE = 2.0
TIE_WIDTH = 2e-13
_UNDEFINED = 1e-200  # stands for NaN inside a minimum, where only a false entry may beat it


@evaluates("le", "lt", "eq", "ne")
def _compare(term: Term, frame: Frame) -> Value:
    if isinstance(frame.numbers, Pointwise):
        return _decide(term, frame, frame.numbers)
    gap = relative_gap(term, frame)
    if term.op in ("eq", "ne"):
        gap = -np.abs(gap)
    margin = np.where(np.abs(gap) <= TIE_WIDTH, -TIE if term.op == "lt" else TIE, gap)
    return -margin if term.op == "ne" else margin


def relative_gap(comparison: Term, frame: Frame) -> Value:
    """In floats: right minus left over their scale. For matrices, its least eigenvalue or its norm."""
    left, right = comparison.args
    frame.numbers.meter.charge(25)
    gap, scale = frame(right) - frame(left), frame(scale_of(comparison))
    if rank(left.sort) and comparison.op in ("eq", "ne"):
        gap = frobenius(gap)
    elif rank(left.sort):
        frame.numbers.meter.charge(40 + gap.size / 6)
        sides = [frame(side) for side in comparison.args if not is_symmetric(side)]
        valid = reduce(
            np.logical_and, (frobenius(side - side.mT) <= 1e-9 * scale for side in sides), np.True_
        )
        gap = symmetric_eigenvalues(gap, valid).min(axis=-1, initial=np.inf)
    return np.where(gap == 0, 0.0, gap / scale) + 0 * scale


def _decide(comparison: Term, frame: Frame, numbers: Pointwise) -> Truth:
    left, right = comparison.args
    a, b = frame(left), frame(right)
    if comparison.op in ("eq", "ne"):
        signs = {0} if left == right else {numbers.sign(gap) for gap in np.ravel(b - a)}
        equal = False if signs & {-1, 1} else None if None in signs else True
        return equal if comparison.op == "eq" or equal is None else not equal
    if isinstance(left.sort, Scalar):
        sign = 0 if left == right else numbers.sign(b - a)
    else:
        for side in comparison.args:
            if not is_symmetric(side):
                require_symmetric(numbers, frame(side))
        if not np.size(a):
            return True  # there is no direction in which it could fail
        sign = 0 if left == right else numbers.definiteness(b - a)
    return None if sign is None else sign >= (0 if comparison.op == "le" else 1)


def _in_order(truths: Iterable[Truth], decisive: bool) -> Truth:
    """`and` or `or`: stop at the first decisive value, and evaluate nothing after it."""
    outcome: Truth = not decisive
    try:
        for truth in truths:
            if truth is decisive:
                return decisive
            outcome = None if truth is None else outcome
    except Undefined:
        if outcome is None:
            raise Indeterminate("a guard that may or may not hold") from None
        raise
    return outcome


@evaluates("and", "or")
def _connective(term: Term, frame: Frame) -> Value:
    if not frame.numbers.batched:
        return _in_order(map(frame, term.args), term.op == "or")
    sign = 1 if term.op == "and" else -1
    total = sign * frame(term.args[0])
    for part in term.args[1:]:
        margin = sign * frame(part)
        total = np.where(total < 0, np.fmin(total, margin), np.minimum(total, margin))
    return sign * total


@evaluates("not")
def _negation(term: Term, frame: Frame) -> Value:
    truth = frame(term.args[0])
    return -truth if frame.numbers.batched else None if truth is None else not truth


def instances(quantifier: Term, frame: Frame) -> Iterator[Frame]:
    """A frame for each value of a binder's index."""
    return (frame.bind({quantifier.args[1]: frame.numbers.number(at)}) for at in indices(quantifier, frame))


@evaluates("all", "any")
def _quantifier(term: Term, frame: Frame) -> Value:
    if not frame.numbers.batched:
        return _in_order((inner(term.args[0]) for inner in instances(term, frame)), term.op == "any")
    sign = 1 if term.op == "all" else -1
    total = fold_batch(
        term, frame, np.minimum, TIE, lambda margin: np.nan_to_num(sign * margin, nan=_UNDEFINED)
    )
    return sign * np.where(total == _UNDEFINED, np.nan, total)


@evaluates("if")
def _conditional(term: Term, frame: Frame) -> Value:
    condition, then, otherwise = term.args
    truth = frame(condition)
    if truth is None:
        raise Indeterminate("a condition that may or may not hold")
    if np.all(truth > 0):
        return frame(then)
    if not frame.numbers.batched or np.all(truth < 0):
        return frame(otherwise)
    truth = lifted(truth, rank(term.sort))
    return np.where(truth > 0, frame(then), np.where(truth < 0, frame(otherwise), np.nan))
