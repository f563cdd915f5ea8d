"""Floats to simple rationals that lie exactly in their domains: on the sphere, PSD of equal rank, etc."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.positive_maps import choi
from boundcheck.terms.domains import element_domain
from boundcheck.terms.term import Term

_FINEST = 2e-16
_FACTORISED = ("psd", "pd", "projection", "orthogonal")
_WIDEST = 32  # up to this side, factorising costs little


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of least denominator, and then nearest zero, in a closed interval."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    a, b, c, d = low.numerator, low.denominator, high.numerator, high.denominator
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    while (whole := -(-a // b)) * d > c:  # follow the continued fraction while both ends share it
        whole -= 1
        p, q, earlier_p, earlier_q = whole * p + earlier_p, whole * q + earlier_q, p, q
        a, b, c, d = d, c - whole * d, b, a - whole * b
    return Fraction(whole * p + earlier_p, whole * q + earlier_q)


def simple_near(value: float | Fraction, tolerance: float, floor: float = 0.0) -> Fraction:
    """A simple fraction within a relative tolerance, or zero if the value is no larger than `floor`."""
    exact = Fraction(value)
    if abs(exact) <= floor:
        return Fraction(0)
    slack = abs(exact) * Fraction(max(tolerance, _FINEST))
    if slack < 1 and abs(exact) >= slack * 2 and not abs(exact) < 1e-3:
        is_whole = abs(round(exact) - exact) <= slack
        return Fraction(round(exact)) if is_whole else simplest_between(exact - slack, exact + slack)
    # Far from 1, few digits read better than the least denominator.
    unit = Fraction(10) ** math.floor(math.log10(abs(exact.numerator)) - math.log10(exact.denominator))
    while abs(round(exact / unit) * unit - exact) > slack:
        unit /= 10
    return round(exact / unit) * unit


def _digits(natural: int) -> float:
    """Its length in bits, with trailing zeros counted at half."""
    zeros = next(count for count in range(31) if count == 30 or natural % 10 ** (count + 1))
    return math.log2(natural + 1) - 1.5 * zeros


def weight(value: Value) -> float:
    """How hard an exact number or array is to read."""
    if isinstance(value, np.ndarray):
        return sum(map(weight, value.flat))
    if not value:
        return 0
    return _digits(abs(value.numerator)) + 1.3 * (_digits(value.denominator) - 1) + (0.2 if value < 0 else 0)


def _entries(array: Value, tolerance: float) -> Value:
    floor = tolerance**2 * float(np.abs(array).max(initial=0))
    return np.frompyfunc(lambda entry: simple_near(entry, tolerance, floor), 1, 1)(array)


def _identity(size: int) -> Value:
    return np.frompyfunc(Fraction, 1, 1)(np.eye(size, dtype=int).astype(object))


def _symmetric(matrix: Value, tolerance: float) -> Value:
    return _entries((matrix + matrix.T) / 2, tolerance)


def _factors(matrix: Value, tolerance: float) -> list[tuple[float, Value]]:
    """Pivoted LDLᵀ of a PSD matrix, as (pivot, column) for each direction that is not negligible."""
    rest, factors, diagonal = matrix.astype(float), [], np.abs(np.diagonal(matrix))
    for _ in matrix:
        pivots = np.where(np.diagonal(rest) > max(tolerance**2, 1e-14) * diagonal, np.diagonal(rest), 0)
        at = int(pivots.argmax())
        if not pivots[at] > 0:
            break
        column = rest[:, [at]] / pivots[at]
        factors.append((float(pivots[at]), column))
        rest = rest - pivots[at] * column @ column.T
        rest[at], rest[:, at] = 0, 0
    return factors


def _add_outer(total: Value, weight: Fraction, column: Value) -> None:
    """Zeros are skipped, since fractions are slow and a large witness is mostly zeros."""
    used = np.flatnonzero(column)
    total[np.ix_(used, used)] += weight * column[used] @ column[used].T


def semidefinite(matrix: Value, tolerance: float) -> Value:
    total = _identity(len(matrix)) * 0
    for pivot, column in _factors(matrix, tolerance):
        _add_outer(total, simple_near(pivot, tolerance), _entries(column, tolerance))
    return total


def _definite(matrix: Value, tolerance: float) -> Value:
    total = semidefinite(matrix, tolerance)
    if len(_factors(matrix, tolerance)) == len(matrix):
        return total
    lift = max(tolerance**2, 1e-15) * (np.abs(matrix).max() or 1)
    return total + _identity(len(matrix)) * simple_near(lift, 0.5)


def _projection(matrix: Value, tolerance: float) -> Value:
    total = _identity(len(matrix)) * 0
    for _, column in _factors(matrix, 0)[: round(float(np.trace(matrix)))]:
        fresh = _entries(column, tolerance)
        used = np.flatnonzero(fresh)
        fresh = fresh - total[:, used] @ fresh[used]
        _add_outer(total, 1 / Fraction((fresh * fresh).sum() or 1), fresh)
    return total


def _mirror(column: Value, at: int, tolerance: float) -> tuple[int, Value]:
    """A sign, and a rational normal whose mirror takes the axis `at` to about −sign times a unit vector."""
    sign = 1 if column[at, 0] >= 0 else -1
    normal = column.copy()
    normal[at] += sign
    return sign, _entries(normal / normal[at, 0], tolerance)


def unit(column: Value, tolerance: float) -> Value:
    at = int(np.abs(column).argmax())
    sign, normal = _mirror(column / np.linalg.norm(column), at, tolerance)
    image = 2 * normal / (normal * normal).sum()
    image[at] -= 1
    return sign * image


def _orthogonal(matrix: Value, tolerance: float) -> Value:
    total = _identity(len(matrix))
    for at in range(len(matrix)):
        column = total.astype(float).T @ matrix[:, [at]]
        column[:at] = 0
        column[np.abs(column) < 1e-14] = 0
        sign, normal = _mirror(column / (np.linalg.norm(column) or 1), at, tolerance)
        used = np.flatnonzero(normal)
        total[:, used] -= (total[:, used] @ normal[used]) @ (2 * normal[used].T / (normal * normal).sum())
        total[:, at] *= -sign
    return total


def _simplex(column: Value, tolerance: float) -> Value:
    weights = _entries(column / column.max(), tolerance)
    return weights / weights.sum()


def _linear_map(matrix: Value, tolerance: float) -> Value:
    """A completely positive map stays one."""
    gram = (choi(matrix) + choi(matrix).T) / 2
    is_positive = np.isfinite(gram).all() and np.linalg.eigvalsh(gram)[0] >= -1e-14 * np.abs(gram).max()
    return choi((semidefinite if is_positive else _symmetric)(gram, tolerance))


ROUNDINGS: dict[str, Callable[[Value, float], Value]] = {
    "vector": _entries,
    "matrix": _entries,
    "sym": _symmetric,
    "psd": semidefinite,
    "pd": _definite,
    "projection": _projection,
    "unit": unit,
    "orthogonal": _orthogonal,
    "simplex": _simplex,
    "linear_map": _linear_map,
}


def factorising_work(symbol: Term, value: Value) -> float:
    """What it takes to round a large matrix whose domain needs it factorised in fractions. Otherwise 0."""
    if element_domain(symbol.args[0]).op not in _FACTORISED or value.shape[-1] <= _WIDEST or not value.size:
        return 0
    entries = np.count_nonzero(value)
    return float(15 * entries * min(np.max(np.linalg.matrix_rank(value)), entries / value.shape[-1]))


def rounded(symbol: Term, value: Value, tolerance: float) -> Value:
    """An exact value near a float one. The ends of an interval are left to the caller."""
    op, value = element_domain(symbol.args[0]).op, np.asarray(value, dtype=float)
    if op in ("real", "int"):
        exact = np.frompyfunc(lambda entry: simple_near(entry, tolerance), 1, 1)(value)
        return exact if op == "real" else np.frompyfunc(lambda entry: Fraction(round(entry)), 1, 1)(exact)
    exact = np.empty(value.shape, dtype=object)
    if not value.size:
        return exact
    for position in np.ndindex(value.shape[:-2]):
        exact[position] = ROUNDINGS[op](value[position], tolerance)
    return exact
