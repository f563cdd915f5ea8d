"""Both tails of the scalar laws in floats, each computed directly so that it stays accurate when small."""

import math
from collections.abc import Callable

import numpy as np

from boundcheck.evaluate.means import uniform_tails
from boundcheck.evaluate.numbers import Value

_LARGE = 1e5  # past this shape, SciPy's incomplete gamma loses digits and its incomplete beta slows down


def normal(x: Value) -> tuple[Value, Value]:
    from scipy.special import erfc

    return erfc(-x / math.sqrt(2)) / 2, erfc(x / math.sqrt(2)) / 2


def gamma(x: Value, shape: Value) -> tuple[Value, Value]:
    from scipy.special import gammainc, gammaincc

    a, y = np.broadcast_arrays(shape, x)
    return _tails_by(gammainc, gammaincc, (a, y), a > _LARGE, lambda a, y: _saddle((y - a) / a, a, 0, 1))


def beta(x: Value, a: Value, b: Value) -> tuple[Value, Value]:
    from scipy.special import betainc, betaincc

    def saddle(a: Value, b: Value, x: Value) -> tuple[Value, Value]:
        return _saddle((x * b - (1 - x) * a) / a, a, a / (a + b), b / (a + b))

    a, b, x = np.broadcast_arrays(a, b, x)
    return _tails_by(betainc, betaincc, (a, b, x), np.minimum(a, b) > _LARGE, saddle)


def _tails_by(
    lower: Callable[..., Value],
    upper: Callable[..., Value],
    arguments: tuple[Value, ...],
    is_large: Value,
    for_large: Callable[..., tuple[Value, Value]],
) -> tuple[Value, Value]:
    below = np.zeros(is_large.shape)
    below[~is_large] = lower(*(each[~is_large] for each in arguments))
    above, is_far = 1 - below, below > 0.99
    above[is_far] = upper(*(each[is_far] for each in arguments))
    if is_large.any():
        below[is_large], above[is_large] = for_large(*(each[is_large] for each in arguments))
    return below, above


def _saddle(excess: Value, a: Value, mean: Value, rest: Value) -> tuple[Value, Value]:
    """Lugannani and Rice's formula for Beta(a, b) at mean * (1 + excess). A mean of 0 gives Gamma(a).

    With both shapes large, each tail is right to about nine digits.
    """
    excess = np.clip(excess, -1 + 1e-9, np.minimum(1e3, (1 - 1e-9) * np.divide(rest, mean)))
    bends = _bend(excess), _bend(-excess * mean / rest)
    slope = rest * bends[0] - mean**2 / rest * bends[1]
    stretch = np.sqrt(1 + excess * slope)
    w = excess * np.sqrt(a / rest) * stretch
    shift = np.exp(-(w**2) / 2) * slope * np.sqrt(rest / (2 * math.pi * a)) / (stretch * (1 + stretch))
    below, above = normal(w)
    return np.maximum(below - shift, 0), np.maximum(above + shift, 0)


def _bend(m: Value) -> Value:
    """The g of m - log(1 + m) = m²(1 + mg)/2."""
    series = np.polyval([2 * (-1) ** k / k for k in range(12, 2, -1)], m)
    return np.where(abs(m) < 0.03, series, (2 * (m - np.log1p(m)) / m**2 - 1) / m)


def binomial(k: Value, n: Value, p: Value) -> tuple[Value, Value]:
    inside = (k >= 0) & (k < n)
    above, below = beta(np.clip(p, 0, 1), np.where(inside, k + 1, 1), np.where(inside, n - k, 1))
    return np.where(inside, below, k >= n), np.where(inside, above, k < n)


TAILS: dict[str, Callable[..., tuple[Value, Value]]] = {
    "uniform": uniform_tails,
    "normal": normal,
    "gamma": gamma,
    "beta": beta,
    "binomial": binomial,
}
