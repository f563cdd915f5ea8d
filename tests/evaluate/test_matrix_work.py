"""A call of FLINT cannot be interrupted, so one that would take long is never made."""

import numpy as np
import pytest
from flint import arb, fmpq

from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.support.signals import TooLarge

SIDE = 30


def nearly_identity():
    """Its entries have long and unrelated denominators."""
    i, j = np.indices((SIDE, SIDE)).astype(object)
    return np.frompyfunc(lambda k: fmpq(1, 2**200 + k), 1, 1)(i * j + i + j) + np.eye(SIDE, dtype=object)


def test_a_costly_characteristic_polynomial_is_refused():
    with pytest.raises(TooLarge):
        Balls().definiteness(nearly_identity())


def test_a_costly_inverse_is_enclosed_instead():
    numbers = Balls(512)
    with numbers.active():
        entry = numbers.matrix_functions["inv"](nearly_identity(), True)[0, 1]
        assert isinstance(entry, arb)
        assert abs(entry + fmpq(1, 2**200 + 1)) < fmpq(2 * SIDE, 2**400)  # by the Neumann series
