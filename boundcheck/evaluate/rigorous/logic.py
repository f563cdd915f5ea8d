"""Statements at one point: True, False, or None for "defined, but too close to tell"."""

from collections.abc import Iterable

import numpy as np

from boundcheck.evaluate.frame import Evaluators, Frame, instances
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.matrices import require_symmetric
from boundcheck.evaluate.rigorous.pointwise import Pointwise, Truth
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.signals import Indeterminate, Undefined
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

LOGIC = Evaluators()


@LOGIC.of("le", "lt", "eq", "ne")
def _compare(comparison: Term, frame: Frame[Pointwise]) -> Truth:
    (left, right), numbers = comparison.args, frame.numbers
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


@LOGIC.of("and", "or")
def _connective(term: Term, frame: Frame) -> Truth:
    return _in_order(map(frame, term.args), term.op == "or")


@LOGIC.of("all", "any")
def _quantifier(term: Term, frame: Frame) -> Truth:
    return _in_order((inner(term.args[0]) for inner in instances(term, frame)), term.op == "any")


@LOGIC.of("not")
def _negation(term: Term, frame: Frame) -> Truth:
    truth = frame(term.args[0])
    return None if truth is None else not truth


@LOGIC.of("if")
def _conditional(term: Term, frame: Frame) -> Value:
    condition, then, otherwise = term.args
    truth = frame(condition)
    if truth is None:
        raise Indeterminate("a condition that may or may not hold")
    return frame(then if truth else otherwise)
