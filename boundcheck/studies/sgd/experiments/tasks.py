"""The tasks and the grid of settings that the linear model and the network share."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from boundcheck.studies.estimates import Array, standard_error

DECAYS = (3, 2, 1)  # task m has eigenvalues i^−DECAYS[m]
ORDERS = ((0, 1, 2), (1, 0, 2), (0, 2, 1), (2, 0, 1), (1, 2, 0), (2, 1, 0))
STEP_SIZES = (0.01, 0.001)
NOISE = 0.1
EPOCHS = 5
LOW, HIGH = 10, 1000
SIZES = tuple(range(100, 951, 50))

# The paper varies d on both sides of N, and gives neither that N nor those d.
FIXED_SIZE = 200
UNDER, OVER = (10, 25, 50, 100), (250, 500, 750, 1000)

# Nor does it give w*. For one pass, ones have the same expected forgetting as a draw from N(0, I).
TARGETS: dict[str, Callable[[Array], Array]] = {
    "w* = 0": np.zeros_like,
    "w*ᵢ = 1/√d": lambda i: np.full_like(i, len(i) ** -0.5),
    "w*ᵢ = 1": np.ones_like,
    "w*ᵢ = 1/i": np.reciprocal,
}
TARGET_NAMES = ("zero", "flat", "ones", "decaying")  # for files


def spectra(d: int) -> Array:
    return np.array([np.arange(1.0, d + 1) ** -decay for decay in DECAYS])


def targets(d: int) -> Array:
    return np.array([target(np.arange(1.0, d + 1)) for target in TARGETS.values()])


def points(sizes: tuple[int, ...]) -> list[tuple[int, int]]:
    """Every (d, N) that a panel shows, the costliest first."""
    return sorted({*product((LOW, HIGH), sizes), *product(UNDER + OVER, [FIXED_SIZE])}, reverse=True)


@dataclass(frozen=True)
class Forgetting:
    """The mean excess risk over the tasks. An exact value is held as a single run."""

    sizes: tuple[int, ...]
    values: dict[tuple[int, int], Array]  # for each (d, N): by run, target, step size and order

    def by_size(self, d: int) -> Array:
        """By run, target, step size, order and N."""
        return np.stack([self.values[d, N] for N in self.sizes], axis=-1)

    def by_dimension(self, dimensions: tuple[int, ...]) -> Array:
        """By run, target, step size, order and d."""
        return np.stack([self.values[d, FIXED_SIZE] for d in dimensions], axis=-1)

    def rows(self, *, epochs: int) -> list[dict[str, object]]:
        rows: list[dict[str, object]] = []
        for (d, N), runs in sorted(self.values.items()):
            settings = product(TARGET_NAMES, STEP_SIZES, ORDERS)
            measured = zip(settings, runs.mean(axis=0).flat, standard_error(runs).flat, strict=True)
            rows += (
                {"epochs": epochs, "d": d, "N": N, "w_star": target, "eta": eta, "order": spelled(order)}
                | {"forgetting": float(mean), "stderr": float(stderr)}
                for (target, eta, order), mean, stderr in measured
            )
        return rows


def spelled(order: tuple[int, ...]) -> str:
    return "".join(str(task + 1) for task in order)


@dataclass(frozen=True)
class Training:
    """The work at one point. It gives `repeats` independent values for each target, step size and order."""

    d: int
    N: int
    repeats: int
    seed: int

    @property
    def own_seed(self) -> int:
        return int(np.random.default_rng([self.seed, self.d, self.N]).integers(2**63))
