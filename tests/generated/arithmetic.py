"""Numbers, sequences and matrices, as docs/claim-files.md defines them.

A number is an int or a Fraction. A float stands for an irrational one, and decides nothing that is close.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

CLOSE = 1e-5


class Undefined(Exception):
    """The docs give this no value."""


class Unknown(Exception):
    """The interpreter cannot tell: it is too close or too large, or the docs leave it open."""


def require(condition: bool) -> None:
    if not condition:
        raise Undefined


def trusted(value):
    """Floats of a moderate size lose too few digits to pass `CLOSE`."""
    if isinstance(value, float) and not 1e-4 < abs(value) < 1e4:
        raise Unknown
    if (
        isinstance(value, int | Fraction)
        and value.numerator.bit_length() + value.denominator.bit_length() > 900
    ):
        raise Unknown
    return value


def sign(value) -> int:
    if isinstance(value, float) and abs(value) < CLOSE:
        raise Unknown
    return (value > 0) - (value < 0)


def floor(value) -> int:
    if isinstance(value, float):
        sign(value - round(value))
    return math.floor(value)


def integer(value) -> int:
    require(floor(value) == value)
    return int(value)


def natural(value) -> int:
    """An argument of `factorial` or `binomial`, of which the docs say nothing elsewhere."""
    if floor(value) != value or not 0 <= value <= 50:
        raise Unknown
    return int(value)


def divide(top, bottom):
    require(sign(bottom) != 0)
    return (Fraction(top) if isinstance(top, int) else top) / bottom


def power(base, exponent):
    if abs(exponent) > 64:
        raise Unknown
    if floor(exponent) == exponent:
        return base ** int(exponent) if exponent >= 0 else divide(1, base ** int(-exponent))
    require(sign(base) > 0 or (base == 0 and exponent > 0))
    if base == 0:
        return 0
    if not isinstance(base, float) and exponent.__class__ is Fraction and exponent.denominator == 2:
        root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
        if root * root == base:
            return root**exponent.numerator
    return trusted(float(base)) ** float(exponent)


def sqrt(value):
    return power(value, Fraction(1, 2))


def transcendental(function: Callable[[float], float], at: int, equals: int) -> Callable:
    """A function whose only rational value at a rational point is the one given."""

    def apply(value):
        if abs(value) > 500:
            raise Unknown
        return equals if value == at and not isinstance(value, float) else function(value)

    return apply


def log(value):
    require(sign(value) > 0)
    return transcendental(math.log, 1, 0)(value)


def least(values):
    require(len(values) > 0)
    return min(values)


def greatest(values):
    require(len(values) > 0)
    return max(values)


@dataclass(frozen=True)
class Listed:
    """A list, which unlike a vector need not start at 0."""

    entries: tuple
    start: int = 0

    def __iter__(self):
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)


def extent(sequence) -> tuple[int, int]:
    start = sequence.start if isinstance(sequence, Listed) else 0
    return start, start + len(sequence)


def entry(sequence, index):
    start, stop = extent(sequence)
    require(start <= integer(index) < stop)
    return list(sequence)[int(index) - start]


def sliced(sequence, low, high) -> Listed:
    return Listed(tuple(entry(sequence, index) for index in counted(low, high)))


def counted(start, stop, step=1) -> Listed:
    start, stop = integer(start), integer(stop)
    if abs(stop - start) > 1000:
        raise Unknown
    return Listed(tuple(range(start, stop, step)))


def array(entries, *shape: int) -> np.ndarray:
    result = np.array(list(entries), dtype=object)
    return result.reshape(shape) if shape else result


def entrywise(function: Callable) -> Callable:
    return lambda *vectors: array(trusted(function(*entries)) for entries in zip(*vectors, strict=True))


def identity(size: int) -> np.ndarray:
    return np.identity(size, dtype=object)


def squared_norm(values):
    return sum(value * value for value in (values.flat if isinstance(values, np.ndarray) else values))


def _exact(matrix: np.ndarray) -> np.ndarray:
    if any(isinstance(value, float) for value in matrix.flat):
        raise Unknown
    return matrix


def _leverrier(matrix: np.ndarray) -> tuple[list, list[np.ndarray]]:
    """The elementary symmetric functions of the eigenvalues, and the matrices met on the way."""
    sums, steps = [1], [identity(len(_exact(matrix)))]
    for order in range(1, len(matrix) + 1):
        product = matrix @ steps[-1]
        sums.append(divide(product.trace(), order))
        steps.append(sums[-1] * steps[0] - product)
    return sums, steps


def det(matrix: np.ndarray):
    return _leverrier(matrix)[0][-1]


def rank(matrix: np.ndarray) -> int:
    return sum(value != 0 for value in _leverrier(matrix @ matrix.T)[0][1:])


def pinv(matrix: np.ndarray) -> np.ndarray:
    """Decell's formula."""
    sums, steps = _leverrier(matrix @ matrix.T)
    order = rank(matrix)
    return matrix.T @ steps[order - 1] * divide(1, sums[order]) if order else matrix.T


def inv(matrix: np.ndarray) -> np.ndarray:
    require(det(matrix) != 0)
    return pinv(matrix)


def is_symmetric(matrix: np.ndarray) -> bool:
    return np.array_equal(_exact(matrix), matrix.T)


def is_psd(matrix: np.ndarray) -> bool:
    return is_symmetric(matrix) and min(_leverrier(matrix)[0]) >= 0


def is_pd(matrix: np.ndarray) -> bool:
    return is_symmetric(matrix) and min(_leverrier(matrix)[0]) > 0


def loewner(is_positive: Callable[[np.ndarray], bool]) -> Callable:
    def compare(left: np.ndarray, right: np.ndarray) -> bool:
        require(is_symmetric(left) and is_symmetric(right))
        return is_positive(right - left)

    return compare


def eigenvalues(symmetric: np.ndarray) -> list[float]:
    if not len(symmetric) or squared_norm(symmetric) > 10**8:
        raise Unknown
    return np.linalg.eigvalsh(symmetric.astype(float)).tolist()


def trace_of(function: Callable, is_allowed: Callable[[np.ndarray], bool]) -> Callable:
    def trace(matrix: np.ndarray):
        require(is_allowed(matrix))
        return sum(map(function, eigenvalues(matrix)))

    return trace
