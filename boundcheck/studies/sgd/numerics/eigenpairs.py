"""Eigenvalues and eigenvectors of a covariance whose features may be in very different units.

The rank is decided with every feature scaled to unit variance, so that no choice of units changes it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

EPSILON = float(np.finfo(np.float64).eps)
# Floats lose digits not far below this, so smaller results and variances count as zero.
SMALLEST = 1e-300
# Standard deviations within this ratio are in like units.
_LIKE_UNITS = 100
# The usual methods leave six digits of an eigenvalue that is this share of the largest.
_RESOLVED = 1e-10
# Up to here Jacobi's method takes no time worth saving.
_QUICK_DIMENSION = 100
_BLOCK_NUMBERS = 1_000_000


class Factor(NamedTuple):
    """H ≈ GGᵀ, where G is `columns` with each feature's row multiplied by its `scale`.

    The features in `pivots` determine the others, and their rows of `columns` form a lower triangle.
    """

    scales: Array
    columns: Array
    pivots: Indices


class Eigenpairs(NamedTuple):
    """Largest first, with an estimate of each value's error."""

    values: Array
    vectors: Array
    errors: Array


def rounding_level(size: int) -> float:
    return 4 * EPSILON * float(np.sqrt(size))


def in_like_units(scales: Array) -> bool:
    return bool(scales.max() <= _LIKE_UNITS * scales[scales > 0].min(initial=np.inf))


def row_blocks(rows: Array) -> list[Array]:
    """Views of a data set, for work that would otherwise copy the whole of it."""
    count, d = rows.shape
    size = max(_BLOCK_NUMBERS // d, 8 * d)
    return [rows[start : start + size] for start in range(0, count, size)]


def fourth_moment_sum(rows: Array, S: Array) -> Array:
    """Σ x xᵀ S x xᵀ over the rows x."""
    total = np.zeros_like(S)
    for block in row_blocks(rows):
        total += (block.T * np.einsum("ki,ki->k", block @ S, block)) @ block
    return total


def standardised(matrix: Array) -> tuple[Array, Array]:
    """Each feature's scale, and the covariance of the features divided by their scales."""
    variances = np.diag(matrix)
    scales = np.sqrt(np.where(variances > SMALLEST, variances, 0))
    return scales, matrix * _reciprocals(scales) * _reciprocals(scales)[:, None]


def cholesky_factor(matrix: Array) -> tuple[Factor, bool]:
    """The factor of a symmetric matrix, and whether that is semidefinite as far as floats can tell."""
    scales, unit = standardised(matrix)
    noise = 4 * EPSILON * len(unit)
    triangle, order, rank, _ = linalg.lapack.dpstrf(unit, tol=noise, lower=True)
    order = order.astype(np.intp) - 1
    columns, rest = np.tril(triangle[:, :rank])[np.argsort(order)], order[rank:]
    left_over = unit[np.ix_(rest, rest)] - columns[rest] @ columns[rest].T
    return Factor(scales, columns, order[:rank]), bool(np.abs(left_over).max(initial=0) <= 4 * noise)


def data_factor(rows: Array) -> Factor:
    """The factor of a data set's second moment, which is never formed, since that would halve the digits."""
    count, d = rows.shape
    reduced = rows[:0]
    for block in row_blocks(rows):
        reduced = np.asarray(np.linalg.qr(np.vstack([reduced, block]), mode="r"))
    reduced /= np.sqrt(count)
    variances = (reduced**2).sum(axis=0)
    scales = np.sqrt(np.where(variances > SMALLEST, variances, 0))
    triangle, order = linalg.qr(reduced * _reciprocals(scales), mode="r", pivoting=True)
    rank = int((np.abs(np.diag(triangle)) > rounding_level(max(count, d) * d)).sum())
    columns = np.asarray(triangle[:rank].T[np.argsort(order)], dtype=np.float64)
    return Factor(scales, columns, order[:rank].astype(np.intp))


def largest_leverage(rows: Array, factor: Factor) -> float:
    """The largest xᵀH⁺x of a data set, which does not depend on the units."""
    scales, columns, pivots = factor
    inverse = linalg.solve_triangular(columns[pivots], np.eye(len(pivots)), lower=True)
    whitened = (block[:, pivots] / scales[pivots] @ inverse.T for block in row_blocks(rows))
    return max(float((block**2).sum(axis=1).max()) for block in whitened)


def eigenpairs(factor: Factor, matrix: Array | None = None) -> Eigenpairs:
    """The eigenpairs of GGᵀ. They come faster from the `matrix` itself, where there is one."""
    scales, columns, pivots = factor
    d, rank = columns.shape
    if not rank:
        return Eigenpairs(np.zeros(d), np.eye(d), np.zeros(d))
    if matrix is None:
        vectors, singular, _ = np.linalg.svd(columns * scales[:, None])
        values, resolution = singular**2, rounding_level(d) ** 2
    else:
        ascending, vectors = np.linalg.eigh(matrix)
        values, vectors, resolution = ascending[::-1][:rank], vectors[:, ::-1].copy(), rounding_level(d)
    errors = np.full(rank, 2 * EPSILON * values[0])
    if not in_like_units(scales) and (d <= _QUICK_DIMENSION or values[-1] < _RESOLVED * values[0]):
        values, vectors = _by_jacobi(factor)
        if rank == np.count_nonzero(scales):
            condition = np.linalg.cond(columns[pivots]) ** (1 if matrix is None else 2)
            errors = np.minimum(errors, rounding_level(d) * condition * values)
    else:
        values = np.where(values > resolution * values[0], values, 0)
    return Eigenpairs(np.pad(values, (0, d - rank)), vectors, np.pad(errors * (values > 0), (0, d - rank)))


def _by_jacobi(factor: Factor) -> tuple[Array, Array]:
    """Jacobi's method finds even the smallest eigenvalue to many digits (Demmel and Veselić, 1992)."""
    scales, columns, _ = factor
    # Rounding in the row of a large feature would outweigh all of a small one.
    cleaned = np.where(np.abs(columns) > EPSILON, columns, 0) * scales[:, None]
    # In LAPACK's letters: scaled on both sides (F), all left vectors (F), no right ones, no cutoff.
    singular, vectors, _, work, _, _ = linalg.lapack.dgejsv(cleaned, joba=2, jobu=1, jobv=3, jobr=0, jobp=0)
    # It leaves vectors orthogonal to ε, but a small one's share of a large feature is far below that.
    for _ in range(3):
        vectors -= vectors @ np.triu(vectors.T @ vectors, 1)
    return (singular * (work[0] / work[1])) ** 2, vectors


def _reciprocals(scales: Array) -> Array:
    reciprocals: Array = np.divide(1, scales, out=np.zeros_like(scales), where=scales > 0)
    return reciprocals
