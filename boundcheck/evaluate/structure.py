"""Evaluators that build matrices and lists, and take them apart."""

import math

import numpy as np

from boundcheck.evaluate.frame import Frame, evaluates
from boundcheck.evaluate.numbers import Value, described
from boundcheck.support.meter import require_room
from boundcheck.support.signals import Ragged, Undefined
from boundcheck.terms.guards import is_defined, is_total
from boundcheck.terms.sizes import as_size, extent
from boundcheck.terms.sorts import Matrix, Scalar, rank
from boundcheck.terms.term import Term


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


def stacked(frame: Frame, entries: list[Value], element_rank: int) -> Value:
    if not frame.numbers.batched:
        return np.array(entries, dtype=object)
    return np.stack(np.broadcast_arrays(*entries), axis=-1 - element_rank)


def _pick(frame: Frame, entries: Value, key: Term, start: Term, element_rank: int) -> Value:
    if frame.numbers.batched:
        return gather(entries, frame(key) - frame(start), element_rank)
    offset = frame.integer(key) - frame.integer(start)
    if not 0 <= offset < len(entries):
        raise Undefined(f"the index {described(frame.integer(key))}, which is out of range,")
    return entries[offset]


@evaluates("item")
def _item(term: Term, frame: Frame) -> Value:
    owner, key = term.args
    if owner.op == "tabulate":
        return _one_of_table(owner, key, frame)
    entries = frame(owner)
    entries = entries[..., 0] if isinstance(owner.sort, Matrix) else entries
    return _pick(frame, entries, key, extent(owner)[0], rank(term.sort))


def _one_of_table(table: Term, key: Term, frame: Frame) -> Value:
    """Only the entry that is used is computed, so the others need not be defined."""
    body, index, start, stop = table.args
    if frame.numbers.batched:
        at = frame(key)
        valid = (frame(start) <= at) & (at < frame(stop)) & (at == np.floor(at))
        return np.where(lifted(valid, rank(body.sort)), frame.bind({index: at})(body), np.nan)
    if not frame.integer(start) <= frame.integer(key) < frame.integer(stop):
        raise Undefined(f"the index {described(frame.integer(key))}, which is out of range,")
    return frame.bind({index: frame(key)})(body)


@evaluates("entry")
def _entry(term: Term, frame: Frame) -> Value:
    matrix, row, column = term.args
    zero = extent(matrix)[0]
    return _pick(frame, _pick(frame, frame(matrix), row, zero, 1), column, zero, 0)


@evaluates("listed")
def _listed(term: Term, frame: Frame) -> Value:
    return stacked(frame, [frame(arg) for arg in term.args], rank(term.args[0].sort))


@evaluates("tabulate")
def _tabulate(term: Term, frame: Frame) -> Value:
    body, index, start, stop = term.args
    shape, first, element_rank = frame.shape(term.sort), frame.integer(start), rank(body.sort)
    if _hides_a_condition(stop):
        return _with_plain_sizes(term, frame, stop)
    require_room(*frame.batch, *shape)
    # Entries that are empty may still be undefined, though floats have no place for a NaN to show it.
    if not (math.prod(shape) if frame.numbers.batched else shape[0]):
        return frame.numbers.full(shape, 0)
    if frame.numbers.batched:
        try:
            entries = along_index(frame, body, index, first, shape[0])
            return np.moveaxis(entries, 0, -1 - element_rank)
        except Ragged:
            pass
    positions = map(frame.numbers.number, range(first, first + shape[0]))
    return stacked(frame, [frame.bind({index: at})(body) for at in positions], element_rank)


def _hides_a_condition(size: Term) -> bool:
    """Shapes come from sizes in their normal form, which may have lost a part that is undefined."""
    return size != as_size(size) and not is_total(size)


def _with_plain_sizes(term: Term, frame: Frame, size: Term) -> Value:
    plain = term.rebuilt(*(as_size(arg) if arg == size else arg for arg in term.args))
    return frame(Term("provided", [plain, is_defined(size)]))


def along_index(frame: Frame, body: Term, index: Term, first: int, count: int) -> Value:
    """The body for `count` values of the index at once, along a new first batch axis."""
    positions = lifted(np.arange(count, dtype=float) + first, len(frame.batch))
    value = with_axes(frame.bind({index: positions}, count)(body), 1 + len(frame.batch) + rank(body.sort))
    return np.broadcast_to(value, (count, *value.shape[1:]))


@evaluates("stack")
def _stack(term: Term, frame: Frame) -> Value:
    entries = frame(term.args[0])
    of_numbers = isinstance(getattr(term.args[0].sort, "element", None), Scalar)
    return entries[..., None] if of_numbers else entries[..., 0]


@evaluates("I", "zeros")
def _constant_matrix(term: Term, frame: Frame) -> Value:
    if size := next(filter(_hides_a_condition, term.args), None):
        return _with_plain_sizes(term, frame, size)
    shape = tuple(map(frame.size, term.args))
    return frame.numbers.identity(shape[0]) if term.op == "I" else frame.numbers.full(shape, 0)


@evaluates("transpose")
def _transpose(term: Term, frame: Frame) -> Value:
    return frame(term.args[0]).mT


@evaluates("diag")
def _diag(term: Term, frame: Frame) -> Value:
    matrix = frame(term.args[0])
    if matrix.shape[-1] != 1:
        return np.diagonal(matrix, axis1=-2, axis2=-1)[..., None]
    require_room(matrix.size, matrix.shape[-2])
    return np.where(np.eye(matrix.shape[-2], dtype=bool), matrix, frame.numbers.number(0))
