"""The full audit of both papers, with two workers against one."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import psutil

from benchmarks.harness import Row, duration


def _resident(process: psutil.Process) -> int:
    try:
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    except psutil.Error:  # one of them has just ended
        return 0


def _audit(jobs: int) -> tuple[float, int]:
    """Wall time, and the most memory that all of its processes held at once."""
    with tempfile.TemporaryDirectory() as out:
        words = [sys.executable, "-m", "boundcheck", "audit", "--fresh", "--out", out, "--jobs", str(jobs)]
        start, peak = time.perf_counter(), 0
        with psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, _resident(process))
                time.sleep(0.5)
        if process.returncode:
            raise RuntimeError(f"the audit ended with status {process.returncode}")
        return time.perf_counter() - start, peak


def rows() -> Iterator[Row]:
    (two, memory), (one, _) = _audit(2), _audit(1)
    yield Row(
        "the full audit with --jobs 2",
        "--jobs 1",
        one / two,
        1.6,
        note=f"{duration(two)} against {duration(one)}",
    )
    yield Row(
        "its memory, over all processes", "2 GB", memory / 2e9, 1, at_most=True, note=f"{memory / 1e9:.2f} GB"
    )
