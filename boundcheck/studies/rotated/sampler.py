"""Trials of the two tasks that are exact in law, at a cost of O(d) each whatever n and p are.

Task B moves β̂_A = ru by r(v − P_B u), where v = Ou is a uniform direction and P_B projects on v and n − 1
more uniform directions. That takes two new vectors, so seven coordinates hold everything: the fit's three,
two more in W's range, and two more outside it.
"""

import numpy as np
from numpy.random import Generator

from boundcheck.studies.rotated.draws import Array, Draws, check_model, join
from boundcheck.studies.rotated.first_task import Fit, dot, draw_fit, reject, unit

_IN_W = np.array([True, True, False, True, True, False, False])


def draw(rng: Generator, d: int, n: int, p: int, gamma: float, count: int) -> Draws:
    check_model(d, n, p, gamma)
    size, s = batch_size(d), p * float(gamma)
    return join(_batch(rng, d, n, p, s, min(size, count - done)) for done in range(0, count, size))


def batch_size(d: int) -> int:
    """Few enough draws to stay in the cache, and enough to pay for a Python loop over d."""
    return min(max(2**15 // (d + 1), 128), 4096)


def mean_drop(fit: Fit, d: int, n: int, p: int, s: float) -> Array:
    """E[drop | task A].

    The change is r(αu + ωξ), with ξ uniform among the directions orthogonal to u, E α = −n/p, E α² = M and
    E (α² + ω²) = 1 + n/p.
    """
    b, h = fit
    inside, outside = dot(b[:2], b[:2]), b[2] ** 2
    M = 1 / p + n / p * (n + 2) / (p + 2)
    pull = (s + 1) * dot(b[:2], h[:2]) + outside
    along = (s + 1) * inside + outside
    across = inside + outside + s * ((d - 1) * inside + d * outside) / (p - 1)
    mean: Array = -2 * n / p * pull + M * along + (1 + n / p - M) * across
    return mean


def _batch(rng: Generator, d: int, n: int, p: int, s: float, count: int) -> Draws:
    fit = draw_fit(rng, d, n, p, s, count)
    b, h = np.pad(np.stack(fit), ((0, 0), (0, 4), (0, 0)))
    r, u = np.sqrt(dot(b, b)), unit(b)
    eta, zeta = _new_directions(rng, d, p, u)

    # v = tu + cη, and P_B takes the share f of u's squared norm orthogonal to v.
    g = rng.standard_normal(count)
    within, beyond = _squared_norm(rng, n - 1, count), _squared_norm(rng, p - n, count)
    total = g**2 + within + beyond
    t, c = g / np.sqrt(total), np.sqrt((within + beyond) / total)
    q, f = (g**2 + within) / total, within / (within + beyond)
    v = t * u + c * eta
    change = r * ((t - q) * u + c * (1 - t + f * t) * eta - np.sqrt(f * beyond / total) * zeta)

    spectrum = 1 + s * _IN_W
    return Draws(
        drop=spectrum @ (change * (2 * h + change)),  # the two risks themselves would cancel at large p
        risk_a=1 / (s + 1) + spectrum @ h**2,
        mean_drop=mean_drop(fit, d, n, p, s),
        norm_a=r,
        norm_beta=np.full(count, np.sqrt(s) / (s + 1)),
        norm_b_in_w=r * np.sqrt(dot(v[_IN_W], v[_IN_W])),
        norm_a_in_b=r * np.sqrt(q),
    )


def _new_directions(rng: Generator, d: int, p: int, u: Array) -> tuple[Array, Array]:
    """A uniform orthonormal pair orthogonal to u, from two Gaussian vectors in Bartlett's coordinates."""
    count = u.shape[1]
    first, second = pair = np.zeros((2, 7, count))
    pair[:, :3] = rng.standard_normal((2, 3, count))
    pair[:, 1] *= d > 1
    for axis, room in ((3, d - 2), (5, p - d - 1)):
        if room > 0:
            first[axis] = np.sqrt(_squared_norm(rng, room, count))
            second[axis] = rng.standard_normal(count)
            second[axis + 1] = np.sqrt(_squared_norm(rng, room - 1, count))
    eta = unit(reject(first, u))
    return eta, unit(reject(reject(second, u), eta))


def _squared_norm(rng: Generator, size: int, count: int) -> Array:
    """Of a standard Gaussian vector. Unlike `chisquare`, this allows an empty one."""
    return 2 * rng.standard_gamma(size / 2, count)
