"""Matrix functions on batches of floats. One bad matrix gives NaN and leaves the others alone."""

from collections.abc import Callable

import numpy as np

from boundcheck.evaluate.numbers import Value

_ASYMMETRY = 1e-9
_NEGLIGIBLE = 2e-15
_NEARLY_PSD = 1e-11
_NEARLY_REAL = 1e-7
_ROUNDING = 1e-14


def _largest(matrix: Value) -> Value:
    return np.abs(matrix).max(axis=(-2, -1), initial=0)


def _where(valid: Value, function: Callable[[Value], Value], matrix: Value) -> Value:
    """The function of each valid matrix. LAPACK would reject the whole batch for one that is not."""
    valid = valid & np.isfinite(matrix).all(axis=(-2, -1))
    if valid.all():
        return function(matrix)
    value = function(np.where(valid[..., None, None], matrix, np.eye(*matrix.shape[-2:])))
    return np.where(valid.reshape(valid.shape + (1,) * (np.ndim(value) - valid.ndim)), value, np.nan)


def is_symmetric(matrix: Value) -> Value:
    return _largest(matrix - matrix.mT) <= _ASYMMETRY * _largest(matrix)


def is_nearly_symmetric(matrix: Value, *others: Value) -> Value:
    """Whether it may pass for symmetric, alone or beside the others, yet is further off than rounding."""
    asymmetry, scale = _largest(matrix - matrix.mT), sum(map(frobenius, (matrix, *others)))
    return (asymmetry > _ROUNDING * _largest(matrix)) & (asymmetry <= _ASYMMETRY * scale)


def has_faint_imaginary_parts(matrix: Value) -> Value:
    """Whether a matrix that is not symmetric has eigenvalues that only pass for real."""
    if np.all(symmetric := is_symmetric(matrix)):
        return ~symmetric
    faint = np.abs(_where(~symmetric, lambda m: np.linalg.eigvals(m).imag, matrix))
    return ((faint > 0) & (faint <= _NEARLY_REAL * _largest(matrix)[..., None])).any(axis=-1)


def singular_values(matrix: Value) -> Value:
    """In decreasing order."""
    return _where(True, np.linalg.svdvals, matrix)


def frobenius(matrix: Value) -> Value:
    return np.sqrt(np.einsum("...ij,...ij->...", matrix, matrix))


def symmetric_eigenvalues(matrix: Value, valid: Value = True) -> Value:
    """In increasing order. Only the lower triangle is read."""
    return matrix[..., 0] if matrix.shape[-1] == 1 else _where(valid, np.linalg.eigvalsh, matrix)


def _real_eigenvalues(matrix: Value) -> Value:
    values = np.linalg.eigvals(matrix)
    real = np.abs(values.imag) <= _NEARLY_REAL * _largest(matrix)[..., None]
    return np.where(real, values.real, np.nan)


def _eigenvalues(matrix: Value, symmetric: bool) -> Value:
    if matrix.shape[-1] == 0:
        return np.full((*matrix.shape[:-2], 1), np.nan)
    if symmetric or is_symmetric(matrix).all():
        return symmetric_eigenvalues(matrix)
    return _where(True, _real_eigenvalues, matrix)


def spectral(matrix: Value, function: Callable[[Value], Value]) -> Value:
    """A function of the eigenvalues of a PSD matrix."""
    valid = is_symmetric(matrix)[..., None] & np.isfinite(matrix).all(axis=-1)
    values, vectors = np.linalg.eigh(np.where(valid.all(axis=-1)[..., None, None], matrix, 0))
    scale = np.abs(values).max(axis=-1, keepdims=True, initial=0)
    zero = (values > -_NEARLY_PSD * scale) & (values <= _NEGLIGIBLE * scale)
    mapped = function(np.where(valid, np.where(zero, 0, values), np.nan))
    return (vectors * (mapped + 0 * mapped)[..., None, :]) @ vectors.mT


def _inverse(matrix: Value) -> Value:
    return _where(np.linalg.slogdet(matrix).sign != 0, np.linalg.inv, matrix)


def _exponential(matrix: Value) -> Value:
    """Scaling and squaring, written out because SciPy loops over a batch in Python."""
    halvings = np.clip(np.ceil(np.log2(np.nan_to_num(frobenius(matrix)) + 1e-300)) + 2, 0, 60)
    small = matrix / 2 ** halvings[..., None, None]
    total = identity = np.eye(matrix.shape[-1])
    for order in range(12, 0, -1):
        total = identity + small @ total / order
    for squaring in range(int(halvings.max(initial=0))):
        total = np.where((squaring < halvings)[..., None, None], total @ total, total)
    return total + 0 * total


def _operator_norm(matrix: Value) -> Value:
    scale = _largest(matrix)
    if matrix.shape[-1] == 0 or matrix.shape[-2] == 0:
        return scale
    unit = matrix / np.where(scale > 0, scale, 1)[..., None, None]
    gram = unit.mT @ unit if matrix.shape[-1] <= matrix.shape[-2] else unit @ unit.mT
    return scale * np.sqrt(symmetric_eigenvalues(gram)[..., -1])


FUNCTIONS: dict[str, Callable[[Value, bool], Value]] = {
    "det": lambda matrix, _: np.linalg.det(matrix),
    "inv": lambda matrix, _: _inverse(matrix),
    "pinv": lambda matrix, _: _where(True, lambda m: np.linalg.pinv(m, rtol=1e-12), matrix),
    "rank": lambda matrix, _: _where(True, lambda m: 1.0 * np.linalg.matrix_rank(m, rtol=1e-12), matrix),
    "opnorm": lambda matrix, _: _operator_norm(matrix),
    "eigmin": lambda matrix, symmetric: _eigenvalues(matrix, symmetric).min(axis=-1),
    "eigmax": lambda matrix, symmetric: _eigenvalues(matrix, symmetric).max(axis=-1),
    "sqrtm": lambda matrix, _: spectral(matrix, np.sqrt),
    "logm": lambda matrix, _: spectral(matrix, np.log),
    "expm": lambda matrix, _: _exponential(matrix),
}
