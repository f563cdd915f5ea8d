import numpy as np
import pytest

from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.support.errors import InputError
from tests.studies.sgd.numerics import cases, rational


@pytest.mark.parametrize("seed", range(25))
def test_alpha_and_beta_meet_the_fourth_moment_assumption(seed):
    scenario, laws = cases.random_case(seed)
    generator = np.random.default_rng(seed)
    for task, law in zip(scenario.tasks, laws, strict=True):
        H = law.H.astype(float)
        np.testing.assert_allclose(task.covariance, H, atol=1e-13)
        assert task.alpha == pytest.approx(float(law.alpha))
        for vector in generator.integers(-3, 4, (4, task.d)):
            A = np.outer(vector, vector)
            fourth, scale = law.fourth(rational.exact(A)).astype(float), (H * A).sum() * H
            assert np.linalg.eigvalsh(task.alpha * scale - fourth).min() > -1e-12 * task.alpha * 1e3
            assert np.linalg.eigvalsh(fourth - H @ A @ H - task.beta * scale).min() > -1e-9


@pytest.mark.parametrize("save", [np.float32, lambda matrix: matrix.round(7), np.float64])
def test_a_singular_covariance_survives_being_saved(save):
    rows = np.random.default_rng(0).standard_normal((3, 8))
    task = Task(covariance=save(rows.T @ rows))
    assert task.eigenvalues.min() == 0
    np.testing.assert_allclose(task.covariance, rows.T @ rows, atol=1e-5)


def test_a_diagonal_covariance_keeps_its_tiny_eigenvalues():
    assert Task(covariance=[[1e-30, 0], [0, 1]]).eigenvalues.tolist() == [1e-30, 1]


def test_a_basis_chooses_among_repeated_eigenvectors():
    task = Task(covariance=np.eye(2), basis=[[0.707107, -0.707107], [0.707107, 0.707107]], law="one-hot")
    np.testing.assert_allclose(np.abs(task.basis), 0.5**0.5, rtol=1e-14)
    np.testing.assert_allclose(task.eigenvalues, 1, rtol=1e-14)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "exactly one of"),
        ({"eigenvalues": [1], "data": [[1]]}, "exactly one of"),
        ({"eigenvalues": [1, -1e-9]}, "eigenvalue 2 is negative"),
        ({"eigenvalues": [1, np.nan]}, "nan at entry 2"),
        ({"eigenvalues": []}, "list of numbers"),
        ({"eigenvalues": [1j]}, "not complex"),
        ({"eigenvalues": [1], "law": "Gausian"}, "did you mean 'gaussian'"),
        ({"eigenvalues": [1], "basis": np.eye(2)}, "basis has dimension 2"),
        ({"eigenvalues": [1, 2], "basis": [[1, 1], [0, 1]]}, "not orthonormal"),
        ({"covariance": [[1, 2], [3, 9]]}, "not symmetric: row 1, column 2 has 2"),
        ({"covariance": [[1, 2], [2, 1]]}, "eigenvalue -1"),
        ({"covariance": [[1, 1], [1, 0.9999]]}, "not positive semidefinite"),
        ({"covariance": [[1, 0], [0, -1e-9]]}, "not positive semidefinite"),
        ({"covariance": [[1, 0, 0], [0, 1, 0]]}, "must be square"),
        ({"covariance": [[1, 0], [0]]}, "rows of equal length"),
        ({"covariance": [[2, 1], [1, 1]], "basis": np.eye(2)}, "not eigenvectors"),
        ({"covariance": np.eye(3) + 1, "law": "rademacher"}, "repeated eigenvalue"),
        ({"data": [[1]], "law": "sphere"}, "takes no law"),
        ({"data": np.ones((1, 5000))}, "memory limit"),
    ],
)
def test_bad_tasks(arguments, message):
    with pytest.raises(InputError, match=message):
        Task(**arguments)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"eta": 0}, "eta must be a finite positive number"),
        ({"eta": np.nan}, "eta must be"),
        ({"sigma": -1}, "sigma must be"),
        ({"N": 2.5}, "N must be a whole number"),
        ({"N": True}, "N must be a whole number"),
        ({"N": 10**400}, "N must be a whole number"),
        ({"w0": [1]}, "w0 has dimension 1, but task 1 has dimension 2"),
        ({"w_star": np.ones((3, 2))}, "3 rows"),
        ({"tasks": [np.eye(2)]}, "Task objects"),
        ({"tasks": [Task(eigenvalues=[1, 1])] * 201}, "past the limit"),
    ],
)
def test_bad_scenarios(changes, message):
    with pytest.raises(InputError, match=message):
        Scenario([Task(eigenvalues=[1, 1])], eta=0.1, N=1e3, w_star=[1, 1]).replace(**changes)
