from fractions import Fraction

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from boundcheck import InputError, claim
from boundcheck.strategies import admissible, from_domain

QUICK = settings(max_examples=25, derandomize=True, deadline=None, database=None)
IDENTITY = np.eye(3, dtype=int)
MEMBERSHIP = {
    "real(0, 1]": lambda x: 0 < x <= 1,
    "int[3, 9)": lambda n: isinstance(n, int) and 3 <= n < 9,
    "unit(3)": lambda x: x @ x == 1,
    "simplex(4)": lambda x: x.sum() == 1 and min(x) >= 0,
    "sym(3)": lambda A: (A == A.T).all(),
    "psd(2)": lambda A: (A == A.T).all() and min(A[0, 0], A[1, 1], A[0, 0] * A[1, 1] - A[0, 1] ** 2) >= 0,
    "pd(2)": lambda A: (A == A.T).all() and min(A[0, 0], A[0, 0] * A[1, 1] - A[0, 1] ** 2) > 0,
    "orthogonal(3)": lambda Q: (Q.T @ Q == IDENTITY).all(),
    "projection(3, 2)": lambda P: (P @ P == P).all() and (P == P.T).all() and np.trace(P) == 2,
    "list(real(0, inf), 5)": lambda a: a.shape == (5,) and min(a) > 0,
}


@pytest.mark.parametrize("domain", MEMBERSHIP)
@QUICK
@given(data=st.data())
def test_exact_values_lie_in_their_domain(domain, data):
    value = data.draw(from_domain(domain, exact=True))
    assert all(isinstance(entry, int | Fraction) for entry in np.ravel(np.array(value, dtype=object)))
    assert MEMBERSHIP[domain](value)


ORDERED = claim(
    "ordered", "A^2 <= B^2", vars={"d": "int[1, inf)", "A": "psd(d)", "B": "psd(d)"}, assume=["A <= B"]
)


@QUICK
@given(admissible(ORDERED, steer=True))
def test_points_meet_the_assumptions(point):
    assert point["A"].shape == (point["d"], point["d"])
    assert np.linalg.eigvalsh(point["B"] - point["A"])[0] >= -1e-9 * np.abs(point["B"]).max()


STEERED = admissible(ORDERED, largest=1, steer=True)


@settings(QUICK, max_examples=10)
@given(STEERED.filter(lambda point: point["d"] == 2), STEERED)
def test_steered_points_can_be_filtered_and_drawn_twice(first, second):
    assert first["A"].shape == (2, 2)
    assert second["d"] <= 2


def test_hypothesis_finds_and_shrinks_a_counterexample_with_them():
    def fails(point):
        return np.linalg.eigvalsh(point["B"] @ point["B"] - point["A"] @ point["A"])[0] < -1e-3

    assert find(admissible(ORDERED, largest=2), fails, settings=settings(QUICK, max_examples=500))["d"] == 2


def test_one_count_is_often_thousands_of_times_another():
    wide = claim("wide", "66*sqrt(n/p) >= 0", vars={"n": "int[1, inf)", "p": "int[17*n, inf)"})
    ratios = []

    @settings(QUICK, max_examples=100)
    @given(admissible(wide))
    def collect(point):
        ratios.append(point["p"] / point["n"])

    collect()
    assert sum(ratio > 4356 for ratio in ratios) >= 8
    assert max(ratios) < 200_000


def test_a_bad_domain_is_named():
    with pytest.raises(InputError, match="empty"):
        from_domain("real[1, 0]")
