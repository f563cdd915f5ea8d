"""The table of evaluators for floats, with those for powers, lists, recurrences and operators."""

import math
from contextlib import suppress

import numpy as np

from boundcheck.evaluate import shared
from boundcheck.evaluate.floats.arrays import along_index, gather, lifted, stacked, with_axes
from boundcheck.evaluate.floats.folds import FOLDS
from boundcheck.evaluate.floats.logic import LOGIC
from boundcheck.evaluate.floats.means import MEANS
from boundcheck.evaluate.frame import Evaluators, Frame
from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.evaluate.operators import by_its_matrix, flattened, step_by_step, unflattened
from boundcheck.evaluate.recurrences import Key, Members, family_name
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.meter import require_room
from boundcheck.support.signals import Ragged
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import Matrix, Scalar, rank
from boundcheck.terms.term import Term

BATCHED = Evaluators(shared.SHARED, FOLDS, LOGIC, MEANS)


def natural(n: Value) -> Value:
    return np.where((n >= 0) & (n == np.floor(n)), n, np.nan)


@BATCHED.of("log")
def _log(term: Term, frame: Frame) -> Value:
    (operand,) = term.args
    if operand.op != "factorial":
        return shared.function_value(term, frame)
    from scipy.special import gammaln

    return gammaln(natural(frame(operand.args[0])) + 1)  # the factorial itself soon overflows


@BATCHED.of("pow")
def _power(term: Term, frame: Frame) -> Value:
    (base, exponent), numbers = term.args, frame.numbers
    if isinstance(base.sort, Scalar):
        if (power := shared.even_power_of_root(term, frame)) is None:
            return numbers.functions["pow"](frame(base), frame(exponent))
        return power + 0 * frame(base) if base.op == "sqrt" else power
    matrix, exponents = frame(base), frame(exponent)
    is_whole = exponents % 1 == 0
    if np.ndim(exponents) == 0 and is_whole:
        power = shared.matrix_power(term, numbers, matrix, int(exponents))
        return power if exponents else power + 0 * matrix
    if not np.any(is_whole):
        return numbers.spectral_power(matrix, exponents, is_symmetric(base))
    power = _whole_powers(numbers, matrix, np.where(is_whole, exponents, 0))
    if np.all(is_whole):
        return power
    fractional = numbers.spectral_power(matrix, exponents, is_symmetric(base))
    return np.where(shared.as_factor(is_whole), power, fractional)


def _whole_powers(numbers: Numbers, matrix: Value, exponents: Value) -> Value:
    if (exponents < 0).any():
        inverse = numbers.matrix_functions["inv"](matrix, False)
        matrix = np.where(shared.as_factor(exponents < 0), inverse, matrix)
    total = numbers.identity(matrix.shape[-1]) + 0 * matrix
    remaining = np.abs(exponents)
    while (remaining > 0).any():
        total = np.where(shared.as_factor(remaining % 2 == 1), numbers.matmul(total, matrix), total)
        matrix, remaining = numbers.matmul(matrix, matrix), remaining // 2
        numbers.meter.charge(15 + np.size(total) / 50)
    return total


@BATCHED.of("norm")
def _norm(term: Term, frame: Frame) -> Value:
    matrix = frame(term.args[0])
    return np.sqrt(shared.sum_of_entries(matrix * matrix, frame.numbers))


@BATCHED.of("item")
def _item(term: Term, frame: Frame) -> Value:
    owner, key = term.args
    if owner.op != "tabulate":
        entries = frame(owner)[..., 0] if isinstance(owner.sort, Matrix) else frame(owner)
        return gather(entries, frame(key) - frame(extent(owner)[0]), rank(term.sort))
    # Only the entry that is used is computed, so the others need not be defined.
    body, index, start, stop = owner.args
    at = frame(key)
    valid = (frame(start) <= at) & (at < frame(stop)) & (at == np.floor(at))
    return np.where(lifted(valid, rank(body.sort)), frame.bind({index: at})(body), np.nan)


