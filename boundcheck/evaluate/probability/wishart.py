"""Draws from Wishart's law, at a cost that does not grow with its degrees of freedom."""

import math

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import MOST_DEGREES, Shape, batch_of, sampler
from boundcheck.support.meter import require_room
from boundcheck.terms.term import Term


@sampler("wishart")
def _draw_wishart(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    """By Bartlett's factor: lower triangular, N(0, 1) below the diagonal and χ_k, χ_{k−1}, ... on it."""
    size, degrees = law.args
    n, k = frame.size(size), np.asarray(frame(degrees))
    shape = (*leading, *batch_of(frame, k), n, n)
    require_room(*shape)
    frame.numbers.meter.charge(50 + math.prod(shape) * (1 + 3 / n + n / 200) / 40)
    freedom = np.maximum(np.nan_to_num(k)[..., None] - np.arange(n), 0)
    factor = np.tril(rng.standard_normal(shape), -1) * (freedom > 0)[..., None, :]
    factor[..., np.arange(n), np.arange(n)] = np.sqrt(2 * rng.standard_gamma(freedom / 2, shape[:-1]))
    valid = (k >= 0) & (k <= MOST_DEGREES)
    return np.where(valid[..., None, None], factor @ factor.mT, np.nan)
