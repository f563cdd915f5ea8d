"""The two tasks exactly as the paper defines them, with every matrix formed."""

from typing import Literal

import numpy as np
from numpy.random import Generator

from boundcheck.studies.rotated.draws import Array, Draws, check_model, join
from boundcheck.support.errors import InputError

Transform = Literal["haar", "thin", "permutation"]

MAX_ENTRIES = 4 * 10**6  # of the largest matrix; a trial holds about six such
MAX_SIGNAL = 1e20  # of pγ: the noise in the features must not round away beside √(pγ)


def simulate(
    rng: Generator, d: int, n: int, p: int, gamma: float, count: int, *, transform: Transform = "haar"
) -> Draws:
    """Run `count` trials, each with its own W, data and transformation of the features.

    `thin` has the law of `haar`, but draws only what the rotation does to the span of the data.
    """
    check_size(d, n, p, gamma, transform)
    return join(_trial(rng, d, n, p, gamma, transform) for _ in range(count))


def check_size(d: int, n: int, p: int, gamma: float, transform: Transform) -> None:
    check_model(d, n, p, gamma)
    columns = p if transform == "haar" else max(n, d)
    if p * columns > MAX_ENTRIES:
        raise InputError(
            f"this simulation forms a {p:,} × {columns:,} matrix, past the limit of {MAX_ENTRIES:,} entries"
        )
    if p * gamma > MAX_SIGNAL:
        raise InputError(f"this simulation loses its precision past p·gamma = {MAX_SIGNAL:g}")


def _trial(rng: Generator, d: int, n: int, p: int, gamma: float, transform: Transform) -> Draws:
    s = p * gamma
    frame = _frame(rng, p, d)
    W = np.sqrt(s) * frame
    beta = W[:, 0] / (s + 1)  # θ is the first axis: W is uniform, so its direction does not matter
    Z = rng.standard_normal((n, d))
    X, y = Z @ W.T + rng.standard_normal((n, p)), Z[:, 0]

    # With Xᵀ = QR the minimum-norm fit is Q R⁻ᵀ y, and task B has OQ in place of Q.
    Q_A, R = np.linalg.qr(X.T)
    Q_B = _transformed(rng, Q_A, transform)
    weights = np.linalg.solve(R.T, y)
    beta_A, beta_B = Q_A @ weights, Q_B @ weights
    overwritten = Q_B @ (Q_B.T @ beta_A)

    def inner(left: Array, right: Array) -> float:
        return float(left @ right + (left @ W) @ (right @ W))

    error, change = beta_A - beta, beta_B - overwritten
    drop = inner(change, 2 * error + change)
    risk_a = 1 / (s + 1) + inner(error, error)
    norms = map(np.linalg.norm, (beta_A, beta, frame.T @ beta_B, overwritten))
    return Draws(*np.array([drop, risk_a, drop, *norms])[:, None])


def _transformed(rng: Generator, Q: Array, transform: Transform) -> Array:
    p, n = Q.shape
    if transform == "permutation":
        return Q[rng.permutation(p)]
    return _frame(rng, p, n) if transform == "thin" else _frame(rng, p, p) @ Q


def _frame(rng: Generator, rows: int, columns: int) -> Array:
    """Uniformly random orthonormal columns. Without the signs, QR's conventions would bias them."""
    Q, R = np.linalg.qr(rng.standard_normal((rows, columns)))
    return np.asarray(Q * np.sign(R.diagonal()), dtype=np.float64)
