"""What a benchmark reports, and how it measures."""

import math
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """A ratio and its target: the baseline's cost over ours or, with `at_most`, ours over the baseline's."""

    work: str
    baseline: str
    ratio: float
    target: float
    at_most: bool = False
    note: str = ""

    @property
    def holds(self) -> bool:
        return self.ratio <= self.target if self.at_most else self.ratio >= self.target


def best_time(
    action: Callable[[], object], *, repeats: int = 3, clock: Callable[[], float] = time.process_time
) -> float:
    """The least of several timings, in CPU seconds. Work in other processes needs a wall `clock`."""
    best = math.inf
    for _ in range(repeats):
        start = clock()
        action()
        best = min(best, clock() - start)
    return best


def peak_memory(action: Callable[[], object]) -> int:
    """The most bytes that the action's Python objects and NumPy arrays hold at one time."""
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.1f} µs"
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.1f} s"
