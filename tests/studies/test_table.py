import subprocess
import sys

import numpy as np

from boundcheck import Paper, audit, claim, rotated, variables
from boundcheck.functions import P
from boundcheck.studies.table import FIGURES
from tests.commands import run


def by_label(chart):
    return {series.label: series for series in chart.series}


def test_forgetting_lies_between_the_repaired_bounds_and_agrees_with_simulation():
    for chart in FIGURES["forgetting-against-N"](0):
        series = by_label(chart)
        exact, band = np.array(series["exact"].y), series["repaired bounds"]
        assert np.all(band.y <= exact * (1 + 1e-9))
        assert np.all(exact <= np.array(band.upper) * (1 + 1e-9))
        low, high = np.array(series["simulated"].y), np.array(series["simulated"].upper)
        assert np.isfinite(low).any()
        assert not np.any(np.abs((low + high) / 2 - exact) > high - low)


def test_the_drop_reaches_a_billion_features_below_its_bound():
    [chart] = FIGURES["drop-against-p"](0)
    series = by_label(chart)
    bound = series["bound of Theorem 2.3"]
    assert chart.x[-1] == 10**9
    assert series["mean drop"].y[-1] < bound.y[-1] < series["null risk"].y[-1]
    assert np.isnan(bound.y[0])


AUDIT_ANOTHER = """
import boundcheck
paper = boundcheck.Paper("other", [boundcheck.claim("square", "x^2 <= x", vars={"x": "real"})])
boundcheck.audit(paper, out=".", jobs=1, timeout=600)
"""


def test_a_new_process_and_its_workers_read_results_that_use_a_studys_law(tmp_path):
    (theta,) = variables(theta="unit(2)")
    drop = rotated.two_tasks(theta, n=3, p=60, gamma=1).drop
    paper = Paper("drop", [claim("never-rises", P(drop <= 0) >= 0.9)])
    (result,) = audit(paper, out=tmp_path, jobs=1, effort=0.05, timeout=600).results
    assert result.verdict == "refuted"
    stored = (tmp_path / "drop.json").read_text()

    assert "1 replayed" in run("verify", "drop.json", "--jobs", "1", cwd=tmp_path).stdout
    for program in ("import boundcheck; assert boundcheck.verify('drop.json')", AUDIT_ANOTHER):
        subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", program], cwd=tmp_path, check=True)
    assert (tmp_path / "drop.json").read_text() == stored
    assert 'id="drop:never-rises" data-verdict="refuted"' in (tmp_path / "index.html").read_text()
