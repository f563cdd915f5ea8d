"""Draws from each law, in floats."""

from collections.abc import Callable

import numpy as np

from boundcheck.lowering.frame import Frame
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.signals import Unsupported, require_room
from boundcheck.symbolic.sorts import Law
from boundcheck.symbolic.term import Term

Shape = tuple[int, ...]
Sampler = Callable[[Term, Frame, np.random.Generator, Shape], Value]
_SAMPLERS: dict[str, Sampler] = {}
_MAX_COUNT = 2.0**62


def sampler(*ops: str) -> Callable[[Sampler], Sampler]:
    """Register how laws are drawn from.

    A sampler takes the law, a frame, a generator and a shape `lead`. It returns independent draws whose
    axes are `lead`, then `batch_of` its parameters, then those of one value.
    """

    def register(function: Sampler) -> Sampler:
        _SAMPLERS.update(dict.fromkeys(ops, function))
        return function

    return register


def draw(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    if law.op not in _SAMPLERS:
        raise Unsupported(f"no way to draw from {law.op}")
    return _SAMPLERS[law.op](law, frame, rng, lead)


def batch_of(frame: Frame, *parameters: Value) -> Shape:
    """The frame's batch axes, of length 1 where no parameter varies: those points share their draws."""
    return np.broadcast_shapes((1,) * len(frame.batch), *map(np.shape, parameters))


def element_shape(law: Term, frame: Frame) -> Shape:
    return frame.shape(law.sort.element if isinstance(law.sort, Law) else law.sort)


def _shape(law: Term, frame: Frame, lead: Shape, *parameters: Value) -> Shape:
    shape = (*lead, *batch_of(frame, *parameters), *element_shape(law, frame))
    require_room(*shape)
    frame.numbers.meter.charge(10 + np.prod(shape) / (15 if parameters else 60))
    return shape


@sampler("list")
def _list(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    entries = draw(law.args[0], frame, rng, (*lead, element_shape(law, frame)[0]))
    return np.moveaxis(entries, len(lead), len(lead) + len(frame.batch))


@sampler("normal")
def _normal(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    return rng.standard_normal(_shape(law, frame, lead))


@sampler("rademacher")
def _rademacher(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    return np.where(rng.random(_shape(law, frame, lead)) < 0.5, -1.0, 1.0)


@sampler("sphere")
def _sphere(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    gaussian = _normal(law, frame, rng, lead)
    return gaussian / np.linalg.norm(gaussian, axis=-2, keepdims=True)


@sampler("haar")
def _haar(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    gaussian = _normal(law, frame, rng, lead)
    frame.numbers.meter.charge(gaussian.size * (1 + gaussian.shape[-1] / 100) / 10)
    q, r = np.linalg.qr(gaussian)
    # LAPACK's choice of signs is not uniform.
    return q * np.sign(np.diagonal(r, axis1=-2, axis2=-1))[..., None, :]


@sampler("uniform", "randint")
def _uniform(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    low, high = map(frame, law.args)
    unit = rng.random(_shape(law, frame, lead))
    if law.op == "uniform":
        return low + unit * (high - low)
    # Past this many members, a float's 53 bits no longer make them equally likely.
    return np.where(high - low < 2.0**32, low + np.floor(unit * (high - low + 1)), np.nan)


@sampler("chi2", "beta_law")
def _gamma_family(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    shapes = [np.where(shape > 0, shape, 1) for shape in map(frame, law.args)]
    size = _shape(law, frame, lead, *shapes)
    return rng.chisquare(shapes[0], size) if law.op == "chi2" else rng.beta(shapes[0], shapes[1], size)


@sampler("binomial_law")
def _binomial(law: Term, frame: Frame, rng: np.random.Generator, lead: Shape) -> Value:
    count, chance = map(frame, law.args)
    valid = (count >= 0) & (count < _MAX_COUNT) & np.isfinite(chance)
    trials, chances = np.where(valid, count, 0).astype(np.int64), np.where(valid, np.clip(chance, 0, 1), 0)
    return np.where(valid, rng.binomial(trials, chances, _shape(law, frame, lead, count, chance)), np.nan)
