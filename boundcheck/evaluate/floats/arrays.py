"""Arrays with batch axes in front, and what the evaluators for floats need of their number system."""

import numpy as np

from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.support.meter import Meter
from boundcheck.terms.sorts import rank
from boundcheck.terms.term import Term


class Batched(Numbers):
    """Values are arrays of floats, and an undefined expression is NaN."""

    batched = True
    dtype = float
    heeds_cutoffs = True  # a sample computes again the draws on which a cutoff acted

    def __init__(self, meter: Meter | None = None) -> None:
        super().__init__(meter)
        self.draws: Draws | None = Draws()


def with_axes(value: Value, count: int) -> Value:
    """The value with leading axes of length 1 added, to make `count` in all."""
    return np.reshape(value, (1,) * (count - np.ndim(value)) + np.shape(value))


def lifted(scalars: Value, element_rank: int) -> Value:
    """A batch of scalars shaped to broadcast against a batch of values of that rank."""
    return np.reshape(scalars, np.shape(scalars) + (1,) * element_rank)


def gather(entries: Value, offset: Value, element_rank: int) -> Value:
    """From a batch of lists, the entries at a batch of offsets. NaN where there is none."""
    axis, length = -1 - element_rank, entries.shape[-1 - element_rank]
    if not isinstance(offset, np.ndarray) and 0 <= offset < length and offset % 1 == 0:
        return entries[(..., int(offset)) + (slice(None),) * element_rank]
    valid = (offset >= 0) & (offset < length) & (offset == np.floor(offset))
    if length == 0:
        return entries.sum(axis=axis) * np.nan
    positions = lifted(np.where(valid, offset, 0).astype(int), 1 + element_rank)
    axes = max(entries.ndim, positions.ndim)
    taken = np.take_along_axis(with_axes(entries, axes), with_axes(positions, axes), axis).squeeze(axis)
    return taken if np.all(valid) else np.where(lifted(valid, element_rank), taken, np.nan)


def stacked(entries: list[Value], element_rank: int) -> Value:
    return np.stack(np.broadcast_arrays(*entries), axis=-1 - element_rank)


def along_index(frame: Frame, body: Term, index: Term, first: int, count: int) -> Value:
    """The body for `count` values of the index at once, along a new first batch axis."""
    positions = lifted(np.arange(count, dtype=float) + first, len(frame.batch))
    value = with_axes(frame.bind({index: positions}, count)(body), 1 + len(frame.batch) + rank(body.sort))
    return np.broadcast_to(value, (count, *value.shape[1:]))
