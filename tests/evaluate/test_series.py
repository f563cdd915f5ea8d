"""Sums and batches of operator powers, against one step at a time."""

from fractions import Fraction

import numpy as np
import pytest

from boundcheck import lower, variables
from boundcheck.functions import Sum, operator

d, n, L, R, A = variables(d="int[1, inf)", n="int", L="matrix(d, d)", R="matrix(d, d)", A="matrix(d, d)")
step = operator(lambda X: L * X * R + X.T, d)


def point(size):
    rng = np.random.default_rng(size)
    return {name: rng.integers(-2, 3, (size, size)).astype(object) * Fraction(1, 3) for name in "LRA"}


def stepped(values, count):
    images = [values["A"]]
    for _ in range(count):
        images.append(values["L"] @ images[-1] @ values["R"] + images[-1].T)
    return images[:count]


@pytest.mark.parametrize("size", [1, 3, 7])
@pytest.mark.parametrize("count", [0, 1, 2, 5, 12])
def test_a_geometric_series_is_the_sum_of_its_steps(size, count):
    values, series = point(size), Sum(lambda t: (step**t)(A), 0, n - 1)
    expected = sum(stepped(values, count), 0 * values["A"])
    assert (lower(series, "exact")(n=count, **values) == expected).all()
    assert np.allclose(lower(series)(n=count, **values), expected.astype(float))


def test_each_point_of_a_batch_may_have_its_own_number_of_terms():
    values, counts = point(2), np.array([3, 0, 6, 1])
    found = lower(Sum(lambda t: (step**t)(A), 0, n - 1))(n=counts, **values)
    expected = [sum(stepped(values, count), 0 * values["A"]) for count in counts]
    assert np.allclose(found, np.array(expected, dtype=float))


def test_a_batch_of_powers_is_each_power():
    values = point(2)
    found = lower((step**n)(A))(n=np.arange(11), **values)
    assert np.allclose(found, np.array(stepped(values, 11), dtype=float))


def test_a_series_whose_matrix_changes_with_the_index_is_not_geometric():
    values = point(2)
    expected = sum(t * image for t, image in enumerate(stepped(values, 5)))
    assert (lower(Sum(lambda t: (step**t)(t * A), 0, n - 1), "exact")(n=5, **values) == expected).all()
