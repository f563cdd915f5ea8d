"""One visit to a task, as a map of second moments.

Write e = w − w* for the visited task's w*, s for e at the start, π for the chances of a sample's sources,
δⱼ = w*ⱼ − w* and H = Σ πⱼHⱼ. The mean gradient is g = He − Σ πⱼHⱼδⱼ, and a step on a batch of b is

    e ← e − ηg − ηλ(e − s) + ξ,    E ξξᵀ = (η²/b) (Σ πⱼ Mⱼ(E (e − δⱼ)(e − δⱼ)ᵀ) − E ggᵀ + σ²H),

where ξ has mean zero given the past. A constant enters as a diagonal factor of the vector of ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat

from boundcheck.studies.sgd.numerics.training import Training
from boundcheck.studies.sgd.numerics.variants.inputs import Inputs, Numbers
from boundcheck.studies.sgd.numerics.variants.moments import Moments

# Positions among the vectors. The ones are there only where the tasks differ in w*.
ERROR, ONES = 0, 1


class Source(NamedTuple):
    """A task that samples come from. `offset` is its w* less that of the visited task, if they differ."""

    inputs: Inputs
    chance: Any
    offset: Numbers | None


class _Step(NamedTuple):
    """What a step needs that depends on its size. `gradient` is ηg."""

    start: int  # the position of s
    total: int | None  # and of the vector that adds up the iterates, if one does yet
    rates: list[Any]
    pull: Any
    gradient: dict[int, Numbers]
    update: dict[int, Any]
    noise: Numbers


@dataclass(frozen=True, eq=False)
class Visit:
    """`number` reads a float in the arithmetic at hand. With `leaps`, equal steps are taken by squaring."""

    training: Training
    sources: list[Source]
    sigma: float
    number: Callable[[float], Any]
    leaps: bool = False

    def __call__(self, moments: Moments) -> Moments:
        N, tail, kept = self.training.N, self.training.average_last, list(range(moments.count))
        start = moments.count
        if self.training.l2:
            moments = moments.selected([*kept, ERROR])
        moments = self._steps(moments, range(N - tail + 1), start, None)
        if tail > 1:
            total = moments.count
            moments = moments.selected([*range(total), ERROR])
            moments = self._steps(moments, range(N - tail + 1, N), start, total)
            moments = moments.assigned(ERROR, {total: self.number(1) / tail})
            if moments.has_envelopes:
                moments.widen(moments.spreads())
        return moments.selected(kept)

    def _steps(self, moments: Moments, steps: range, start: int, total: int | None) -> Moments:
        # Only the variance takes in noise.
        is_noisy = np.arange(len(moments.blocks)) == 1
        prepare = lru_cache(maxsize=1)(partial(self._prepare, start, total))
        if self.leaps and len(self.training.etas) == 1:
            return _leap(partial(self._take, prepare(self.training.eta_at(0))), moments, len(steps))
        for t in steps:
            moments = self._take(prepare(self.training.eta_at(t)), moments, is_noisy)
        return moments

    def _prepare(self, start: int, total: int | None, size: float) -> _Step:
        eta, sigma = self.number(size), self.number(self.sigma)
        rates = [eta * source.inputs.unit for source in self.sources]
        pull = eta * self.number(self.training.l2)
        drift: Any = 0
        shifts = []
        for (inputs, chance, offset), rate in zip(self.sources, rates, strict=True):
            drift = inputs.H * (chance * rate) + drift
            if offset is not None:
                shifts.append(inputs.times(offset) * (chance * rate))
        identity = np.eye(len(drift), dtype=int) if drift.ndim == 2 else np.ones(len(drift), dtype=int)
        gradient, update = {ERROR: drift}, {ERROR: identity * (1 - pull) - drift}
        if shifts:
            update[ONES] = np.sum(shifts, axis=0)
            gradient[ONES] = -update[ONES]
        if self.training.l2:
            update[start] = pull
        return _Step(start, total, rates, pull, gradient, update, drift * (eta * sigma * sigma))

    def _take(self, step: _Step, moments: Moments, is_noisy: Numbers) -> Moments:
        scatter = -moments.of(step.gradient)
        for (inputs, chance, offset), rate in zip(self.sources, step.rates, strict=True):
            own = moments.blocks[:, ERROR, ERROR]
            miss = own if offset is None else moments.of({ERROR: 1, ONES: -offset})
            scatter += inputs.fourth(miss) * (chance * rate * rate)
        scatter[is_noisy] += step.noise
        after = moments.assigned(ERROR, step.update, scatter / self.training.batch)
        if step.total is not None:
            after = after.assigned(step.total, {step.total: 1, ERROR: 1})
        if moments.has_envelopes:
            after.widen(self._summed(step, moments))
        return after

    def _summed(self, step: _Step, before: Moments) -> Numbers:
        """The spreads that each vector would have after a step, if nothing in it cancelled."""
        spreads = before.spreads()
        error = spreads[:, ERROR]
        moved, squares = error * (1 + step.pull), np.zeros_like(error)
        if self.training.l2:
            moved += step.pull * spreads[:, step.start]
        for (inputs, chance, offset), rate in zip(self.sources, step.rates, strict=True):
            miss = error if offset is None else error + np.abs(offset) * spreads[:, ONES]
            reach = inputs.reach(miss) * rate
            moved += chance * reach
            squares += chance * reach**2
            if inputs.turning:
                squares += chance * rate**2 * inputs.turning * (miss**2).sum(axis=1, keepdims=True)
            if self.sigma:
                variances = inputs.H if before.is_diagonal else inputs.sizes**2
                squares[1] += variances * (chance * rate * (rate / inputs.unit * self.sigma**2))
        spreads[:, ERROR] = np.sqrt(moved**2 + squares / self.training.batch)
        if step.total is not None:
            spreads[:, step.total] += spreads[:, ERROR]
        return spreads


def _leap(take: Callable[[Moments, Numbers], Moments], moments: Moments, steps: int) -> Moments:
    """Equal steps in balls, as a power of the matrix that one step is on the distinct entries and a 1."""
    shape = moments.blocks.shape[1:]
    places = np.arange(moments.blocks[0].size).reshape(shape)
    mirrors = moments.transposed(places.swapaxes(0, 1))
    distinct, mirrored = places[places <= mirrors], mirrors[places <= mirrors]

    def unpacked(entries: Numbers) -> Moments:
        flat = np.empty((len(entries), places.size), dtype=object)
        flat[:, distinct] = flat[:, mirrored] = entries[:, :-1]
        return Moments(flat.reshape(-1, *shape))

    def packed(moments: Moments, last: Numbers) -> Any:
        entries = moments.blocks.reshape(len(last), -1)[:, distinct]
        return arb_mat(np.column_stack([entries, last]).tolist())

    units = np.eye(len(distinct) + 1, dtype=int) * arb(1)
    step = packed(take(unpacked(units), np.arange(len(units)) == len(distinct)), units[:, -1])
    return unpacked(np.array((packed(moments, units[-2:, -1]) * step**steps).tolist(), dtype=object))
