"""Is a matrix a covariance, up to the rounding that saving it explains?

Each entry is judged beside the variances of its own two features, so that their units do not matter.
"""

from decimal import Decimal

import numpy as np
from flint import fmpq, fmpq_mat

from boundcheck.studies.sgd.numerics.eigenpairs import SMALLEST, Array, standardised
from boundcheck.support.errors import InputError

# What saving a number with seven digits, or in single precision, does to it.
SINGLE_ROUNDING = 5e-7
# Shorter numbers may as well have been typed, and meant exactly.
_FEWEST_ROUNDED_DIGITS = 5
# No rounding explains a larger change in a correlation.
_MOST_ROUNDING = 1e-2
_MAX_EXACT_DIMENSION = 40
_MAX_EXACT_NUMBERS = 20_000
_REMEDY = "if it was rounded when it was saved, save it with more digits"


def symmetric(matrix: Array) -> Array:
    """The matrix made exactly symmetric, once each variance and each pair of features is possible."""
    variances = np.diag(matrix)
    if variances.min() < 0:
        raise InputError(
            f"covariance is not positive semidefinite: its diagonal has {variances.min():g} "
            f"in row {variances.argmin() + 1}"
        )
    scales = np.sqrt(np.maximum(variances, SMALLEST))
    sizes = np.outer(scales, scales)
    skew = np.abs(matrix - matrix.T) / sizes
    if skew.max() > SINGLE_ROUNDING and (excess := skew - 2.001 * _rounding(matrix)).max() > 0:
        raise InputError(_asymmetry(matrix, *divmod(int(excess.argmax()), len(matrix))))
    correlations = np.abs(matrix) / sizes
    if correlations.max() > 1 + _MOST_ROUNDING:
        i, j = divmod(int(correlations.argmax()), len(matrix))
        lowest = np.linalg.eigvalsh(matrix[np.ix_([i, j], [i, j])])[0]
        raise InputError(
            f"covariance is not positive semidefinite: row {i + 1}, column {j + 1} has {matrix[i, j]:.6g}, "
            f"too much for the variances {variances[i]:.6g} and {variances[j]:.6g}"
            + (f", so these two features alone give the eigenvalue {lowest:.6g}" if lowest < 0 else "")
            + (f"; {_REMEDY}" if correlations[i, j] < 1.1 or not variances[i] * variances[j] else "")
        )
    return (matrix + matrix.T) / 2


def semidefinite(matrix: Array) -> tuple[Array, float]:
    """The matrix without the negative eigenvalues that rounding gave its correlations, and the lowest."""
    scales, unit = standardised(matrix)
    values, vectors = np.linalg.eigh(unit)
    if -values[0] > min(float(np.linalg.norm(_rounding(matrix))), _MOST_ROUNDING):
        remedy = f"; {_REMEDY}" if -values[0] < _MOST_ROUNDING * values[-1] else ""
        raise InputError(
            "covariance is not positive semidefinite: scaled to unit variances, it has the eigenvalue "
            f"{values[0]:.3g}, more than rounding to {_FEWEST_ROUNDED_DIGITS} digits explains{remedy}"
        )
    root = vectors * np.sqrt(np.maximum(values, 0)) * scales[:, None]
    return root @ root.T, float(values[0])


def exceeds_rank(numbers: Array, rank: int, *, are_rows: bool) -> bool:
    """Whether a small covariance or data set, read as exact decimals, is valid and has a higher rank."""
    d = numbers.shape[1]
    if rank == min(numbers.shape) or d > _MAX_EXACT_DIMENSION or numbers.size > _MAX_EXACT_NUMBERS:
        return False
    exact = fmpq_mat([[fmpq(*Decimal(repr(x)).as_integer_ratio()) for x in row] for row in numbers.tolist()])
    if exact.rank() <= rank:
        return False
    # No eigenvalue is negative just if the coefficients of the characteristic polynomial alternate.
    return are_rows or all(c * (-1) ** (d - k) >= 0 for k, c in enumerate(exact.charpoly().coeffs()))


def _rounding(matrix: Array) -> Array:
    """How far each correlation may have been rounded, judging by the digits that the entries show."""
    scales = np.sqrt(np.maximum(np.diag(matrix), SMALLEST))
    sample = [Decimal(repr(x)).normalize() for x in [*np.diag(matrix).tolist(), *matrix[-1].tolist()]]
    digits = max(len(number.as_tuple().digits) for number in sample)
    if digits < _FEWEST_ROUNDED_DIGITS:
        return np.full_like(matrix, SINGLE_ROUNDING)
    last_place = min(int(number.as_tuple().exponent) for number in sample if number)
    # A file keeps a fixed number either of significant digits or of decimal places.
    errors = np.maximum(5 * 10.0**-digits * np.abs(matrix), 10.0**last_place / 2 if last_place < -3 else 0)
    rounding: Array = np.clip(errors / np.outer(scales, scales), SINGLE_ROUNDING, _MOST_ROUNDING)
    return rounding


def _asymmetry(matrix: Array, i: int, j: int) -> str:
    for name, other in (("lower", np.triu(matrix, 1)), ("upper", np.tril(matrix, -1))):
        if not other.any():
            return (
                f"covariance is not symmetric: only its {name} triangle is filled in, with zeros in the "
                "other; mirror it or, if it is a Cholesky factor, multiply it out"
            )
    is_close = np.isclose(matrix[i, j], matrix[j, i], rtol=_MOST_ROUNDING, atol=0)
    return (
        f"covariance is not symmetric: row {i + 1}, column {j + 1} has {matrix[i, j]:.9g}, "
        f"but row {j + 1}, column {i + 1} has {matrix[j, i]:.9g}" + (f"; {_REMEDY}" if is_close else "")
    )
