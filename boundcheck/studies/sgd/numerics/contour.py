"""Sums over N steps of d geometric sequences, in O(d) whatever N is.

A sequence is a factor D = 1 − rate. Rates are stored instead of factors, which round to 1. The sums are
Cauchy integrals (1/2πi)∮ z^N f(z) dz of rational functions with real poles, taken by the midpoint rule on
Talbot's contour in log z, with the constants of Trefethen, Weideman and Schmelzer (BIT 46, 2006).
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array

Complex = NDArray[np.complex128]

# With fewer steps the contour would wind round the origin.
MIN_STEPS = 32
# The error of a sum over nodes, relative to its terms, and that of exp(N log D) short of underflow.
SUM_ROUNDING = 8 * EPSILON
POWER_ROUNDING = 2e-13
_NODES = 32
_BLOCK = 1024

_ANGLES = (2 * np.arange(_NODES // 2) + 1) * np.pi / _NODES
_COTANGENTS = 1 / np.tan(0.6407 * _ANGLES)
_POINTS: Complex = _NODES * (0.5017 * _ANGLES * _COTANGENTS - 0.6122 + 0.2645j * _ANGLES)
_SLOPES = 0.5017 * (_COTANGENTS - 0.6407 * _ANGLES * (1 + _COTANGENTS**2)) + 0.2645j
# The lower half of the contour mirrors the upper, so it doubles the real part.
_WEIGHTS = -2j * _SLOPES * np.exp(_POINTS)


def log_factor(rates: Array) -> Array:
    """log |1 − rate|."""
    with np.errstate(divide="ignore"):
        return np.log1p(-np.minimum(rates, 2 - rates))


def power(rates: Array, N: int) -> Array:
    """(1 − rate)^N."""
    size: Array = np.exp(N * log_factor(rates))
    return np.where(rates > 1, -size, size) if N % 2 else size


def geometric_sum(rates: Array, N: int) -> Array:
    """Σ_{t<N} (1 − rate)^t."""
    lost = np.where(rates < 1, -np.expm1(N * log_factor(rates)), 1 - power(rates, N))
    total: Array = np.divide(lost, rates, out=np.full_like(rates, N), where=rates != 0)
    return total


class Contour:
    """Nodes z round every real pole up to 1 + `reach`, and the matrix R = xᵢ/(z − Dᵢ) at them."""

    def __init__(self, x: Array, rates: Array, N: int, reach: float) -> None:
        # Measured from 1 + reach, the nodes and the nearest poles keep all their digits.
        self._x, self._gaps = x, rates + reach
        self._offsets = np.asarray((1 + reach) * np.expm1(_POINTS / N), dtype=np.complex128)
        self.z_minus_one = self._offsets + complex(reach)
        self.weights: Complex = _WEIGHTS * (1 + self.z_minus_one) * (np.exp(N * np.log1p(reach)) / N)
        self._kept = list(self._compute_blocks()) if len(x) <= 8 * _BLOCK else None

    def gather(self, rows: Array) -> tuple[Complex, Array]:
        """Σᵢ rowᵢ Rᵢ(z) for each row and node, and the same sum of absolute values."""
        values = np.zeros((len(rows), _NODES))
        sizes = np.zeros((len(rows), _NODES // 2))
        for place, parts, moduli in self._kept or self._compute_blocks():
            values += rows[:, place] @ parts.T
            sizes += np.abs(rows[:, place]) @ moduli.T
        return values.view(np.complex128), sizes

    def scatter(self, values: Complex, sizes: Array) -> tuple[Array, Array]:
        """The integral of z^N · value(z) · Rᵢ(z) for each row and each i, and its rounding error."""
        terms = np.conj(values * self.weights).view(np.float64)
        scales = sizes * np.abs(self.weights) * SUM_ROUNDING
        integrals, errors = np.empty((2, len(values), len(self._x)))
        for place, parts, moduli in self._kept or self._compute_blocks():
            integrals[:, place] = terms @ parts
            errors[:, place] = scales @ moduli
        return integrals, errors

    def _compute_blocks(self) -> Iterator[tuple[slice, Array, Array]]:
        """R in blocks that stay in the cache: rows of real and imaginary parts in turn, and |R|.

        Real arithmetic is several times faster here than NumPy's complex division.
        """
        imaginary = self._offsets.imag[:, None]
        for start in range(0, len(self._x), _BLOCK):
            place = slice(start, start + _BLOCK)
            real = self._offsets.real[:, None] + self._gaps[place]
            squares = real * real + imaginary * imaginary
            scales = self._x[place] / squares
            parts = np.empty((_NODES, real.shape[1]))
            np.multiply(real, scales, out=parts[0::2])
            np.multiply(-imaginary, scales, out=parts[1::2])
            yield place, parts, scales * np.sqrt(squares)
