"""Where to look: batches of coordinates that are simple, ordinary, extreme or patterned."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from boundcheck.evaluate.floats.arrays import lifted
from boundcheck.evaluate.numbers import Value
from boundcheck.search.sample.charts import EDGE, Kind, Shape

_END = EDGE + 5
_SIMPLE = {
    Kind.SIGNED: np.arcsinh([0, 0, 0, 0, 1, 1, 1, 1, -1, -1, -1, 2, -2, 3, 0.5, -0.5]),
    Kind.TILT: np.arcsinh([0, 0, 0, 0, 0, 0, 1, 1, 1, -1, -1, 2]),
    Kind.POSITIVE: np.r_[[-_END] * 4, np.log([1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 1 / 2, 1 / 4, 10, 0.1])],
    Kind.FRACTION: np.r_[[-_END, _END] * 3, np.log([1, 1, 1, 3, 1 / 3, 2, 1 / 2, 9, 1 / 9])],
    Kind.SCALE: np.array([0.0] * 10 + [math.log(1 / 2)]),
}
_SLACKS = np.array([-_END] * 4 + [0.0] * 4 + [-2, -4, -8, -14])
_CHOICES = [0.5] * 5 + [1.5, 1.5, 2.5, 3.5]
_FAR = np.log([1e3, 1e6, 1e9, 1e12])  # in every batch, so that even a short search goes far out
Rng = np.random.Generator
Layout = Sequence[tuple[Kind, Shape]]
Style = Callable[[Rng, Kind, Shape], Value]  # the shape's first axis is the batch


def _per_point(values: Value, shape: Shape) -> Value:
    return lifted(values, len(shape) - 1)


def simple(rng: Rng, kind: Kind, shape: Shape) -> Value:
    """Small integers, simple fractions and the ends of intervals."""
    return rng.choice(_SIMPLE[kind], shape)


def ordinary(rng: Rng, kind: Kind, shape: Shape) -> Value:
    return rng.standard_normal(shape) * (1.7 if kind == Kind.FRACTION else 1.0)


def nearly_simple(rng: Rng, kind: Kind, shape: Shape) -> Value:
    size = _per_point(10 ** rng.uniform(-6, -0.5, shape[0]), shape)
    base = simple(rng, kind, shape)
    inside = np.where(np.abs(base) > EDGE, -np.sign(base) * np.log(size), base)
    return inside + size * rng.standard_normal(shape)


def extreme(rng: Rng, kind: Kind, shape: Shape) -> Value:
    """Entries spread over many orders of magnitude, some of them on the boundary."""
    spread = _per_point(rng.choice([1.5, 3.0, 3.0, 6.0, 12.0], shape[0]), shape)
    logs = spread * rng.standard_normal(shape)
    logs[rng.random(shape) < _per_point(rng.choice([0, 0, 0.25], shape[0]), shape)] = -_END
    if kind == Kind.SCALE:
        return np.maximum(logs, -12)
    return _from_logs(kind, -np.abs(logs) if kind == Kind.TILT else logs, rng.integers(0, 2, shape) * 2 - 1)


def patterned(rng: Rng, kind: Kind, shape: Shape) -> Value:
    """Along one axis: constant, a power law, geometric, a step or a spike, in either direction."""
    long_axes = [axis for axis in range(1, len(shape)) if shape[axis] > 1]
    if not long_axes or kind == Kind.TILT:
        plain = (simple if rng.random() < 0.5 else ordinary)(rng, kind, shape)
        # No large matrix is diagonal by chance.
        return plain * _per_point(rng.random(shape[0]) < 0.5, shape) if long_axes else plain
    if kind == Kind.SIGNED and long_axes[-2:] == [len(shape) - 2, len(shape) - 1] and rng.random() < 0.6:
        return _classical_matrices(rng, shape)
    axis, count = rng.choice(long_axes), shape[0]
    length = shape[axis]
    place = np.where(rng.random((count, 1)) < 0.7, np.arange(length), np.arange(length)[::-1])
    slope = rng.choice([-2, -1, -1, -0.5, -0.5, 0.5, 1, 2], (count, 1))
    slope *= rng.choice([1, 1, 0.9, 0.3], (count, 1))
    cut, depth = rng.integers(0, length, (count, 1)), rng.choice([-_END, -6, -2, -0.7], (count, 1))
    power_law, geometric = slope * np.log1p(place), slope * place * min(1, 20 / length)
    curves = [0.0 * place, power_law, geometric, depth * (place > cut), depth * (place != cut)]
    logs = np.choose(rng.choice(5, (count, 1), p=[0.2, 0.35, 0.2, 0.15, 0.1]), curves)
    logs = logs + rng.choice([0, 0, 1, 3], (count, 1)) * rng.standard_normal((count, 1))
    alternating = np.where(rng.random((count, 1)) < 0.25, 1 - 2 * (place % 2), 1)
    signs = alternating * rng.choice([1, 1, -1], (count, 1))
    along = [count] + [length if k == axis else 1 for k in range(1, len(shape))]
    return np.broadcast_to(_from_logs(kind, logs.reshape(along), signs.reshape(along)), shape)


def _classical_matrices(rng: Rng, shape: Shape) -> Value:
    """The identity, a shift, a triangle of ones, Hilbert's two matrices and a cosine transform."""
    i, j = np.indices(shape[-2:])
    cosines = np.cos(np.pi * (i + 0.5) * (j + 0.5) / max(shape[-2:]))
    matrices = np.array([i == j, i + 1 == j, i <= j, 1 / (i + j + 1), 1 / (j - i + 0.5), cosines])
    return np.arcsinh(matrices[rng.integers(len(matrices), size=shape[:-2])])


