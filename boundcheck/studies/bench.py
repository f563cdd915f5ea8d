"""Where an experiment runs: its workers, its checkpoints and its progress."""

import contextlib
import hashlib
import io
import os
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from boundcheck.support.authorship import head
from boundcheck.support.parallel import Lost, Workers, WorkLost, spread
from boundcheck.support.writing import replace_together

Arrays = dict[str, NDArray[Any]]
Item = TypeVar("Item")

# Raise this whenever the same settings would give different numbers, to retire old checkpoints.
_REVISION = 1


@dataclass(frozen=True)
class Checkpoints:
    """Arrays stored under a hash of the `repr` of the settings that produced them."""

    folder: Path
    fresh: bool = False

    def load(self, settings: object) -> Arrays:
        """What was stored. It is empty if the file is missing or damaged, and the work is done again."""
        if self.fresh:
            return {}
        try:
            with zipfile.ZipFile(self._path(settings)) as archive:
                files = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
            return {name: np.load(io.BytesIO(content)) for name, content in files.items()}
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):
            return {}

    def store(self, settings: object, arrays: Arrays) -> None:
        """A file of another kind that has the checkpoint's name is left alone."""
        path, buffer = self._path(settings), io.BytesIO()
        if not os.path.lexists(path) or head(path).startswith(b"PK"):
            np.savez(buffer, allow_pickle=False, **arrays)
            replace_together({path: buffer.getvalue()})

    def _path(self, settings: object) -> Path:
        key = hashlib.sha256(repr((_REVISION, settings)).encode()).hexdigest()
        return self.folder / f"{key[:24]}.npz"


@dataclass(frozen=True)
class Bench:
    workers: Workers
    checkpoints: Checkpoints
    progress: Callable[[int, int], None]  # parts done, and parts in all

    def compute(self, function: Callable[[Item], Arrays], items: Sequence[Item]) -> list[Arrays]:
        """The function's result for each item, from its checkpoint where there is one."""
        results = [self.checkpoints.load(item) for item in items]
        missing = [position for position, result in enumerate(results) if not result]
        self.progress(len(items) - len(missing), len(items))
        for index, result in self.as_finished(function, [items[position] for position in missing]):
            results[missing[index]] = result
            self.checkpoints.store(items[missing[index]], result)
            self.progress(sum(map(bool, results)), len(items))
        return results

    def as_finished(
        self, function: Callable[[Item], Arrays], items: Sequence[Item]
    ) -> Iterator[tuple[int, Arrays]]:
        if not items:
            return
        with contextlib.closing(spread(function, items, self.workers)) as outcomes:
            for position, outcome in outcomes:
                if isinstance(outcome, Lost):
                    raise WorkLost(f"part of the work was lost: {outcome.reason}; run again to resume")
                yield position, outcome
