import json
import subprocess
import sys
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from flint import ctx
from scipy.stats import ortho_group

from boundcheck.studies.sgd.numerics import precise
from boundcheck.studies.sgd.numerics.exact import exact_forgetting, forgetting_grid
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.support.errors import InputError
from tests.studies.sgd.numerics import cases, rational

REFERENCE = json.loads((Path(__file__).parents[3] / "data" / "forgetting.json").read_text())["cases"]
TURN = [[0.6, -0.8], [0.8, 0.6]]
ROWS = [[1, 2, 3], [2, 4, 6], [1, 0, 1]]


@pytest.fixture
def floats_only(monkeypatch):
    monkeypatch.setattr(precise, "PATIENCE", 0)


def assert_exact(case):
    result = exact_forgetting(case.scenario)
    expected = np.array(rational.forgetting(*case.arguments)).astype(float)
    np.testing.assert_allclose([result.bias_table, result.variance_table], expected, rtol=1e-9, atol=1e-300)
    assert result.digits >= 9
    return result


@pytest.mark.parametrize("known", REFERENCE)
def test_reference_values(known):
    eta, sigma, error = Fraction(known["eta"]), Fraction(known["sigma"]), [-w for w in known["w_star"]]
    case = cases.case(
        map(cases.gaussian, known["covariances"]), eta=eta, N=known["N"], sigma=sigma, error=error
    )
    bias, variance = rational.forgetting(case.laws, eta, known["N"], sigma, error)
    assert (bias + variance)[-1].sum() / len(case.laws) == Fraction(known["excess"])
    assert exact_forgetting(case.scenario).excess == pytest.approx(Fraction(known["excess"]), rel=1e-12)


@pytest.mark.parametrize(
    "seed", [*range(20), *(pytest.param(seed, marks=pytest.mark.acceptance) for seed in range(20, 200))]
)
def test_every_law_agrees_with_fractions(seed):
    assert_exact(cases.random_case(seed, diagonal=seed % 3 == 0, reach=(1, 2.5, 6, 1)[seed % 4]))


@pytest.mark.parametrize("law", cases.LAWS[:4])
@pytest.mark.parametrize("basis", [None, TURN])
@pytest.mark.parametrize("eta", [0.1, 1e-12])
def test_floats_alone_suffice_where_nothing_cancels(law, basis, eta, floats_only):
    tasks = [cases.spectral(law, [1, 0.25], basis), cases.spectral(law, [1, 1])]
    assert_exact(cases.case(tasks, eta=eta, N=35, sigma=0.5, error=[1, -2]))


@pytest.mark.parametrize(
    ("tasks", "eta", "N", "error", "size"),
    [
        ([cases.gaussian([[1]])], 0.25, 1230, [1], 1e-200),
        ([cases.gaussian([[1, 2], [2, 4]])], 0.05, 100, [1, 0], 1e-17),
        ([cases.gaussian([[0.1, 0.3], [0.3, 0.9]])] * 2, 0.25, 200, [1, 0], 1e-65),
        ([cases.spectral("one-hot", [1, 0.25], TURN)], 0.79, 280, [0.6, 0.8], 1e-196),
        ([cases.spectral("rademacher", [1])], 0.999999999, 11, [1], 1e-198),
        ([cases.data([[1], [-1]])], 0.999999999, 11, [1], 1e-198),
        ([cases.spectral("gaussian", [1, 1e-12])], 0.25, 200, [1, 0], 1e-25),
        ([cases.data(ROWS), cases.data(ROWS[1:])], 0.02, 60, [1, 1, -1], 0),
    ],
)
def test_tiny_results_keep_their_digits(tasks, eta, N, error, size):
    assert size / 100 <= assert_exact(cases.case(tasks, eta=eta, N=N, error=error)).excess <= size * 100


def test_a_result_near_1e_200_beside_a_null_space():
    scenario = Scenario([Task(covariance=[[1, 2], [2, 4]])], eta=0.05, N=1230, w_star=[1, 0])
    assert exact_forgetting(scenario).excess == pytest.approx(Fraction(11, 16) ** 1230 / 2, rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(40))
def test_the_error_estimate_covers_the_error_at_any_N(seed, floats_only):
    generator = np.random.default_rng(seed)
    spectra = 10 ** generator.uniform(-12 if seed % 2 else -2, 0, (2, 4))
    bases = ortho_group.rvs(4, 2, random_state=seed) if seed % 3 else [np.eye(4)] * 2
    tasks = [
        Task(covariance=V * s @ V.T, law=cases.LAWS[seed % 4]) for V, s in zip(bases, spectra, strict=True)
    ]
    N = int(10 ** generator.uniform(1, 10))
    scenario = Scenario(tasks, eta=0.1, N=N, sigma=seed % 5, w_star=generator.standard_normal(4))
    result = exact_forgetting(scenario)
    with ctx.workprec(400):
        model = precise.PreciseModel(scenario)
        truth = model.risks(model.train(model.train(model.start(), 0), 1))[:2].sum(axis=0).mean()
    assert abs(result.excess - truth) <= result.error + 1e-14 * truth + 1e-100


