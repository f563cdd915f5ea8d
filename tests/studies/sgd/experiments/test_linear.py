import numpy as np
import pytest

from boundcheck.studies.estimates import standard_error
from boundcheck.studies.sgd.experiments import linear, tasks
from boundcheck.studies.study import Request
from tests.studies.benches import bench_in


@pytest.fixture(scope="module")
def exact():
    return linear.one_pass((100,))


def test_a_row_of_the_data_is_what_stepping_the_second_moment_gives(exact):
    i = np.arange(1.0, 11)
    squares = 1 / i**2
    for spectrum in (i**-1, i**-3, i**-2):
        for _ in range(100):
            added = 0.01**2 * spectrum * (2 * spectrum * squares + spectrum @ squares + 0.1**2)
            squares = (1 - 2 * 0.01 * spectrum) * squares + added
    wanted = {"d": 10, "N": 100, "w_star": "decaying", "eta": 0.01, "order": "312"}
    (row,) = [row for row in exact.rows(epochs=1) if wanted.items() <= row.items()]
    assert row["forgetting"] == pytest.approx((i**-1 + i**-2 + i**-3) @ squares / 6, rel=1e-9)


def test_simulating_one_epoch_agrees_with_the_exact_value_in_every_setting(exact, monkeypatch):
    monkeypatch.setattr(linear, "EPOCHS", 1)
    batches = linear.measure(linear.Training(d=10, N=100, repeats=20, seed=0))["forgetting"]
    assert (abs(batches.mean(axis=0) - exact.values[10, 100][0]) < 4.5 * standard_error(batches)).all()


def test_a_default_run_reports_both_protocols(tmp_path, monkeypatch):
    monkeypatch.setattr(linear, "SIZES", (2, 4))
    monkeypatch.setattr(linear, "BATCHES", {"default": 2})
    monkeypatch.setattr(tasks, "points", lambda sizes: [(d, N) for d in (10, 1000) for N in sizes])
    monkeypatch.setattr(
        tasks.Forgetting, "by_dimension", lambda self, ds: self.by_size(10)[..., [0, 0, 1, 1]]
    )
    result = linear.run(Request(), bench_in(tmp_path))
    assert {(row["epochs"], row["stderr"] > 0) for row in result.rows} == {(5, True), (1, False)}
    assert [picture.suffix for picture in result.pictures] == ["", "-one-pass"]
    assert len({finding.id for finding in result.findings}) == len(result.findings)
