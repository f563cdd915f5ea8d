"""Floats, fractions, balls and mpmath agree with one another and with plain Python."""

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

import boundcheck
from boundcheck.certify.examination import frame_at
from boundcheck.claims.points import as_point
from boundcheck.evaluate.multiprecision import Multiprecision
from boundcheck.support.signals import Indeterminate, Undefined
from boundcheck.terms.layout import ends_in_column
from boundcheck.terms.sorts import rank
from tests.evaluate.trees import VARIABLES, Singular, batches, expressions, plain_value, seeded


def in_mpmath(term, **point):
    numbers = Multiprecision(200)
    with numbers.active():
        return frame_at(numbers, as_point(point, VARIABLES))(term)


def expected_at(python, point):
    try:
        return np.ravel(np.array(plain_value(python, point), dtype=object))
    except (ZeroDivisionError, IndexError, ValueError) as error:
        return error


def close(values, expected):
    scale = 1 + max(abs(float(entry)) for entry in expected)
    return np.allclose(np.ravel(values).astype(float), expected.astype(float), rtol=0, atol=1e-7 * scale)


TREES = st.sampled_from("SSSVMT").flatmap(expressions)


@seeded(200)
@given(TREES, batches())
def test_pointwise_systems_match_plain_python(tree, points):
    text, python = tree
    term = boundcheck.expression(text, *VARIABLES)
    for point in points:
        expected = expected_at(python, point)
        if isinstance(expected, Exception):
            with pytest.raises(Undefined):
                boundcheck.lower(term, "exact")(**point)
            with pytest.raises(Undefined):
                in_mpmath(term, **point)
        else:
            assert list(np.ravel(boundcheck.lower(term, "exact")(**point))) == list(expected)
            assert close(in_mpmath(term, **point), expected)


@seeded(300)
@given(TREES, batches())
def test_a_batch_of_floats_matches_plain_python(tree, points):
    text, python = tree
    term = boundcheck.expression(text, *VARIABLES)
    batch = {name: np.array([point[name] for point in points], dtype=float) for name in points[0]}
    values = boundcheck.lower(term)(**batch | {"d": points[0]["d"]})
    is_shared = np.ndim(values) == rank(term.sort) - ends_in_column(term.sort)
    for position, point in enumerate(points):
        value, expected = values if is_shared else values[position], expected_at(python, point)
        if not isinstance(expected, Exception):
            assert close(value, expected)
        elif value.dtype != bool and not isinstance(expected, Singular) and "[" not in text:
            assert np.isnan(value).any()


@seeded(100)
@given(st.sampled_from("SVM").flatmap(expressions), batches())
def test_narrow_balls_contain_the_exact_value(tree, points):
    text, python = tree
    function = boundcheck.lower(boundcheck.expression(text, *VARIABLES), "ball", precision=20)
    for point in points:
        if isinstance(expected := expected_at(python, point), Exception):
            continue
        blurred = {name: np.frompyfunc(blur, 1, 1)(np.array(point[name], dtype=object)) for name in "xuA"}
        try:
            balls = np.ravel(function(**point | blurred))
        except Indeterminate:
            continue
        for ball, exact in zip(balls, expected, strict=True):
            exact = fmpq(exact.numerator, exact.denominator)
            assert not ball < exact
            assert not ball > exact


def blur(value):
    """A ball that contains the value, but not at its centre."""
    return arb(float(value) + 2**-31, 2**-30)
