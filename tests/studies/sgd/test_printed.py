"""The printed bounds at a scenario, and the fast kernels against the trees that the audit checks."""

import numpy as np
import pytest

from boundcheck import lower, sgd
from boundcheck.studies.sgd import printed
from boundcheck.studies.sgd.numerics.exact import exact_forgetting
from boundcheck.studies.sgd.numerics.repaired import repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.printed import printed_bounds

TURN = np.array([[0.6, -0.8], [0.8, 0.6]])


def scenario_of(spectra, N, *, basis=None, law="gaussian"):
    tasks = [Task(eigenvalues=spectrum, basis=basis, law=law) for spectrum in spectra]
    return Scenario(tasks, eta=0.25, N=N, w_star=[1, 0] if basis is None else basis[:, 0])


@pytest.mark.parametrize("basis", [None, TURN])
def test_known_counterexamples(basis):
    assert printed_bounds(scenario_of([[1, 1 / 200]], 80, basis=basis)).upper == pytest.approx(
        1.558e-8, rel=1e-3, abs=0
    )
    second = scenario_of([[1, 1e-8], [1 / 16, 1 / 32]], 64, basis=basis)
    assert printed_bounds(second).lower == pytest.approx(9.513e-8, rel=1e-3, abs=0)
    assert exact_forgetting(second).excess == pytest.approx(8.17594e-12, rel=1e-5, abs=0)


def test_coordinates_may_come_in_any_order():
    expected = printed_bounds(scenario_of([[0.5, 0.5], [1, 0.1]], 9))
    assert printed_bounds(scenario_of([[0.5, 0.5], [0.1, 1]], 9).replace(w_star=[0, 1])) == expected


@pytest.mark.parametrize(("eta", "N"), [(0.1, 30), (1e-9, 10**9), (1e-12, 5)])
def test_floats_keep_the_digits_that_they_report(monkeypatch, eta, N):
    scenario = scenario_of([[1, 0.1], [0.5, 0.2]], N).replace(eta=eta, sigma=1)
    expected = printed_bounds(scenario)
    monkeypatch.setattr(printed, "_MAX_SIZE_IN_BALLS", 0)
    bounds = printed_bounds(scenario)
    assert (bounds.lower, bounds.upper) == pytest.approx(
        (expected.lower, expected.upper), rel=10.0**-bounds.digits, abs=0
    )


def test_an_eigenvalue_exactly_at_the_cut_off():
    at, beside = (scenario_of([[1, small]], 10**9).replace(eta=1e-8, sigma=1) for small in (0.1, 0.1 + 1e-12))
    assert printed_bounds(at).upper == pytest.approx(printed_bounds(beside).upper, rel=1e-5, abs=0)
    scaled = scenario_of([[1e-83, 1e-84]], 10**9).replace(eta=1e75, sigma=1)
    assert printed_bounds(at).digits == printed_bounds(scaled).digits == 12


@pytest.mark.parametrize(
    ("scenario", "reason"),
    [
        (scenario_of([[1, 0.1], [0.1, 1]], 5), "eigenbasis"),
        (scenario_of([[1, 0.1], [0.1, 1]], 5, basis=TURN), "eigenbasis"),
        (scenario_of([[1, 1]], 5), "eta ≤ 1/R²"),
        (scenario_of([[1, 1 / 3]], 5), "eta < 1/R²"),
        (scenario_of([[1, 0.1]] * 21, 5), "up to 20 tasks"),
    ],
)
def test_they_are_withheld_with_the_reason(scenario, reason):
    bounds = printed_bounds(scenario)
    assert (bounds.lower, bounds.upper) == (None, None)
    assert reason in bounds.reason


def test_the_lower_bound_needs_a_positive_beta():
    bounds = printed_bounds(scenario_of([[1, 0.1]], 5, law="rademacher"))
    assert (bounds.lower, bounds.upper) == (None, printed_bounds(scenario_of([[1, 0.1]], 5)).upper)
    assert "β > 0" in bounds.reason


@pytest.mark.parametrize("law", ["gaussian", "sphere"])
@pytest.mark.parametrize("seed", range(6))
def test_the_fast_kernels_are_the_lowered_trees(law, seed):
    generator = np.random.default_rng(seed)
    count, d, rank = generator.integers(1, 4, 3)
    roots = generator.integers(1, 4, (count, d, rank)) * generator.choice([-1, 1], (count, d, rank))
    H, omega = roots @ roots.transpose(0, 2, 1), generator.integers(-2, 3, d)
    eta, N = 0.3 / np.trace(H, axis1=1, axis2=2).max(), int(generator.choice([1, 4, 35]))
    scenario = Scenario(
        [Task(covariance=matrix, law=law) for matrix in H], eta=eta, N=N, sigma=0.5, w_star=-omega
    )
    result, bounds, model = exact_forgetting(scenario), repaired_bounds(scenario), sgd.Model(laws=[law])
    trees = model.bias, model.variance, model.repaired_lower, model.repaired_upper
    expected = [lower(tree)(H=H, N=N, eta=eta, sigma=0.5, omega=omega) for tree in trees]
    np.testing.assert_allclose(
        [result.bias, result.variance, bounds.lower, bounds.upper], expected, rtol=1e-9, atol=1e-14
    )
