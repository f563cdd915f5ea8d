import numpy as np
import pytest

pytest.importorskip("torch")

from boundcheck.studies.rotated.experiments import mnist
from boundcheck.studies.rotated.experiments.digits import read_digits
from boundcheck.studies.rotated.experiments.mnist import findings
from boundcheck.studies.rotated.experiments.permuted_mnist import Run, learn_next_task, train
from boundcheck.studies.study import Request
from tests.studies.benches import bench_in, interrupt_after
from tests.studies.rotated.experiments.idx_files import write_digits


def test_a_task_is_learnt_and_a_permuted_one_displaces_it(tmp_path):
    digits = read_digits(write_digits(tmp_path, count=3200))
    (result,) = train([Run("SGD", 64, 0, 0)], digits, bench_in(tmp_path), tasks=2)
    assert result["accuracy"].diagonal().tolist() == [1, 1]
    assert result["accuracy"][1, 0] < 0.6


def test_an_interrupted_run_ends_exactly_as_a_whole_one(tmp_path):
    digits, runs = read_digits(write_digits(tmp_path)), [Run("EWC", 8, 0, 0), Run("SI", 8, 0, 0)]
    whole = train(runs, digits, bench_in(tmp_path / "whole"), tasks=3)
    with pytest.raises(KeyboardInterrupt):
        train(runs, digits, bench_in(tmp_path / "cut", progress=interrupt_after(3)), tasks=3)
    reports = []
    bench = bench_in(tmp_path / "cut", progress=lambda done, total: reports.append(done))
    np.testing.assert_equal(train(runs, digits, bench, tasks=3), whole)
    assert reports == [3, 4, 5, 6]
    assert all(result["penalty"][0] == 0 < result["penalty"][2] for result in whole)


def test_a_diverged_network_has_no_accuracy(tmp_path):
    digits, run = read_digits(write_digits(tmp_path)), Run("SGD", 8, 0, 0)
    state = learn_next_task(run, digits, {})
    state["parameters"][:] = np.inf
    assert np.isnan(learn_next_task(run, digits, state)["accuracy"][1]).all()


def test_findings_follow_planted_accuracies():
    def runs(*kept):
        """Every task is learnt to 90%, and later sinks to the given level."""
        return np.array([np.where(np.eye(10), 90, level) for level in kept])

    planted = {
        ("SGD", 1): runs(49, 50, 51),
        ("SGD", 9): runs(60),
        ("EWC", 1): runs(89, 90, 88),
        ("SI", 1): runs(44, 45, 47),
    }
    found = {finding.id: finding for finding in findings(planted)}
    assert found["width-helps"].measured["w > 1"].value == pytest.approx(9)
    assert found["ewc-forgets-less"].measured["w = 1"].value == pytest.approx(39)
    assert {name for name in found if found[name].status == "not reproduced"} == {
        "si-forgets-less",
        "width-rivals-ewc",  # a quarter of EWC's gain
        "width-rivals-si",  # no gain to rival
        "two-tasks-are-kept",
    }


def test_the_full_protocol_has_the_papers_widths_and_the_figure_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(mnist, "UNITS", 2)
    monkeypatch.setattr(mnist, "TASKS", 2)
    request = Request(size="full", mnist=write_digits(tmp_path))
    result = mnist.run(request, bench_in(tmp_path / "checkpoints"))
    title = result.pictures[0].figure.get_suptitle()
    assert "IDX files (40 to train, 40 to test)" in title
    assert "SGD at w = 1, 3, 5, 7, 9; EWC at w = 1, 3, 5; SI at w = 1, 3, 5, 7, 9" in title
    assert len({(row["method"], row["w"]) for row in result.rows}) == 13
