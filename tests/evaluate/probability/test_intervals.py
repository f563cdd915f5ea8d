"""Batches of float intervals against mpmath, with values that underflow and overflow."""

import operator
from itertools import combinations_with_replacement

import numpy as np
import pytest
from mpmath import mp

from boundcheck.evaluate.probability.intervals import FloatInterval
from boundcheck.operations.functions import SMOOTH_FUNCTIONS

POINTS = [-1e200, -800, -730, -3, -0.1, -1e-200, 0, 1e-310, 1e-200, 0.1, 1, 2.5, 800, 1e200]
LOWS, HIGHS = np.array(list(combinations_with_replacement(POINTS, 2))).T
BATCH = FloatInterval(LOWS, HIGHS)


def assert_holds(result, x, value):
    has_x = (LOWS <= x) & (x <= HIGHS)
    low, high = (np.broadcast_to(end, LOWS.shape)[has_x] for end in (result.low, result.high))
    assert mp.mpf(low.max()) <= value <= mp.mpf(high.min()), x


@pytest.mark.parametrize("name", SMOOTH_FUNCTIONS)
def test_a_function_holds_every_value(name):
    function = SMOOTH_FUNCTIONS[name]
    with np.errstate(all="ignore"), mp.workprec(200):
        result = BATCH.under(function)
        for x in POINTS:
            if all(end.condition(x) for end in function.defined_on.ends):
                assert_holds(result, x, function.mpmath(mp.mpf(x)))


@pytest.mark.parametrize(
    ("on_intervals", "on_points"),
    [(operator.add, operator.add), (operator.mul, operator.mul), (FloatInterval.minimum, min)],
)
def test_an_operation_on_two_holds_every_value(on_intervals, on_points):
    with np.errstate(all="ignore"), mp.workprec(200):
        for y in POINTS:
            result = on_intervals(BATCH, FloatInterval(np.float64(y), np.float64(y)))
            for x in POINTS:
                assert_holds(result, x, on_points(mp.mpf(x), mp.mpf(y)))


def test_powers_and_floors_hold_every_value():
    with np.errstate(all="ignore"), mp.workprec(200):
        for x in map(mp.mpf, POINTS):
            assert_holds(BATCH.floor(), float(x), mp.floor(x))
            assert_holds(BATCH**2, float(x), x**2)
            assert_holds(BATCH**3, float(x), x**3)
            if x:
                assert_holds(BATCH.reciprocal(), float(x), 1 / x)
