"""The second and fourth moments of a task's inputs, in floats or in balls.

They stay in the features' own coordinates, where rounding moves an entry only in proportion to the units of
its two features. Where every task is diagonal, a matrix is held as its diagonal.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray

from boundcheck.studies.sgd.numerics import precise
from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array, fourth_moment_sum, row_blocks
from boundcheck.studies.sgd.numerics.task import Task

# Floats or balls.
Numbers = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Inputs:
    """The law of x/√unit. The unit is near tr H, so that fourth powers neither overflow nor vanish."""

    task: Task
    unit: float | arb
    H: Numbers
    eigenvalues: Numbers
    basis: Numbers | None
    rows: Numbers | None

    def times(self, vector: Numbers) -> Numbers:
        product: Numbers = self.H * vector if self.H.ndim == 1 else self.H @ vector
        return product

    def inner(self, moments: Numbers) -> Numbers:
        """⟨H, S⟩ for each S in a stack."""
        products: Numbers = moments.reshape(len(moments), -1) @ self.H.ravel()
        return products

    def fourth(self, moments: Numbers) -> Numbers:
        """E[x xᵀ S x xᵀ] for each S in a stack."""
        if self.rows is not None:
            return np.array([fourth_moment_sum(self.rows, S) for S in moments]) / len(self.rows)
        cross, coupling, diagonal = self._coefficients
        result: Numbers = np.multiply.outer(self.inner(moments) * coupling, self.H)
        if self.basis is None:
            result += moments * diagonal
            return result
        result += self.H @ moments @ self.H * cross
        if self.task.depends_on_basis:
            along = (moments @ self.basis * self.basis).sum(axis=1)
            result += self.basis * (along * diagonal)[:, None] @ self.basis.T
        return result

    def reach(self, spreads: Array) -> Array:
        """For errors e with these root mean squares in each row, the size of what is summed in x xᵀe."""
        if self.H.ndim == 1:
            return np.sqrt(self.fourth(spreads**2))
        return np.outer(spreads @ self.sizes, self.sizes)

    @cached_property
    def sizes(self) -> Array:
        """Entry ij of H, and of a fourth moment, is right to a few roundings of sizesᵢ·sizesⱼ."""
        task, variances = self.task, np.abs(np.diag(self.H))
        if self.rows is not None:
            # By Hölder's inequality, with room for the rounding of a long sum.
            fourth_powers = sum((block**4).sum(axis=0) for block in row_blocks(self.rows)) / len(self.rows)
            variances = np.maximum(variances, np.sqrt(fourth_powers)) * np.sqrt(1 + len(self.rows) / 100)
        elif task.basis is not None and (task.source is None or task.depends_on_basis):
            # Eigenvectors are orthogonal only up to a rounding of the largest feature.
            variances = np.full(task.d, self.eigenvalues.max())
        sizes: Array = np.sqrt(2 * (np.sqrt(variances) if task.law == "one-hot" else variances))
        return sizes

    @cached_property
    def turning(self) -> float:
        """How far computed eigenvectors may have moved the fourth moment of an S of trace 1, in roundings."""
        if not self.task.depends_on_basis or not self.task.blur:
            return 0.0
        return 16 * self.task.blur / self.task.gap / EPSILON

    @cached_property
    def _coefficients(self) -> tuple[Any, Any, Numbers]:
        """The factors of HSH and of ⟨H, S⟩H, and of each diagonal entry in the eigenbasis beyond those."""
        moment, values = self.task.fourth_moment, self.eigenvalues
        if values.dtype == object:
            cross, square, coupling = precise.coefficients(self.task)
        else:
            cross, square, coupling = moment.cross, moment.square, moment.coupling
        linear = values.sum() if moment.linear else 0
        own = square if self.basis is None else square - cross
        return cross, coupling, values * (values * own + linear)


def in_floats(task: Task, *, is_diagonal: bool) -> Inputs:
    root = float(2.0 ** (np.frexp(task.trace)[1] // 2))  # a power of two, by which floats divide exactly
    unit, eigenvalues = root * root, task.eigenvalues / root / root
    if is_diagonal:
        return Inputs(task, unit, eigenvalues, eigenvalues, None, None)
    if task.data is not None:
        rows = task.data / root
        return Inputs(task, unit, rows.T @ rows / len(rows), eigenvalues, None, rows)
    H = task.covariance if task.source is None else task.source
    return Inputs(task, unit, H / unit, eigenvalues, task.eigenvectors, None)


def in_balls(task: Task, frame: precise.BallFrame) -> Inputs:
    """Balls have no limit on their range, so the unit is 1."""
    rows = None if frame.rows is None or frame.basis is None else precise.product(frame.rows, frame.basis.T)
    return Inputs(task, arb(1), frame.covariance, frame.eigenvalues, frame.basis, rows)