@BATCHED.of("entry")
def _entry(term: Term, frame: Frame) -> Value:
    matrix, row, column = map(frame, term.args)
    return gather(gather(matrix, row, 1), column, 0)


@BATCHED.of("listed")
def _listed(term: Term, frame: Frame) -> Value:
    return stacked([frame(entry) for entry in term.args], rank(term.args[0].sort))


@BATCHED.of("tabulate")
def _tabulate(term: Term, frame: Frame) -> Value:
    body, index, start, stop = term.args
    shape, first, element_rank = frame.shape(term.sort), frame.integer(start), rank(body.sort)
    if shared.hides_a_condition(stop):
        return shared.with_plain_sizes(term, frame, stop)
    require_room(*frame.batch, *shape)
    # Entries that are empty may still be undefined, but there is no place for a NaN to show it.
    if not math.prod(shape):
        return frame.numbers.full(shape, 0)
    with suppress(Ragged):
        return np.moveaxis(along_index(frame, body, index, first, shape[0]), 0, -1 - element_rank)
    positions = map(frame.numbers.number, range(first, first + shape[0]))
    return stacked([frame.bind({index: at})(body) for at in positions], element_rank)


@BATCHED.of("member", "own")
def _member(term: Term, frame: Frame) -> Value:
    owner, *subscripts = term.args
    members: Members = frame(owner)
    name, places = family_name(term), [frame(subscript) for subscript in subscripts]
    if not any(map(np.ndim, places)):
        key: Key = name, tuple(map(float, places))
        if members.is_defined(key):
            return members.values_at(term, [key])[0]
        return np.full(frame.shape(term.sort), np.nan)
    grid = np.stack(np.broadcast_arrays(*places), axis=-1)
    distinct, which = np.unique(grid.reshape(-1, len(places)), axis=0, return_inverse=True)
    keys = [(name, tuple(place)) for place in distinct.tolist()]
    found = iter(members.values_at(term, [key for key in keys if members.is_defined(key)]))
    blank = np.full(frame.shape(term.sort), np.nan)
    table = stacked([next(found) if members.is_defined(key) else blank for key in keys], rank(term.sort))
    frame.numbers.meter.charge(3 * len(keys))
    return gather(table, which.reshape(grid.shape[:-1]), rank(term.sort))


@BATCHED.of("map")
def _as_matrix(term: Term, frame: Frame) -> Value:
    body, variable = term.args
    size = frame.shape(variable.sort)[0]
    require_room(*frame.batch, size**4)
    basis = frame.numbers.identity(size**2).reshape(size**2, size, size)
    spread = basis[lifted(np.arange(size**2), len(frame.batch))]
    images = with_axes(frame.bind({variable: spread}, size**2)(body), 3 + len(frame.batch)) + 0 * spread
    return np.moveaxis(images.reshape(*images.shape[:-2], size**2), 0, -1)


@BATCHED.of("apply")
def _apply(term: Term, frame: Frame) -> Value:
    with suppress(Ragged):
        if (image := step_by_step(term, frame)) is not None:
            return image
    image = _by_squaring(term, frame)
    return by_its_matrix(term, frame) if image is None else image


def _by_squaring(term: Term, frame: Frame) -> Value | None:
    """`(O^t)(A)` for a batch of natural t. Only O is squared, so no operator is formed for each t."""
    operator, argument = term.args
    if operator.op != "pow":
        return None
    powers, matrix = frame(operator.args[1]), frame(argument)
    if not np.ndim(powers) or not np.all((powers >= 0) & (powers % 1 == 0)):
        return None
    numbers, square = frame.numbers, frame(operator.args[0])
    image: Value = flattened(matrix)
    while True:
        image = np.where(lifted(powers % 2 == 1, 2), numbers.matmul(square, image), image)
        if not (powers := powers // 2).any():
            return unflattened(image, matrix.shape[-1])
        square = numbers.matmul(square, square)
        numbers.meter.charge(15 + (np.size(square) + np.size(image) * matrix.shape[-1]) / 100)
