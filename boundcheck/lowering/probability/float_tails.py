"""Both tails of the scalar laws in floats, each computed directly so that it stays accurate when small."""

import math
from collections.abc import Callable

import numpy as np

from boundcheck.lowering.numbers import Value


def _normal(x: Value) -> tuple[Value, Value]:
    from scipy.special import erfc

    return erfc(-x / math.sqrt(2)) / 2, erfc(x / math.sqrt(2)) / 2


def _chi2(x: Value, freedom: Value) -> tuple[Value, Value]:
    from scipy.special import gammainc, gammaincc

    return gammainc(freedom / 2, x / 2), gammaincc(freedom / 2, x / 2)


def _beta(x: Value, a: Value, b: Value) -> tuple[Value, Value]:
    from scipy.special import betainc, betaincc

    return betainc(a, b, x), betaincc(a, b, x)


def _binomial(k: Value, n: Value, p: Value) -> tuple[Value, Value]:
    inside = (k >= 0) & (k < n)
    above, below = _beta(np.clip(p, 0, 1), np.where(inside, k + 1, 1), np.where(inside, n - k, 1))
    return np.where(inside, below, k >= n), np.where(inside, above, k < n)


def uniform_tails(x: Value, low: Value, high: Value) -> tuple[Value, Value]:
    return (x - low) / (high - low), (high - x) / (high - low)


def randint_tails(k: Value, low: Value, high: Value) -> tuple[Value, Value]:
    return uniform_tails(k, low - 1, high)


TAILS: dict[str, Callable[..., tuple[Value, Value]]] = {
    "normal": _normal,
    "chi2": _chi2,
    "beta_law": _beta,
    "binomial_law": _binomial,
    "uniform": uniform_tails,
    "randint": randint_tails,
}
"""By law: P(X <= x) and P(X > x), from x and the parameters."""