def _from_logs(kind: Kind, logs: Value, signs: Value) -> Value:
    if kind in (Kind.SIGNED, Kind.TILT):
        return signs * np.arcsinh(np.where(logs > -EDGE, np.exp(np.minimum(logs, 60)), 0))
    return signs * logs if kind == Kind.FRACTION else logs


STYLES: tuple[Style, ...] = (simple, ordinary, extreme, nearly_simple, patterned)
PLAIN_STYLES: tuple[Style, ...] = (simple, ordinary)


def propose(
    rng: Rng, layout: Layout, count: int, styles: Sequence[Style], literals: Sequence[float]
) -> Value:
    """`count` rows of coordinates. Each style has an equal block of rows, and some rows mix the styles."""
    sizes = [len(block) for block in np.array_split(range(count), len(styles))]
    mixed = np.flatnonzero(rng.random(count) < (0.4 if len(styles) > 1 else 0))
    columns: list[Value] = []
    latest: dict[tuple[Kind, Shape], Value] = {}
    for kind, shape in layout:
        if kind in (Kind.SLACK, Kind.CHOICE):
            columns.append(rng.choice(_SLACKS if kind == Kind.SLACK else _CHOICES, (count, 1)))
            continue
        blocks = [style(rng, kind, (size, *shape)) for style, size in zip(styles, sizes, strict=True) if size]
        field = np.concatenate(blocks).reshape(count, math.prod(shape))
        field[mixed] = field[rng.permutation(mixed)]
        if not shape and len(literals) and kind in (Kind.SIGNED, Kind.POSITIVE):
            _near_literals(rng, kind, field, mixed[rng.random(len(mixed)) < 0.15], literals)
        if not shape and kind == Kind.POSITIVE and len(styles) > 1 and count >= 20:
            field[rng.integers(count, size=4), 0] = _FAR
        if (kind, shape) in latest:  # equal and nearly equal variables are where many bounds are tight
            rows = mixed[rng.random(len(mixed)) < 0.15]
            blur = rng.choice([0, 1e-3, 0.1], (len(rows), 1))
            field[rows] = latest[kind, shape][rows] + blur * rng.standard_normal(field[rows].shape)
        latest[kind, shape] = field
        columns.append(field)
    return np.concatenate([np.zeros((count, 0)), *columns], axis=1)


def padded(rng: Rng, layout: Layout, rows: Value) -> Value:
    """The points with only a small leading block of each array kept, and zeros or the identity around it."""
    count, first = len(rows), 0
    kept, floor = rng.choice([1, 2, 2, 2, 3], (count, 1)), rng.choice([-_END, -_END, 0], (count, 1))
    for kind, shape in layout:
        field = rows[:, first : first + math.prod(shape)]
        first += math.prod(shape)
        if shape:
            is_outside = np.indices(shape).max(axis=0).ravel() >= kept
            np.copyto(field, floor if kind in (Kind.POSITIVE, Kind.FRACTION) else 0.0, where=is_outside)
    return rows


def _near_literals(rng: Rng, kind: Kind, field: Value, rows: Value, literals: Sequence[float]) -> None:
    logs = np.log(rng.choice(literals, len(rows))) * rng.choice([1, 1, -1, 0.5, 2], len(rows))
    field[rows, 0] = _from_logs(kind, logs, rng.choice([1, 1, -1], len(rows)))
