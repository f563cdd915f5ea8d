"""Sample means in floats. A seed gives every point the same draws, so that margins vary smoothly.

An estimate is NaN wherever it would mislead: for a mean that may be infinite, a law outside its sampler's
range, or draws that a cutoff has changed and that cannot be computed again without it.
"""

from collections.abc import Iterator

import numpy as np

from boundcheck.evaluate.draws import Draws, fixed_parts
from boundcheck.evaluate.floats.arrays import Batched, lifted
from boundcheck.evaluate.floats.cutoffs import UncutFrame
from boundcheck.evaluate.floats.finite_means import has_finite_mean
from boundcheck.evaluate.floats.outcomes import outcome_values, sample_frames
from boundcheck.evaluate.floats.single_draws import recomputed, roughly
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.evaluate.probability.samplers import out_of_range
from boundcheck.support.signals import NoValue
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import Scalar, rank
from boundcheck.terms.term import Term, is_random, randoms

_RECOMPUTING = 1000  # work for each draw of the sample at one point, and a tenth of that in a large batch


def sample_mean(average: Term, frame: Frame[Batched], draws: Draws) -> Value:
    body, total = average.args[0], 0.0
    trusted = set(fixed_parts(body))
    if not frame.numbers.heeds_cutoffs:
        trusted.update(body.walk())
    for drawn in sample_frames(average, frame, draws):
        sample = UncutFrame({symbol: drawn(symbol) for symbol in randoms(body)}, drawn.batch, frame, trusted)
        values = outcome_values(average, sample)
        if sample.cut:
            values = _recomputed_where_cut(average, sample, values, draws)
        total = total + values.sum(axis=0)
        if average.op == "P":
            _note_ratios(body, sample, draws)
    if np.isnan(total).any():
        draws.refusal = out_of_range(randoms(body), sample) or draws.refusal
    if average.op == "P" or np.all(is_finite := has_finite_mean(average, frame, draws)):
        return total / draws.count
    draws.refusal = draws.refusal or "a mean that may be infinite"
    return np.where(lifted(is_finite, rank(average.sort)), total / draws.count, np.nan)


def _recomputed_where_cut(average: Term, sample: Frame, values: Value, draws: Draws) -> Value:
    """Draws on which a cutoff acted are computed again in balls, as far as a little work allows."""
    meter = sample.numbers.meter
    is_missing = np.isnan(values).any(axis=tuple(range(-rank(average.sort), 0)))
    if not is_missing.any() or any(symbol.op == "family" for symbol in average.free):
        return values
    values, counts = values.copy(), is_missing.sum(axis=0)
    end = meter.spent + len(values) * _RECOMPUTING * max(0.1, 1 / counts.size)
    for flat in np.argsort(counts, axis=None, kind="stable")[np.count_nonzero(counts == 0) :]:
        if meter.spent > end:
            break
        point = np.unravel_index(flat, counts.shape)
        places = [(int(row), *map(int, point)) for row in np.flatnonzero(is_missing[:, *point])]
        for place, value in _in_balls(average, sample, places, end):
            values[place] = value
    if np.isnan(values).any():
        draws.refusal = "a matrix that floats cannot tell from a singular or a symmetric one"
    return values


def _in_balls(
    average: Term, sample: Frame, places: list[tuple[int, ...]], end: float
) -> Iterator[tuple[tuple[int, ...], Value]]:
    """The values at these draws of one point, until one cannot be found or the work is spent."""

    def at(symbol: Term, place: tuple[int, ...]) -> Value:
        value = sample(symbol)
        element = np.shape(value)[np.ndim(value) - rank(symbol.sort) :]
        return np.broadcast_to(value, sample.batch + element)[place]

    numbers, variables = DivergenceAwareBalls(meter=sample.numbers.meter), randoms(average.args[0])
    if not all(np.isfinite(at(symbol, places[0])).all() for symbol in (*average.free, *variables)):
        return
    with numbers.active():
        frame = Frame(numbers, {symbol: roughly(numbers, at(symbol, places[0])) for symbol in average.free})
        for place in places:
            try:
                with numbers.meter.at_most(end - numbers.meter.spent):
                    value = recomputed(average, frame, {symbol: at(symbol, place) for symbol in variables})
            except NoValue:
                return
            if np.isnan(value).any():
                return
            yield place, value


def _note_ratios(event: Term, sample: Frame, draws: Draws) -> None:
    for link in conjuncts(event.args[0] if event.op == "not" else event):
        if link.op in ("le", "lt") and isinstance(link.args[0].sort, Scalar) and is_random(link):
            small, large = map(sample, link.args)
            ratios = np.asarray(small / large)
            if (ratios := ratios[(large > 0) & np.isfinite(ratios)]).size:
                seen = -np.inf if draws.event_ratio is None else draws.event_ratio
                draws.event_ratio = max(seen, float(ratios.max()))
