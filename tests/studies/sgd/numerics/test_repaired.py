import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ortho_group

from boundcheck.studies.sgd.numerics.exact import exact_forgetting
from boundcheck.studies.sgd.numerics.repaired import repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from tests.studies.sgd.numerics import cases, rational


def assert_exact(case):
    bounds = repaired_bounds(case.scenario)
    expected = [float(side) for side in rational.sandwich(*case.arguments)]
    np.testing.assert_allclose([bounds.lower, bounds.upper], expected, rtol=1e-9, atol=1e-300)


@pytest.mark.parametrize(
    "seed", [*range(20), *(pytest.param(seed, marks=pytest.mark.acceptance) for seed in range(20, 200))]
)
def test_the_bounds_agree_with_their_definition(seed):
    assert_exact(cases.random_case(seed, diagonal=seed % 3 == 0))


@pytest.mark.parametrize(
    ("tasks", "eta", "N", "error"),
    [
        ([cases.gaussian([[1, 2], [2, 4]])], 0.05, 250, [1, 0]),
        ([cases.gaussian([[2, 1], [1, 2]])], 0.08, 300, [1, 1]),
        ([cases.spectral("sphere", [1]), cases.spectral("one-hot", [1])], 1, 40, [1]),
        ([cases.spectral("sphere", [1])], 0.999999999, 11, [1]),
    ],
)
def test_tiny_bounds_keep_their_digits(tasks, eta, N, error):
    assert_exact(cases.case(tasks, eta=eta, N=N, error=error))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), N=st.integers(1, 10**9), share=st.sampled_from([1, 1, 0.5, 1e-3, 1e-9]))
def test_exact_forgetting_lies_between_the_bounds(seed, N, share):
    scenario = cases.random_case(seed).scenario
    scenario = scenario.replace(N=N if seed % 2 else N % 100 + 1, eta=share / scenario.R2)
    excess, bounds = exact_forgetting(scenario).excess, repaired_bounds(scenario)
    assert bounds.lower * (1 - 1e-9) - 1e-300 <= excess <= bounds.upper * (1 + 1e-9) + 1e-300


@pytest.mark.parametrize("N", [5, 40, 700])
def test_wide_diagonal_tasks_agree_with_the_sums_over_steps(N):
    i, eta = np.arange(1.0, 3001), 0.1
    bounds = repaired_bounds(Scenario([Task(eigenvalues=i**-2)], eta=eta, N=N, w_star=1 / i))
    powers = (1 - eta * i**-2) ** (2 * np.arange(N + 1)[:, None])
    c = eta**2 * (powers[:N] @ i**-4)[::-1] @ (powers[:N] @ i**-4)
    assert bounds.lower == pytest.approx((powers[N] @ i**-4 + c) / 2, rel=1e-11, abs=0)


def test_rotating_every_task_changes_nothing():
    i, basis = np.arange(1.0, 81), ortho_group.rvs(80, random_state=0)
    plain = Scenario([Task(eigenvalues=i**-p) for p in (2, 1)], eta=0.01, N=950, sigma=0.1, w_star=1 / i)
    tasks = [Task(covariance=basis * task.eigenvalues @ basis.T) for task in plain.tasks]
    expected, bounds = (
        repaired_bounds(plain),
        repaired_bounds(plain.replace(tasks=tasks, w_star=basis @ (1 / i))),
    )
    assert (bounds.lower, bounds.upper) == pytest.approx((expected.lower, expected.upper), rel=1e-9)


def test_the_bounds_are_withheld_where_a_hypothesis_fails():
    scenario = Scenario([Task(eigenvalues=[1, 1])] * 2, eta=0.17, N=5, w_star=[1, 1])
    assert repaired_bounds(scenario).upper is None
    assert "1/R² = 0.166666" in repaired_bounds(scenario).reason  # rounded down, so that it can be used
    assert "w_star" in repaired_bounds(scenario.replace(eta=0.1, w_star=np.eye(2))).reason
