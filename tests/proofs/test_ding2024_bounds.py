"""The repaired bounds and the corrected Theorem D.1, against exact and simulated forgetting."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from boundcheck import lower, sgd
from proofs.ding2024 import paper

CLAIMS = {claim.id: claim for claim in paper.claims}
model = sgd.Model()
R2, F = lower(model.R2, "exact"), lower(model.forgetting, "exact")
LOWER, UPPER = lower(model.repaired_lower, "exact"), lower(model.repaired_upper, "ball", precision=256)


@st.composite
def instances(draw):
    """Small integer rows, so singular and non-commuting covariances are common. Often ηR² = 1."""
    d, n, M = (draw(st.integers(1, 3)) for _ in range(3))
    vectors = st.lists(st.integers(-3, 3), min_size=d, max_size=d)
    point = {
        "M": M,
        "X": draw(st.lists(st.lists(vectors, min_size=n, max_size=n), min_size=M, max_size=M)),
        "law": draw(st.lists(st.integers(0, 5), min_size=M, max_size=M)),
        "N": draw(st.integers(1, 6)),
        "sigma": draw(st.sampled_from([0, Fraction(1, 3), 2])),
        "omega": draw(vectors),
    }
    assume(R2(**point) > 0)
    return {**point, "eta": draw(st.sampled_from([1, 1, Fraction(1, 2), Fraction(1, 20)])) / R2(**point)}


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(instances())
def test_exact_forgetting_lies_between_the_repaired_bounds(point):
    forgetting = F(**point)
    assert LOWER(**point) <= forgetting
    assert not UPPER(**point) * forgetting.denominator < forgetting.numerator


@pytest.mark.parametrize("law", ["gaussian", "sphere", "rademacher", "one-hot", "data"])
def test_simulated_forgetting_lies_between_them_within_its_error(law):
    rng = np.random.default_rng(len(law))
    bases = [np.linalg.qr(rng.standard_normal((3, 3)))[0] for _ in range(2)]
    rows = [np.sqrt(3 * rng.uniform(0.3, 1, (3, 1))) * basis.T for basis in bases]
    tasks = [
        sgd.Task(data=X) if law == "data" else sgd.Task(eigenvalues=(X * X).mean(axis=1), basis=V, law=law)
        for X, V in zip(rows, bases, strict=True)
    ]
    run = {"eta": 0.04, "N": 12, "sigma": 0.5}
    simulated = sgd.simulate(sgd.Scenario(tasks, w_star=[1, -1, 0.5], **run), runs=20_000)
    s = sgd.Model(laws=[law])
    point = {"M": 2, "X": rows, "H": [task.covariance for task in tasks], "omega": [-1, 1, -0.5], **run}
    low, exact, high = (lower(term)(**point) for term in (s.repaired_lower, s.forgetting, s.repaired_upper))
    assert simulated.trusted
    assert simulated.stderr < 0.01 * exact
    assert abs(simulated.mean - exact) < 4 * simulated.stderr
    assert low - 4 * simulated.stderr < simulated.mean < high + 4 * simulated.stderr


def corrected_d1(**point):
    return lower(CLAIMS["thm-D.1-repaired"].default.conclusion.args[1], "exact")(**point)


def test_the_corrected_theorem_d1_has_its_value_after_one_step():
    point = {"M": 1, "N": 1, "s": [1], "sigma": 1, "w0": [1, 0, 0, 0, 0], "w_star": [[0] * 5]}
    assert corrected_d1(**point) == Fraction(17, 15)


def test_the_corrected_theorem_d1_is_what_the_normalised_step_gives():
    d, s, rng = 8, [1, 4, 0.5], np.random.default_rng(0)
    run = {"N": 4, "sigma": 1.5, "w0": rng.integers(-2, 3, d), "w_star": rng.integers(-1, 2, (3, d))}
    scenario = sgd.Scenario([sgd.Task(eigenvalues=[scale] * d) for scale in s], eta=0.01, **run)
    distances = sgd.simulate(scenario, runs=40_000, learner="normalised").distances
    error = distances.std() / np.sqrt(len(distances))
    expected = corrected_d1(M=3, s=s, **{name: np.asarray(value).tolist() for name, value in run.items()})
    assert error < 0.005 * expected
    assert abs(distances.mean() - expected) < 4 * error
