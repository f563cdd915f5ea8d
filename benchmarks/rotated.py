"""The rotated-task sampler against the fastest simulation that forms the data."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Row, best_time, duration
from boundcheck.studies.rotated.literal import simulate
from boundcheck.studies.rotated.sampler import draw

D, N, P = 20, 100, 2000
DRAWS, SIMULATIONS = 100_000, 10


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    thin = (
        best_time(lambda: simulate(rng, D, N, P, 1, SIMULATIONS, transform="thin"), repeats=5) / SIMULATIONS
    )
    small = best_time(lambda: draw(rng, D, N, P, 1, DRAWS), repeats=5) / DRAWS
    huge = best_time(lambda: draw(rng, D, N, 10**12, 1, DRAWS), repeats=5) / DRAWS
    work = f"a rotated-task draw, d = {D}, n = {N}, p = {P}"
    yield Row(work, "thin QR", thin / small, 2000, note=f"{duration(small)} against {duration(thin)}")
    yield Row(
        "the same at p = 10¹²", f"itself at p = {P}", huge / small, 1.5, at_most=True, note=duration(huge)
    )
