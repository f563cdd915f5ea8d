import numpy as np
import pytest

from boundcheck.studies.sgd.scenarios.reader import load_scenario
from boundcheck.support.errors import InputError

TOP = "eta = 0.1\nN = 5\nw_star = [1, 2]\n"
TASK = "[[task]]\neigenvalues = [1, 2]\n"


@pytest.fixture
def load(tmp_path):
    def load(text, files=None, **options):
        for name, content in (files or {}).items():
            (tmp_path / name).write_text(content)
        (tmp_path / "s.toml").write_text(text)
        return load_scenario(tmp_path / "s.toml", **options)

    return load


def test_every_way_to_give_numbers(load, tmp_path):
    np.save(tmp_path / "w.npy", [[3.0], [4.0]])
    scenario = load(
        """
        eta = "1/(10*d)"
        N = 1e3
        sigma = "1/2"
        w_star = "w.npy"
        w0 = 1
        [[task]]
        eigenvalues = "d*i^-3"
        [[task]]
        covariance = [[1, "1/3"], ["1/3", 1]]
        law = "sphere"
        [[task]]
        data = "x.csv"
        """,
        {"x.csv": "1,2,0\n2,0,4\n"},
    )
    assert (scenario.eta, scenario.N, scenario.sigma) == (0.05, 1000, 0.5)
    assert scenario.initial_error.tolist() == [-2, -3]
    assert [task.law for task in scenario.tasks] == ["gaussian", "sphere", "data"]
    expected = [[[2, 0], [0, 0.25]], [[1, 1 / 3], [1 / 3, 1]], [[2, 0], [0, 8]]]
    np.testing.assert_allclose([task.covariance for task in scenario.tasks], expected, atol=1e-14)


def test_a_task_may_have_its_own_target(load):
    assert load(TOP + TASK + TASK + "w_star = [5, 6]").w_star.tolist() == [[1, 2], [5, 6]]


def test_formulas_follow_another_dimension(load):
    scenario = load('eta = 0.1\nN = 5\nd = 2\nw_star = "1/d"\n[[task]]\neigenvalues = "i"', d=4)
    assert (scenario.w_star.tolist(), scenario.tasks[0].trace) == ([0.25] * 4, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOP, "needs at least one task"),
        (TOP + "[task]\neigenvalues = [1, 2]", "double brackets"),
        ("eta = 0.1\nN = 5\n" + TASK, "w_star is missing"),
        (TOP + "Sigma = 1\n" + TASK, "did you mean 'sigma'"),
        (TOP + TASK + "sigma = 1", "task 1: sigma is for all tasks"),
        (TOP + TASK + "eta = [0.1, 0.2]", "task 1: eta lists 2 step sizes, but N = 5"),
        (TOP + TASK + 'eta = "1/(t - 2)"', "task 1: eta: .* at t = 2"),
        (TOP + TASK + 'eta = "2 - t"', "task 1: eta at t = 3 must be"),
        (TOP + TASK + 'eta = "1/t"\nN = 1e9', "task 1: eta: a schedule of .* past the limit"),
        (TOP + TASK + "replay = 0.5" + "\n" + TASK, "task 1: replay has no earlier task"),
        (TOP + "replay = 0.5\n" + TASK, "replay has no earlier task"),
        (TOP + TASK + TASK + "replay = 1.5", "task 2: replay must be .* at most 1"),
        (TOP + TASK + "average_last = 6", "task 1: average_last = 6 is more than the N = 5"),
        (TOP + "batch = 2.5\n" + TASK, "batch must be a whole number"),
        (TOP + "l2 = -1\n" + TASK, "l2 must be a finite number, zero or more"),
        (TOP + 'order = "shuffled"\n' + TASK, 'order must be "cyclic" or "random"'),
        (TOP + "visits = 0\n" + TASK, "visits must be a whole number"),
        (TOP + TASK + "visits = 2", "task 1: visits is for all tasks"),
        ("N = 5\nw_star = [1, 2]\n" + TASK + "eta = 0.1\n" + TASK, "eta is missing"),
        (TOP + TASK + "law = 3", "task 1: unknown law 3"),
        (TOP + "d = 3\n" + TASK, "w_star has dimension 2, but d is 3"),
        (TOP + "d = 1e12\n" + TASK, "d must be a whole number from 1 to 10,000,000"),
        ("eta = 0.1\nN = 5\nd = 1e7\nw_star = 1\n" + "[[task]]\neigenvalues = 1\n" * 6, "memory limit"),
        (TOP + "sigma = nan\n" + TASK, "sigma must be a finite number"),
        (TOP + "[[task]]\neigenvalues = [1, true]", "task 1: eigenvalues: True is not a number"),
        (TOP + "[[task]]\neigenvalues = [1, nan]", "nan at entry 2"),
        (TOP + "[[task]]\ncovariance = [[1, 0], [0]]", "ragged: row 2"),
        (TOP + '[[task]]\neigenvalues = "1/(i - 2)^2"', "undefined or out of range at i = 2"),
        (TOP + '[[task]]\neigenvalues = "i > 1"', "must give a number"),
        (TOP + '[[task]]\neigenvalues = "open(i)"', "open"),
        ('eta = 0.1\nN = 5\nw_star = "1/i"\n[[task]]\neigenvalues = "i"', "needs d to be set"),
        (TOP + '[[task]]\ndata = "absent.csv"', r"absent\.csv: cannot be read"),
        (TOP + '[[task]]\ndata = "x.xlsx"', "save the numbers as CSV"),
        (TOP + '[[task]]\ncovariance = "skew.csv"', r"task 1: .*skew\.csv: covariance is not symmetric"),
        (TOP + '[[task]]\ndata = "wide.csv"', r"wide\.csv has dimension 3, but w_star has dimension 2"),
        (TOP + '[[task]]\ndata = "skew.csv"\n[[task]]\ndata = "swapped.csv"', "in another order"),
    ],
)
def test_mistakes_name_the_file_and_the_cause(load, text, message):
    files = {"skew.csv": "a,b\n5,1\n2,5\n", "swapped.csv": "b,a\n5,1\n", "wide.csv": "5,5,5\n"}
    with pytest.raises(InputError, match=rf"(?s)s\.toml.*{message}"):
        load(text, files)