def test_a_large_common_null_space_is_projected_out():
    basis, seen = ortho_group.rvs(120, random_state=0), np.arange(120) < 40
    task = Task(covariance=basis * seen @ basis.T)
    result = exact_forgetting(Scenario([task, task], eta=0.01, N=20_000, w_star=basis.sum(axis=1)))
    assert result.excess == pytest.approx(20 * (1 - 0.02 + 42e-4) ** 40_000, rel=1e-9, abs=0)
    assert result.digits >= 9


def test_lost_digits_are_reported_at_a_size_too_large_for_balls():
    basis = ortho_group.rvs(120, random_state=0)
    eigenvalues = np.where(np.arange(120) == 0, 1, 1e-4)
    task = Task(eigenvalues=eigenvalues, basis=basis, law="one-hot")
    scenario = Scenario([task, Task(eigenvalues=np.ones(120) / 1e4)], eta=0.5, N=60, w_star=basis[:, 0])
    assert exact_forgetting(scenario.replace(N=2)).digits >= 9
    assert exact_forgetting(scenario).digits < 3


def test_a_wide_diagonal_task_at_a_billion_steps():
    d, eta, N = 20_000, 1e-9, 10**9
    result = exact_forgetting(
        Scenario([Task(eigenvalues=np.ones(d))], eta=eta, N=N, sigma=1, w_star=np.ones(d))
    )
    rate = 2 * eta - (d + 2) * eta**2
    left = np.exp(N * np.log1p(-rate))
    assert result.bias == pytest.approx(d / 2 * left, rel=1e-11)
    assert result.variance == pytest.approx(d / 2 * eta**2 * (1 - left) / rate, rel=1e-11, abs=0)


def test_singular_tasks_that_shrink_an_error_together_keep_their_digits():
    bases = ortho_group.rvs(60, 24, random_state=1)
    tasks = [Task(eigenvalues=np.arange(60) < 45, basis=basis) for basis in bases]
    result = exact_forgetting(Scenario(tasks, eta=0.005, N=20_000, w_star=np.ones(60)))
    error = np.ones(60)
    for basis in bases:
        error = basis[:, 45:] @ (error @ basis[:, 45:])
    assert result.excess == pytest.approx(
        np.mean([error @ t.covariance @ error for t in tasks]) / 2, rel=1e-9, abs=0
    )
    assert result.digits >= 9


def test_stepping_through_data_agrees_with_the_plain_recursion():
    generator = np.random.default_rng(0)
    rows, error = generator.standard_normal((30, 50)), generator.standard_normal(50)
    S, steps = np.outer(error, error), [np.eye(50) - 0.01 * np.outer(row, row) for row in rows]
    for _ in range(4):
        S = np.mean([A @ S @ A for A in steps], axis=0) + 1e-4 * rows.T @ rows / 30
    result = exact_forgetting(Scenario([Task(data=rows)], eta=0.01, N=4, sigma=1, w_star=error))
    assert result.excess == pytest.approx(np.trace(rows @ S @ rows.T) / 60, rel=1e-11)


def test_too_many_steps_through_data_are_refused():
    task = Task(data=np.random.default_rng(0).standard_normal((200, 100)))
    with pytest.raises(InputError, match="no closed form"):
        exact_forgetting(Scenario([task], eta=1e-3, N=10**9, w_star=np.ones(100)))


@pytest.mark.parametrize("task", [Task(eigenvalues=[5, 0]), Task(covariance=[[1, 2], [2, 4]])])
def test_divergence_is_reported_even_when_it_overflows(task):
    result = exact_forgetting(Scenario([Task(eigenvalues=[0.1, 0]), task], eta=0.5, N=10**9, w_star=[1, 1]))
    assert (result.excess, result.variance, result.digits) == (np.inf, 0, 0)
    assert result.diverging == {1: pytest.approx(2 / 15)}


@pytest.mark.parametrize("diagonal", [True, False])
def test_the_grid_agrees_with_fractions(diagonal):
    basis = None if diagonal else TURN
    pairs = [cases.spectral("gaussian", spectrum, basis) for spectrum in ([1, 0], [0.5, 2], [1, 1])]
    scenario, laws = cases.case(pairs, eta=1, N=1, sigma=0.5, error=[1, 2])
    etas, Ns, orders = [0.1, 0.5], [2, 33], list(permutations(range(3)))[1:5]
    grid = forgetting_grid(scenario, etas=etas, Ns=Ns, orders=orders)
    for i, j, k in np.ndindex(grid.shape):
        tables = rational.forgetting([laws[m] for m in orders[k]], etas[i], Ns[j], 0.5, [1, 2])
        assert grid[i, j, k] == pytest.approx(float(sum(tables)[-1].mean()), rel=1e-9)
    with pytest.raises(InputError, match="not an order"):
        forgetting_grid(scenario, etas=etas, Ns=Ns, orders=[(1, 2, 3)])


def test_the_numeric_modules_do_not_load_sympy():
    program = "import sys, boundcheck.studies.sgd.scenarios.answers; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
