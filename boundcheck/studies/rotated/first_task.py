"""The fit to task A, drawn exactly in law at a cost of O(d).

Write s = pγ, κ = σ² = 1/(s + 1) and ρ² = sκ. Whiten the features and append the label noise: the data are
then an n × (p + 1) standard Gaussian matrix, and an estimator interpolates when (Σ^½(β̂ − β), σ) is in its
null space. Only the d + 1 coordinates of W's range and the noise are special, so the fit depends on the data
through that corner J of the projector on their span. In every array, the last axis runs over draws.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from boundcheck.studies.rotated.draws import Array


class Corner(NamedTuple):
    """J = LLᵀ, where L has √x on its diagonal and √y below it."""

    x: Array
    y: Array


class Fit(NamedTuple):
    """β̂_A and its error β̂_A − β on three axes: along β, in the rest of W's range, and outside that."""

    estimate: Array
    error: Array


def draw_fit(rng: Generator, d: int, n: int, p: int, s: float, count: int) -> Fit:
    # J's law is invariant under rotation, so a tridiagonal J seen from two random axes stands for it.
    e, f = rng.standard_normal((2, d + 1, count))
    e = unit(e)
    return fit(draw_corner(rng, d, n, p, count), e, unit(reject(f, e)), s)


def draw_corner(rng: Generator, d: int, n: int, p: int, count: int) -> Corner:
    """Edelman and Sutton's bidiagonal model of the Jacobi ensemble, then the eigenvalues that are 1 or 0."""
    m = d + 1
    k, a, b = min(m, n, p - d, p + 1 - n), abs(n - m), abs(p - d - n)
    i = np.arange(k, 0, -1.0)[:, None]
    cosines = rng.beta((a + i) / 2, (b + i) / 2, (k, count))
    primed = rng.beta(i[1:] / 2, (a + b + 1 + i[1:]) / 2, (k - 1, count))
    x, y = np.zeros((m, count)), np.zeros((m - 1, count))
    x[:k] = cosines
    x[1:k] *= 1 - primed
    y[: k - 1] = (1 - cosines[:-1]) * primed
    x[k : k + max(n + d - p, 0)] = 1
    return Corner(x, y)


def fit(corner: Corner, e: Array, f: Array, s: float) -> Fit:
    """The minimum-norm fit, where e is the axis of the noise and f that of β.

    If z = (I − J)w is the corner of a null vector, the rest of it has a squared norm of at least z·Jw. So we
    minimise κ‖z − ρf‖² + z·Jw subject to z·e = σ, which gives (κI + sκJ)w = κρf + μe.
    """
    kappa = 1 / (s + 1)
    sigma, rho = np.sqrt(kappa), np.sqrt(s * kappa)
    beside = np.sqrt(corner.x[:-1] * corner.y)
    diagonal = corner.x.copy()
    diagonal[1:] += corner.y

    def times_J(vector: Array) -> Array:
        product = diagonal * vector
        product[:-1] += beside * vector[1:]
        product[1:] += beside * vector[:-1]
        return product

    w_e, w = _solve(corner, beside, s, np.stack([e, rho * f]))  # the system divided by κ
    free = e - times_J(e)
    w_e /= dot(free, w_e)
    for _ in range(2):  # at n = d the first step cancels to the size of σ, and the second restores the digits
        w += (sigma - dot(free, w)) * w_e
    Jw = times_J(w)
    z = w - Jw

    # Away from e and f, z is −Jw/κ. Projecting the shorter of the two loses fewer digits.
    shorter = np.where(dot(Jw, Jw) < kappa**2 * dot(z, z), Jw * (s + 1), z)
    aside = reject(reject(shorter, e), f)
    inside = sigma * np.sqrt(dot(aside, aside)) * (len(e) > 2)
    outside = np.sqrt(np.maximum(dot(z, Jw), 0))

    # Along β the estimate and its error differ by ‖β‖, and only the smaller is known to full precision.
    beta, error = sigma * rho, -sigma * dot(z, f)
    close = abs(error) < beta / 2
    along = np.where(close, beta + error, dot(f, Jw) / sigma)
    error = np.where(close, error, along - beta)
    return Fit(np.stack([along, inside, outside]), np.stack([error, inside, outside]))


def _solve(corner: Corner, beside: Array, s: float, sides: Array) -> Array:
    """Solve (I + sJ)w = side in place, for each side.

    The pivots are built from positive terms alone, so they are accurate however ill-conditioned J is.
    """
    pivots, lifted = s * corner.x, s * corner.y
    carry = np.ones(pivots.shape[1])
    for pivot, y in zip(pivots, lifted, strict=False):
        pivot += carry
        carry = 1 + y * carry / pivot
    pivots[-1] += carry
    multipliers = s * beside / pivots[:-1]
    for j, multiplier in enumerate(multipliers):
        sides[:, j + 1] -= multiplier * sides[:, j]
    sides /= pivots
    for j in reversed(range(len(multipliers))):
        sides[:, j] -= multipliers[j] * sides[:, j + 1]
    return sides


def dot(left: Array, right: Array) -> Array:
    products: Array = np.einsum("ij,ij->j", left, right)
    return products


def unit(vector: Array) -> Array:
    """The vector's direction; zero stays zero."""
    return vector / np.sqrt(np.maximum(dot(vector, vector), np.finfo(float).tiny))


def reject(vector: Array, direction: Array) -> Array:
    """What is left of a vector without its part along a unit direction."""
    return vector - dot(vector, direction) * direction
