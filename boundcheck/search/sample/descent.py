"""Lowering the margin from several starts at once: by mutation, which copes with anything, and by BFGS."""

from collections.abc import Callable, Iterator

import numpy as np

from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.numbers import Value
from boundcheck.search.sample.charts import EDGE, Kind
from boundcheck.search.sample.landscape import Landscape

Score = Callable[[Value], Value]
_STEP_LENGTHS = 2.0 ** np.array([3, 2, 1, 0, -1, -2, -3.5, -5, -8, -12])
_MEMORY = 12
_MOST_FOR_GRADIENTS = 300


def descend(landscape: Landscape, score: Score, points: Value, scores: Value, end: float) -> Iterator[bool]:
    """Improve the points in place, one step for each item taken, until the meter reads `end`."""
    meter, rng, dimension = landscape.meter, landscape.rng, landscape.dimension
    if not dimension:
        return
    per_step = landscape.affordable((end - meter.spent) / 20, 2000)
    is_smooth = dimension <= _MOST_FOR_GRADIENTS and not landscape.draws.used
    polished = min(len(points), per_step // dimension or int(3 * per_step > dimension)) if is_smooth else 0
    turn = meter.spent + (end - meter.spent) * (rng.choice([0, 0, 0.4, 1]) if polished else 1)
    generations = _evolve(landscape, score, points, scores, min(24, max(2, per_step // len(points))))
    while meter.spent < turn:
        yield next(generations)
    if polished:
        chosen = rng.permutation(np.argsort(scores, kind="stable")[: 2 * polished])[:polished]
        subset, values = points[chosen], scores[chosen]
        steps = _polish(landscape, score, subset, values)
        while meter.spent < end and next(steps, False):
            points[chosen], scores[chosen] = subset, values
            yield True


def _evolve(landscape: Landscape, score: Score, points: Value, scores: Value, brood: int) -> Iterator[bool]:
    """Improve each point on its own, in place, one generation at a time."""
    rng, islands = landscape.rng, np.arange(len(points))
    steps = np.full(len(points), 0.5)
    drift = np.zeros_like(points)
    fresh = landscape.propose(landscape.affordable(1e9, 64))
    while True:
        sizes = steps[:, None] * np.exp(1.2 * rng.standard_normal((len(points), brood)))
        children = _mutated(landscape, points, sizes, drift, fresh)
        results = score(children.reshape(-1, landscape.dimension)).reshape(len(points), brood)
        best = results.argmin(axis=1)
        better = results[islands, best] < scores
        steps = np.clip(np.where(better, np.sqrt(steps * sizes[islands, best]) * 1.2, steps / 2), 1e-7, 3)
        drift[better] = drift[better] / 2 + np.clip(children[islands, best] - points, -2, 2)[better]
        points[better], scores[better] = children[islands, best][better], results[islands, best][better]
        yield True


def _mutated(landscape: Landscape, points: Value, sizes: Value, drift: Value, fresh: Value) -> Value:
    rng, dimension = landscape.rng, landscape.dimension
    shape = (*sizes.shape, dimension)
    landscape.meter.charge(250 + np.prod(shape) / 20)
    parents, kind = points[:, None, :], rng.random((*sizes.shape, 1))
    in_field = landscape.field_of == rng.choice(landscape.field_of, (*sizes.shape, 1))
    few = rng.random(shape) < 1.5 / dimension
    moved = np.where(kind < 0.35, True, np.where(kind < 0.5, in_field, few))
    # A small entry is changed in proportion to itself half of the time, which keeps its order of magnitude.
    unit = np.where(rng.random((*sizes.shape, 1)) < 0.5, np.clip(np.abs(parents), 1e-9, 1), 1)
    children = parents + moved * unit * sizes[..., None] * rng.standard_normal(shape)
    pace = rng.standard_normal((*sizes.shape, 1))
    children = np.where(kind < 0.1, children + np.abs(pace) * 2 * drift[:, None, :], children)
    children = np.where((kind > 0.7) & (kind < 0.76), parents + in_field * pace * sizes[..., None], children)
    jumps = fresh[rng.integers(len(fresh), size=sizes.shape)]
    return np.where((kind > 0.82) & np.where(kind > 0.95, in_field, few), jumps, children)


def _smoothed(scores: Value) -> Value:
    """Margins as half the log of the sides' ratio, which keeps its slope where a margin nears ±1."""
    return np.where(scores < TIE, np.arctanh(np.clip(scores, -1 + 1e-15, 1 - 1e-15)), 20 + scores)


def _polish(landscape: Landscape, score: Score, points: Value, scores: Value) -> Iterator[bool]:
    """Limited-memory BFGS on each point, in place. Gradients and line searches are each one batch."""
    count, dimension = points.shape
    rows = np.arange(count)
    continuous = np.array([kind != Kind.CHOICE for kind, _ in landscape.layout])[landscape.field_of]
    history: list[tuple[Value, Value]] = []
    step = gradient = np.zeros_like(points)
    stalls = np.zeros(count)
    while (stalls < 2).any():
        landscape.meter.charge(150 + 25 * len(history) + count * dimension**2 / 150)
        nudge = 1e-6 * np.clip(np.abs(points), 1e-2, 1)
        probes = score((points[:, None, :] + nudge[:, None, :] * np.eye(dimension)).reshape(-1, dimension))
        rise = _smoothed(probes.reshape(count, dimension)) - _smoothed(scores)[:, None]
        slope = np.where((np.abs(rise) < 1e-2) & continuous & (np.abs(points) < EDGE), rise / nudge, 0)
        if step.any():
            history = [*history[-_MEMORY:], (step, slope - gradient)]
        gradient = slope
        direction = _direction(gradient, history, stalls > 0)
        trials = points[:, None, :] + _STEP_LENGTHS[:, None] * direction[:, None, :]
        results = score(trials.reshape(-1, dimension)).reshape(count, -1)
        best = results.argmin(axis=1)
        better = results[rows, best] < scores
        gain = _smoothed(scores) - _smoothed(results[rows, best])
        stalls = np.where(gain > 1e-7 * np.abs(_smoothed(scores)), 0, stalls + 1)
        step = np.where(better[:, None], trials[rows, best] - points, 0)
        points += step
        scores[better] = results[rows, best][better]
        yield True


def _direction(gradient: Value, history: list[tuple[Value, Value]], restart: Value) -> Value:
    def dot(a: Value, b: Value) -> Value:
        return (a * b).sum(axis=1, keepdims=True)

    direction, weights = -gradient, []
    scale = steepest = 0.3 / (np.abs(gradient).max(axis=1, keepdims=True) + 1e-300)
    pairs = [(s, y, np.where(dot(s, y) > 1e-200, 1 / np.maximum(dot(s, y), 1e-200), 0)) for s, y in history]
    for s, y, inverse in reversed(pairs):
        weights.append(inverse * dot(s, direction))
        direction = direction - weights[-1] * y
    for s, y, inverse in pairs:
        scale = np.where(inverse > 0, dot(s, y) / (dot(y, y) + 1e-300), scale)
    direction = direction * scale
    for (s, y, inverse), weight in zip(pairs, reversed(weights), strict=True):
        direction = direction + s * (weight - inverse * dot(y, direction))
    direction = np.nan_to_num(np.where(restart[:, None], -gradient * steepest, direction))
    return direction / np.maximum(1, np.abs(direction).max(axis=1, keepdims=True) / 2)
