from itertools import permutations, product

import numpy as np
import pytest

from boundcheck.studies.sgd.numerics.exact import exact_forgetting
from boundcheck.studies.sgd.numerics.repaired import repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.simulation import simulate
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.support.errors import InputError
from tests.studies.sgd.numerics import cases

SCALAR = Scenario([Task(eigenvalues=[1])], eta=0.25, N=5, w_star=[1])


def assert_mean(samples, expected):
    stderr = samples.std() / np.sqrt(len(samples))
    assert stderr < 0.03 * expected
    assert abs(samples.mean() - expected) < 4 * stderr


@pytest.mark.parametrize("law", cases.LAWS)
def test_simulation_meets_exact_forgetting_and_its_bounds(law):
    first = Task(data=[[1, 2], [-1, 0], [0.5, 1]])
    if law != "data":
        first = Task(eigenvalues=[2, 0.5], basis=[[0.6, -0.8], [0.8, 0.6]], law=law)
    scenario = Scenario(
        [first, Task(covariance=[[1, 0.5], [0.5, 1]])], eta=0.07, N=8, sigma=0.5, w_star=[1, 2]
    )
    result, bounds = simulate(scenario, runs=40_000), repaired_bounds(scenario)
    assert result.trusted
    assert result.stderr == pytest.approx(result.samples.std() / 200, rel=1e-3)
    assert_mean(result.samples, exact_forgetting(scenario).excess)
    assert bounds.lower - 4 * result.stderr < result.mean < bounds.upper + 4 * result.stderr


def test_epochs_revisit_the_same_samples_and_noise():
    rows, eta, risks = np.array([[1.0, 2], [1, -1]]), 0.15, []
    for drawn, first, second in product(product(rows, repeat=2), permutations((0, 1)), permutations((0, 1))):
        # The error is linear in w₀ − w* and in the two samples' noise.
        parts = np.array([[-1.0, -1], [0, 0], [0, 0]])
        for sample in first + second:
            parts -= eta * np.outer(parts @ drawn[sample] - np.eye(3)[sample + 1], drawn[sample])
        risks.append(((parts @ rows.T) ** 2).sum() / 4)
    scenario = Scenario([Task(data=rows)], eta=eta, N=2, sigma=1, w_star=[1, 1])
    assert_mean(simulate(scenario, runs=40_000, epochs=2).samples, np.mean(risks))


def test_the_normalised_step_with_a_target_for_each_task():
    d, N, scales, targets = 8, 3, (1, 4), np.eye(8)[:2] * [[1], [2]]
    scenario = Scenario([Task(eigenvalues=[s] * d) for s in scales], eta=1, N=N, sigma=1, w_star=targets)
    r = (1 - 1 / d) ** N
    expected = np.mean(
        [
            r**2 * own @ own
            + sum(
                (1 - r) * r ** (1 - m) * (((targets[m] - own) ** 2).sum() + d / (scales[m] * (d - 2)))
                for m in (0, 1)
            )
            for own in targets
        ]
    )
    assert_mean(simulate(scenario, runs=20_000, learner="normalised").distances, expected)


@pytest.mark.parametrize(("N", "expected"), [(4, 1 - 4 / 12 + 4 / 7), (24, 12 / 11)])
def test_the_minimum_norm_fit_has_its_known_risk(N, expected):
    scenario = Scenario([Task(eigenvalues=np.ones(12))], eta=1, N=N, sigma=1, w_star=np.eye(12)[0])
    assert_mean(simulate(scenario, runs=3000, learner="min-norm").distances, expected)


@pytest.mark.parametrize(
    ("changes", "options", "warning"),
    [
        ({"N": 200}, {}, "a few runs"),
        ({}, {"runs": 10}, "fewer than 30"),
        ({"eta": 0.7}, {}, "diverges"),
        ({"sigma": 1}, {"learner": "normalised"}, "infinite variance"),
    ],
)
def test_a_standard_error_that_cannot_be_trusted_says_so(changes, options, warning):
    assert warning in simulate(SCALAR.replace(**changes), **{"runs": 10_000} | options).warning


def test_the_order_in_which_batches_run_does_not_matter():
    def backwards(function, batches):
        assert len(batches) > 1
        return [function(batch) for batch in batches[::-1]][::-1]

    samples = simulate(SCALAR, runs=12_000, seed=3).samples
    assert np.array_equal(samples, simulate(SCALAR, runs=12_000, seed=3, mapper=backwards).samples)
    assert len(np.union1d(samples, simulate(SCALAR, runs=12_000, seed=4).samples)) == 24_000


@pytest.mark.parametrize(
    ("N", "options", "message"),
    [
        (5, {"runs": 1}, "number of runs"),
        (5, {"learner": "minnorm"}, "did you mean 'min-norm'"),
        (5, {"learner": "min-norm", "epochs": 2}, "no epochs"),
        (10**9, {}, "limit on work"),
        (10**9, {"epochs": 2}, "memory limit"),
    ],
)
def test_bad_requests(N, options, message):
    with pytest.raises(InputError, match=message):
        simulate(SCALAR.replace(N=N), **{"runs": 100} | options)


def test_a_mean_that_rare_runs_carry_is_not_trusted_even_when_the_sample_looks_tame():
    scenario = Scenario([Task(eigenvalues=[1, 0.005])], eta=0.25, N=30, w_star=[1, 0.1])
    assert not simulate(scenario, runs=300).trusted
