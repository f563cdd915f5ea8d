import sys

import numpy as np
import pytest

import benchmarks
from benchmarks.__main__ import main
from benchmarks.harness import best_time, peak_memory


def test_the_best_timing_is_the_least():
    assert best_time(list, repeats=3, clock=iter([0, 5, 10, 12, 20, 29]).__next__) == 2


def test_peak_memory_sees_an_array_that_is_gone():
    assert peak_memory(lambda: np.ones(10**6).sum()) == pytest.approx(8e6, rel=0.05)


@pytest.mark.parametrize(
    ("row", "status"),
    [("3, 2", 0), ("1, 2", 1), ("1, 2, True", 0), ("3, 2, True", 1), ("float('nan'), 2", 1)],
)
def test_a_missed_target_fails_the_run(tmp_path, monkeypatch, capsys, row, status):
    (tmp_path / "toy.py").write_text(f"from .harness import Row\ndef rows(): yield Row('x[i]', 'y', {row})")
    monkeypatch.setattr(benchmarks, "__path__", [*benchmarks.__path__, str(tmp_path)])
    monkeypatch.delitem(sys.modules, "benchmarks.toy", raising=False)
    assert main(["toy"]) == status
    table = capsys.readouterr().out
    assert "x[i]" in table
    assert ("MISSED" in table) == bool(status)
