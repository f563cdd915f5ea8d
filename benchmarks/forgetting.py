"""Exact forgetting against the recursions that it replaces, and against itself at other sizes."""

import io
import tempfile
from collections.abc import Iterator
from itertools import permutations, product
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_time, duration, peak_memory
from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.numerics.exact import exact_forgetting, forgetting_grid
from boundcheck.studies.sgd.numerics.repaired import repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.scenarios.reader import load_scenario

ETA, SIGMA, POWERS = 0.01, 0.1, (3, 2, 1)
ETAS, NS, ORDERS = (0.01, 0.001), range(100, 951, 50), list(permutations(range(3)))


def rows() -> Iterator[Row]:
    yield from _dense_rows()
    yield _grid_row()
    yield from _wide_rows()
    yield _table_row()


def _spectra(d: int) -> list[Array]:
    return [np.arange(1.0, d + 1) ** -power for power in POWERS]


def _scenario(tasks: list[Task], N: int) -> Scenario:
    return Scenario(tasks, eta=ETA, N=N, sigma=SIGMA, w_star=np.full(tasks[0].d, tasks[0].d ** -0.5))


def _dense_rows() -> Iterator[Row]:
    d, N, sampled_steps = 1000, 950, 5
    generator = np.random.default_rng(0)
    bases = [np.linalg.qr(generator.standard_normal((d, d))).Q for _ in POWERS]
    covariances = [basis * spectrum @ basis.T for basis, spectrum in zip(bases, _spectra(d), strict=True)]

    def recursion() -> None:
        H, S = covariances[0], np.full((d, d), 1 / d)
        for _ in range(sampled_steps):
            HS = H @ S
            S = S - ETA * (HS + HS.T) + ETA**2 * (2 * HS @ H + (np.trace(HS) + SIGMA**2) * H)

    def time_at(steps: int) -> float:
        # The tasks are built inside, so that their eigendecompositions are paid for.
        return best_time(
            lambda: exact_forgetting(_scenario([Task(covariance=H) for H in covariances], steps))
        )

    baseline, ours, huge = best_time(recursion) * 3 * N / sampled_steps, time_at(N), time_at(10**9)
    work = "exact forgetting, 3 non-commuting tasks, d = 1000, N = 950"
    note = f"{duration(ours)} against {duration(baseline)}"
    yield Row(work, "the dense recursion, extrapolated", baseline / ours, 100, note=note)
    yield Row("the same at N = 10⁹", "itself at N = 950", huge / ours, 1.5, at_most=True, note=duration(huge))


def _by_loops(d: int) -> Array:
    spectra, values = _spectra(d), np.empty((len(ETAS), len(NS), len(ORDERS)))
    for place, (eta, N, order) in zip(np.ndindex(values.shape), product(ETAS, NS, ORDERS), strict=True):
        b = np.full(d, 1 / d)
        for index in order:
            x = eta * spectra[index]
            factors = 1 - 2 * x + 2 * x * x
            for _ in range(N):
                b = factors * b + (x @ b + eta * SIGMA**2) * x
        values[place] = np.mean(spectra, axis=0) @ b / 2
    return values


def _grid(d: int) -> Array:
    scenario = _scenario([Task(eigenvalues=spectrum) for spectrum in _spectra(d)], 1)
    return forgetting_grid(scenario, etas=ETAS, Ns=NS, orders=ORDERS)


def _grid_row() -> Row:
    np.testing.assert_allclose(_grid(10), _by_loops(10), rtol=1e-9)
    baseline = best_time(lambda: [_by_loops(d) for d in (10, 1000)], repeats=2)
    ours = best_time(lambda: [_grid(d) for d in (10, 1000)])
    work = "the paper's grid: 6 orders, 18 N, 2 η, d = 10 and 1000"
    note = f"{duration(ours)} against {duration(baseline)}"
    return Row(work, "a NumPy loop, setting by setting", baseline / ours, 10, note=note)


def _with_bounds(d: int) -> None:
    scenario = _scenario([Task(eigenvalues=spectrum) for spectrum in _spectra(d)], 100)
    excess, bounds = exact_forgetting(scenario).excess, repaired_bounds(scenario)
    assert bounds.lower is not None
    assert bounds.upper is not None
    assert bounds.lower <= excess <= bounds.upper


def _wide_rows() -> Iterator[Row]:
    small, large = best_time(lambda: _with_bounds(10**5)), best_time(lambda: _with_bounds(10**6), repeats=2)
    work = "diagonal tasks at d = 10⁶, N = 100, with the repaired bounds"
    yield Row(work, "itself at d = 10⁵", large / small, 15, at_most=True, note=duration(large))
    yield Row("its peak memory", "1 GB", peak_memory(lambda: _with_bounds(10**6)) / 1e9, 1, at_most=True)


def _table_row() -> Row:
    block = io.StringIO()
    np.savetxt(block, np.random.default_rng(0).standard_normal((10_000, 12)), fmt="%.4f", delimiter=",")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rows.csv").write_text(block.getvalue() * 100)
        path = Path(folder, "rows.toml")
        path.write_text('eta = 0.001\nN = 500\nw_star = 1\n[[task]]\ndata = "rows.csv"')
        peak = peak_memory(lambda: exact_forgetting(load_scenario(path)))
    return Row("a CSV file of 10⁶ rows of 12 columns: peak memory", "600 MB", peak / 6e8, 1, at_most=True)
