"""Admissible points a second on a 4 × 4 Loewner claim: our search against plain Hypothesis."""

import tempfile
import time
from collections.abc import Iterator

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.extra.numpy import arrays

import boundcheck
from benchmarks.harness import Row

FACTORS = arrays(float, (4, 4), elements=st.floats(-3, 3), fill=st.nothing())


def _plain_rate() -> float:
    seen = []

    @settings(max_examples=1500, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(FACTORS, FACTORS)
    def holds(first: np.ndarray, second: np.ndarray) -> None:
        A, B = first @ first.T, second @ second.T
        seen.append(np.linalg.eigvalsh(A @ A + B @ B - A @ B - B @ A)[0] >= -1e-9)

    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        start = time.process_time()
        holds()
        return len(seen) / (time.process_time() - start)


def _our_rate() -> float:
    """A whole check, with its descents and its exact probes."""
    claim = boundcheck.claim("loewner", "A*B + B*A <= A^2 + B^2", vars={"A": "psd(4)", "B": "psd(4)"})
    boundcheck.check(claim, prove=False, effort=0.01)
    start = time.process_time()
    coverage = boundcheck.check(claim, prove=False, timeout=600).finding.coverage
    return coverage.points / (time.process_time() - start)


def rows() -> Iterator[Row]:
    ours, plain = _our_rate(), _plain_rate()
    note = f"{ours:,.0f} against {plain:,.0f} a second"
    yield Row("admissible points on a 4 × 4 Loewner claim", "plain Hypothesis", ours / plain, 200, note=note)
