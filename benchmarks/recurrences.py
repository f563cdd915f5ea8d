"""The cost of a recurrence in floating point grows in step with its length."""

from collections.abc import Iterator

import numpy as np

import boundcheck
from benchmarks.harness import Row, best_time, duration

MOMENTUM = boundcheck.claim(
    "momentum",
    "all(norm(x[t]) <= 10 for t in range(T + 1))",
    vars={"T": "int[1, inf)", "H": "psd(3)", "start": "vector(3)"},
    let={
        "x[0]": "start",
        "v[0]": "zeros(3)",
        "v[t + 1] for t in range(T)": "v[t]/2 + H*x[t]",
        "x[t + 1] for t in range(T)": "x[t] - v[t + 1]/10",
    },
)


def rows() -> Iterator[Row]:
    holds = boundcheck.lower(MOMENTUM.default.conclusion)
    starts = np.random.default_rng(0).standard_normal((100, 3))
    short, long = (best_time(lambda T=T: holds(T=T, H=np.eye(3), start=starts)) for T in (1000, 10_000))
    note = f"{duration(long)} against {duration(short)}"
    yield Row("momentum, 10,000 steps", "itself at 1,000", long / short, 13, at_most=True, note=note)
