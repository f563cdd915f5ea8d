"""The bound on the risk's root mean square, against its exact value by quadrature over every path."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from boundcheck.sgd import Scenario, Task
from boundcheck.strategies import scenarios
from boundcheck.studies.sgd.probes.fourth_moment import risk_root_mean_square

# Five nodes are exact up to degree 9, and a squared risk has degree 8 in each input.
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
NORMAL = list(zip(NODES, WEIGHTS / WEIGHTS.sum(), strict=True))


def inputs(task):
    """Points and weights with the moments of a task's law, for d ≤ 2."""
    if task.law == "data":
        return [(row, 1 / len(task.data)) for row in task.data]
    root = (np.eye(task.d) if task.basis is None else task.basis) * np.sqrt(task.eigenvalues)
    if task.law == "one-hot":
        pairs = zip(root.T, task.eigenvalues / task.trace, strict=True)
        return [(column / np.sqrt(share), share) for column, share in pairs if share]
    if task.law == "sphere" and task.d == 2:
        angles = np.arange(9) * 2 * np.pi / 9
        return [(root @ [np.cos(angle), np.sin(angle)] * np.sqrt(2), 1 / 9) for angle in angles]
    axis = NORMAL if task.law == "gaussian" else [(-1, 0.5), (1, 0.5)]
    grid = np.array(list(product(axis, repeat=task.d)))
    return [(root @ point[:, 0], point[:, 1].prod()) for point in grid]


def exact_root_mean_square(scenario):
    """By the fourth tensor power of (w − w*, 1), on which a step is linear."""
    d, eta = scenario.d, scenario.eta
    start = np.append(scenario.w0 - scenario.w_star, 1)
    moment = np.outer(np.kron(start, start), np.kron(start, start))
    for task in scenario.tasks:
        squares, weights = [], []
        for (x, weight), (noise, chance) in product(inputs(task), NORMAL):
            step = np.eye(d + 1) - eta * np.outer(np.append(x, 0), np.append(x, -scenario.sigma * noise))
            squares.append(np.kron(step, step))
            weights.append(weight * chance)
        squares = np.array(squares)
        for _ in range(scenario.N):
            moment = np.tensordot(weights, squares @ moment @ squares.mT, 1)
    risk = np.pad(np.mean([task.covariance for task in scenario.tasks], axis=0) / 2, (0, 1)).ravel()
    return np.sqrt(abs(risk @ moment @ risk))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(scenarios(max_d=2, max_N=20))
def test_it_is_a_bound(scenario):
    assert exact_root_mean_square(scenario) <= risk_root_mean_square(scenario) * (1 + 1e-9) + 1e-6


@pytest.mark.parametrize("law", ["gaussian", "sphere", "rademacher", "one-hot"])
@pytest.mark.parametrize(("sigma", "w_star", "slack"), [(0, [1, 2], 1.01), (1, [0, 0], 4)])
def test_it_is_close_at_a_small_step(law, sigma, w_star, slack):
    task = Task(eigenvalues=[1, 0.5], basis=[[0.6, -0.8], [0.8, 0.6]], law=law)
    scenario = Scenario([task], eta=0.005, N=10, sigma=sigma, w_star=w_star)
    assert 1 <= risk_root_mean_square(scenario) / exact_root_mean_square(scenario) < slack
