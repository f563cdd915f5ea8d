"""The second-moment recursion and the repaired bounds in plain fractions, one step at a time.

It shares no code or shortcut with the package. Every law with finitely many values is summed over them.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np


class Law(NamedTuple):
    H: np.ndarray
    fourth: Callable
    alpha: Fraction
    beta: int


def exact(values):
    """Fractions, with a float read as the decimal that it prints as."""
    return np.frompyfunc(lambda value: Fraction(str(value)), 1, 1)(np.array(values, dtype=object))


def gaussian(H):
    H = exact(H)
    return Law(H, lambda S: 2 * H @ S @ H + (H * S).sum() * H, Fraction(3), 1)


def sphere(H):
    normal, shrink = gaussian(H), Fraction(len(H), len(H) + 2)
    return Law(normal.H, lambda S: shrink * normal.fourth(S), 3 * shrink, 0)


def rademacher(eigenvalues, basis):
    """Each eigenvalue must be the square of a fraction."""
    roots = [Fraction(f"{float(value) ** 0.5:.12g}") for value in eigenvalues]
    assert [root**2 for root in roots] == list(exact(eigenvalues))
    rows = [exact(basis) @ (np.array(signs) * roots) for signs in product((1, -1), repeat=len(roots))]
    return _finite([np.outer(row, row) for row in rows], [Fraction(1, len(rows))] * len(rows), Fraction(3))


def one_hot(eigenvalues, basis):
    eigenvalues = exact(eigenvalues)
    trace = eigenvalues.sum()
    squares = [trace * np.outer(vector, vector) for vector in exact(basis).T]
    return _finite(squares, eigenvalues / trace, trace / min(eigenvalues[eigenvalues > 0]))


def data(rows):
    leverage = np.diag(np.array(rows, dtype=float) @ np.linalg.pinv(np.array(rows, dtype=float)))
    squares = [np.outer(row, row) for row in exact(rows)]
    return _finite(squares, [Fraction(1, len(rows))] * len(rows), Fraction(len(rows) * leverage.max()))


def _finite(squares, chances, alpha):
    atoms = list(zip(chances, squares, strict=True))
    return Law(sum(p * X for p, X in atoms), lambda S: sum(p * (X * S).sum() * X for p, X in atoms), alpha, 0)


def forgetting(laws, eta, N, sigma, error):
    """Tables of bias and of variance: entry [m, k] is for task k after m tasks."""
    eta, sigma, error = exact(eta), exact(sigma), exact(error)
    tables = []
    for S, noise in ((np.outer(error, error), 0), (np.outer(error, 0 * error), sigma**2)):
        stages = [S]
        for H, fourth, _, _ in laws:
            for _ in range(N):
                S = S - eta * (H @ S + S @ H) + eta**2 * (fourth(S) + noise * H)
            stages.append(S)
        tables.append(np.array([[(law.H * S).sum() / 2 for law in laws] for S in stages]))
    return tables


def sandwich(laws, eta, N, sigma, error):
    """The repaired lower and upper bounds on F."""
    eta, sigma, u = exact(eta), exact(sigma), exact(error)
    R2 = max(law.alpha * law.H.trace() for law in laws)
    powers = [[exact(np.eye(len(u), dtype=int))] for _ in laws]
    for law, A in zip(laws, powers, strict=True):
        for _ in range(N):
            A.append(A[-1] - eta * law.H @ A[-1])
    W = [sum(law.H for law in laws) / len(laws)]
    for A in powers[:0:-1]:
        W.insert(0, A[N] @ W[0] @ A[N])
    lower = upper = Psi = 0
    for (H, _, alpha, beta), A, weight in zip(laws, powers, W, strict=True):
        seen = [eta**2 * (weight * (A[t] @ H @ A[t])).sum() for t in range(N)]
        g = sum(seen)
        c = sum(seen[N - 1 - t] * (u @ A[t] @ H @ A[t] @ u) for t in range(N))
        norm = Fraction(np.linalg.norm(H.astype(float), 2))
        Psi += eta * alpha * norm * (u @ u - u @ A[N] @ A[N] @ u)
        u = A[N] @ u
        lower += beta * c + sigma**2 * g
        upper += alpha * c + (2 * sigma**2 / (2 - eta * R2) + R2 * Psi) * g
    return (u @ W[-1] @ u + lower) / 2, (u @ W[-1] @ u + upper) / 2
