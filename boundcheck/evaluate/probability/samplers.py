"""Draws from each law, in floats. Outside the range in which a sampler is known to be right, it gives NaN."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.support.meter import require_room
from boundcheck.support.registry import Registry
from boundcheck.support.signals import Unsupported
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sorts import Law
from boundcheck.terms.term import Term
from boundcheck.terms.text import excerpt

Shape = tuple[int, ...]
Sampler = Callable[[Term, Frame, np.random.Generator, Shape], Value]
SAMPLERS = Registry[Sampler]()
_EXACT: set[str] = set()

# NumPy's binomial sampler computes (1 - p)^n, whose relative error is about n times the rounding error.
_MOST_TRIALS = 2.0**32
_RARE = 1e-9  # Poisson's law gives every event the binomial's chance, to within p
_LARGEST_RATE = 1e6  # of a Poisson law, whose sampler subtracts logarithms of this size
_MOST_MEMBERS = 2.0**32  # past this, a float's 53 bits no longer make them equally likely
_LARGEST_INTEGER = 2.0**53
_NARROWEST = 1e-9  # of a uniform law, relative to its ends: it still holds millions of floats
_WIDE = 1e-3  # a law's spread, relative to its values
_SMALLEST_WIDTH = 1e-280
_FEWEST_DEGREES = 0.1  # below this, a chi-square underflows to 0 more often than once in 1e15 draws
MOST_DEGREES = 1e15  # past this, rounding is no longer negligible beside its standard deviation
_MOST_LOPSIDED = 1e8  # a beta law with a larger ratio of shapes lies too close to 1 for floats


def sampler(*ops: str, is_exact: bool = False) -> Callable[[Sampler], Sampler]:
    """Register how laws are drawn from.

    A sampler takes the law, a frame, a generator and a shape `leading`. It returns independent draws whose
    axes are `leading`, then `batch_of` its parameters, then those of one value. They must be NaN for
    parameters at which it is not known to be right, so that nothing is certified there or counted as tested.
    `is_exact` says that the floats drawn are a value of the law, as those of a unit vector are not.
    """
    if is_exact:
        _EXACT.update(ops)
    return SAMPLERS.of(*ops)


def draw(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    if law.op not in SAMPLERS:
        raise Unsupported(f"no way to draw from {law.op}")
    return SAMPLERS[law.op](law, frame, rng, leading)


def out_of_range(variables: Iterable[Term], sample: Frame) -> str:
    """Words for the first of these random variables whose sampler gave no draws, if there is one."""
    for symbol in variables:
        if not np.isfinite(sample(symbol)).all():
            return f"a draw from {excerpt(symbol.args[0])}, where its sampler is not known to be right"
    return ""


def is_drawn_exactly(law: Term) -> bool:
    return element_domain(law).op in _EXACT


def never_ties_by_chance(law: Term, frame: Frame) -> bool:
    """A narrow law holds so few floats that two draws may be the same one."""
    match element_domain(law):
        case Term("uniform", (low, high)):
            return bool(np.all(frame(high) - frame(low) > _WIDE * abs(frame(high))))
        case Term("chi2", (degrees,)):
            return bool(np.all(frame(degrees) * _WIDE**2 < 1))
    return is_drawn_exactly(law)


def batch_of(frame: Frame, *parameters: Value) -> Shape:
    """The frame's batch axes, of length 1 where no parameter varies: those points share their draws."""
    return np.broadcast_shapes((1,) * len(frame.batch), *map(np.shape, parameters))


def element_shape(law: Term, frame: Frame) -> Shape:
    return frame.shape(law.sort.element if isinstance(law.sort, Law) else law.sort)


def _shape(law: Term, frame: Frame, leading: Shape, *parameters: Value) -> Shape:
    shape = (*leading, *batch_of(frame, *parameters), *element_shape(law, frame))
    require_room(*shape)
    frame.numbers.meter.charge(10 + np.prod(shape) / (15 if parameters else 60))
    return shape


@sampler("list")
def _list(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    entries = draw(law.args[0], frame, rng, (*leading, element_shape(law, frame)[0]))
    return np.moveaxis(entries, len(leading), len(leading) + len(frame.batch))


@sampler("normal", is_exact=True)
def _normal(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    return rng.standard_normal(_shape(law, frame, leading))


@sampler("rademacher", is_exact=True)
def _rademacher(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    return np.where(rng.random(_shape(law, frame, leading)) < 0.5, -1.0, 1.0)


@sampler("sphere")
def _sphere(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    gaussian = _normal(law, frame, rng, leading)
    return gaussian / np.linalg.norm(gaussian, axis=-2, keepdims=True)


@sampler("haar")
def _haar(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    gaussian = _normal(law, frame, rng, leading)
    frame.numbers.meter.charge(gaussian.size * (1 + gaussian.shape[-1] / 100) / 10)
    q, r = np.linalg.qr(gaussian)
    # LAPACK's choice of signs is not uniform.
    return q * np.sign(np.diagonal(r, axis1=-2, axis2=-1))[..., None, :]


@sampler("uniform", is_exact=True)
def _uniform(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    low, high = map(frame, law.args)
    valid = high - low > _NARROWEST * np.maximum(abs(low), abs(high)) + _SMALLEST_WIDTH
    return np.where(valid, low + rng.random(_shape(law, frame, leading)) * (high - low), np.nan)


@sampler("randint", is_exact=True)
def _randint(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    low, high = map(frame, law.args)
    valid = (high - low < _MOST_MEMBERS) & (np.maximum(abs(low), abs(high)) < _LARGEST_INTEGER)
    return np.where(valid, low + np.floor(rng.random(_shape(law, frame, leading)) * (high - low + 1)), np.nan)


@sampler("chi2", is_exact=True)
def _chi2(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    degrees = frame(law.args[0])
    valid = (degrees >= _FEWEST_DEGREES) & (degrees <= MOST_DEGREES)
    draws = rng.chisquare(np.where(valid, degrees, 1), _shape(law, frame, leading, degrees))
    return np.where(valid, draws, np.nan)


@sampler("beta_law")
def _beta(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    a, b = map(frame, law.args)
    # With b below 1/2, a share of the draws that matters would round to 1.
    valid = (2 * a >= _FEWEST_DEGREES) & (2 * b >= 1) & (a <= _MOST_LOPSIDED * b) & (a + b <= MOST_DEGREES)
    draws = rng.beta(np.where(valid, a, 1), np.where(valid, b, 1), _shape(law, frame, leading, a, b))
    return np.where(valid, draws, np.nan)


@sampler("binomial_law", is_exact=True)
def _binomial(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
    count, chance = map(frame, law.args)
    valid = (count >= 0) & (count <= _MOST_TRIALS) & np.isfinite(chance)
    trials, chances = np.where(valid, count, 0).astype(np.int64), np.where(valid, np.clip(chance, 0, 1), 0)
    shape = _shape(law, frame, leading, count, chance)
    draws = np.where(valid, rng.binomial(trials, chances, shape), np.nan)
    is_rare = (count > _MOST_TRIALS) & (chance >= 0) & (chance <= _RARE) & (count * chance <= _LARGEST_RATE)
    if not np.any(is_rare):
        return draws
    return np.where(is_rare, rng.poisson(np.where(is_rare, count * chance, 0), shape), draws)


@sampler("wishart")
def _wishart(law: Term, frame: Frame, rng: np.random.Generator, leading: Shape) -> Value:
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
