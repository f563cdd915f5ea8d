"""The table of evaluators for one point at a time, with those for folds, lists, operators and logic."""

import operator
from collections.abc import Iterable

import numpy as np

from boundcheck.evaluate import shared
from boundcheck.evaluate.frame import Evaluators, Frame, instances
from boundcheck.evaluate.numbers import Value, described
from boundcheck.evaluate.operators import by_its_matrix, geometric_series, step_by_step
from boundcheck.evaluate.recurrences import Key, Members, family_name
from boundcheck.evaluate.rigorous.matrices import nonnegative_root, require_symmetric
from boundcheck.evaluate.rigorous.means import MEANS
from boundcheck.evaluate.rigorous.pointwise import Pointwise, Truth
from boundcheck.evaluate.rigorous.quantifiers import QUANTIFIERS
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.meter import require_room
from boundcheck.support.signals import Indeterminate, Undefined
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import Matrix, Scalar
from boundcheck.terms.term import Term

POINTWISE = Evaluators(shared.SHARED, MEANS, QUANTIFIERS)
POINTWISE.of("log", "binomial_chance")(shared.function_value)


@POINTWISE.of("pow")
def _power(term: Term, frame: Frame[Pointwise]) -> Value:
    (base, exponent), numbers = term.args, frame.numbers
    if isinstance(base.sort, Scalar):
        power = shared.even_power_of_root(term, frame)
        return numbers.functions["pow"](frame(base), frame(exponent)) if power is None else power
    matrix, whole = frame(base), numbers.whole(frame(exponent))
    if whole is None or whole < 0:
        shared.require_no_extension(base)
    if whole is None:
        return numbers.spectral_power(matrix, frame(exponent), is_symmetric(base))
    return shared.matrix_power(term, numbers, matrix, whole)


@POINTWISE.of("norm")
def _norm(term: Term, frame: Frame[Pointwise]) -> Value:
    matrix = frame(term.args[0])
    return nonnegative_root(frame.numbers, shared.sum_of_entries(matrix * matrix, frame.numbers))


@POINTWISE.of("sum", "prod", "minimum", "maximum")
def _fold(term: Term, frame: Frame) -> Value:
    if (series := geometric_series(term, frame)) is not None:
        return series
    numbers, values = frame.numbers, (inner(term.args[0]) for inner in instances(term, frame))
    if (total := next(values, None)) is None:
        if term.op in ("minimum", "maximum"):
            raise Undefined("an empty range")
        shape = frame.shape(term.sort)
        if term.op == "sum":
            return numbers.full(shape, 0)
        return numbers.identity(shape[0]) if shape else numbers.number(1)
    combine = {
        "sum": operator.add,
        "prod": operator.mul if isinstance(term.sort, Scalar) else numbers.matmul,
        "minimum": numbers.functions["min"],
        "maximum": numbers.functions["max"],
    }[term.op]
    for value in values:
        total = numbers.rounded(term, combine(total, value))
    return total


def _offset(key: Term, start: Term, length: int, frame: Frame) -> int:
    offset = frame.integer(key) - frame.integer(start)
    if not 0 <= offset < length:
        raise Undefined(f"the index {described(frame.integer(key))}, which is out of range,")
    return offset


@POINTWISE.of("item")
def _item(term: Term, frame: Frame) -> Value:
    owner, key = term.args
    if owner.op != "tabulate":
        entries = frame(owner)[..., 0] if isinstance(owner.sort, Matrix) else frame(owner)
        return entries[_offset(key, extent(owner)[0], len(entries), frame)]
    # Only the entry that is used is computed, so the others need not be defined.
    body, index, start, stop = owner.args
    if not frame.integer(start) <= frame.integer(key) < frame.integer(stop):
        raise Undefined(f"the index {described(frame.integer(key))}, which is out of range,")
    return frame.bind({index: frame(key)})(body)


@POINTWISE.of("entry")
def _entry(term: Term, frame: Frame) -> Value:
    matrix, row, column = term.args
    entries, zero = frame(matrix), extent(matrix)[0]
    rows, columns = entries.shape
    return entries[_offset(row, zero, rows, frame), _offset(column, zero, columns, frame)]


@POINTWISE.of("listed")
def _listed(term: Term, frame: Frame) -> Value:
    return np.array([frame(entry) for entry in term.args], dtype=object)


@POINTWISE.of("tabulate")
def _tabulate(term: Term, frame: Frame) -> Value:
    body, index, start, stop = term.args
    shape, first = frame.shape(term.sort), frame.integer(start)
    if shared.hides_a_condition(stop):
        return shared.with_plain_sizes(term, frame, stop)
    require_room(*shape)
    if not shape[0]:
        return frame.numbers.full(shape, 0)
    positions = map(frame.numbers.number, range(first, first + shape[0]))
    return np.array([frame.bind({index: at})(body) for at in positions], dtype=object)


@POINTWISE.of("member", "own")
def _member(term: Term, frame: Frame) -> Value:
    owner, *subscripts = term.args
    members: Members = frame(owner)
    key: Key = family_name(term), tuple(map(frame.integer, subscripts))
    members.require_defined(key)
    return members.values_at(term, [key])[0]


@POINTWISE.of("map")
def _as_matrix(term: Term, frame: Frame) -> Value:
    body, variable = term.args
    size = frame.shape(variable.sort)[0]
    basis = frame.numbers.identity(size**2).reshape(size**2, size, size)
    images = np.array([frame.bind({variable: matrix})(body) for matrix in basis], dtype=object)
    return np.moveaxis(images.reshape(*images.shape[:-2], size**2), 0, -1)


@POINTWISE.of("apply")
def _apply(term: Term, frame: Frame) -> Value:
    image = step_by_step(term, frame)
    return by_its_matrix(term, frame) if image is None else image


@POINTWISE.of("le", "lt", "eq", "ne")
def _compare(comparison: Term, frame: Frame[Pointwise]) -> Truth:
    (left, right), numbers = comparison.args, frame.numbers
    shared.require_no_extension(left, right)
    a, b = frame(left), frame(right)
    if comparison.op in ("eq", "ne"):
        signs = {0} if left == right else {numbers.sign(gap) for gap in np.ravel(b - a)}
        equal = False if signs & {-1, 1} else None if None in signs else True
        return equal if comparison.op == "eq" or equal is None else not equal
    if isinstance(left.sort, Scalar):
        sign = 0 if left == right else numbers.sign(b - a)
    else:
        for side in comparison.args:
            if not is_symmetric(side):
                require_symmetric(numbers, frame(side))
        if not np.size(a):
            return True  # there is no direction in which it could fail
        sign = 0 if left == right else numbers.definiteness(b - a)
    return None if sign is None else sign >= (0 if comparison.op == "le" else 1)


def in_order(truths: Iterable[Truth], decisive: bool) -> Truth:
    """`and` or `or`: stop at the first decisive value, and evaluate nothing after it."""
    outcome: Truth = not decisive
    try:
        for truth in truths:
            if truth is decisive:
                return decisive
            outcome = None if truth is None else outcome
    except Undefined:
        if outcome is None:
            raise Indeterminate("a guard that may or may not hold") from None
        raise
    return outcome


@POINTWISE.of("and", "or")
def _connective(term: Term, frame: Frame) -> Truth:
    return in_order(map(frame, term.args), term.op == "or")


@POINTWISE.of("all", "any")
def _quantifier(term: Term, frame: Frame) -> Truth:
    return in_order((inner(term.args[0]) for inner in instances(term, frame)), term.op == "any")


@POINTWISE.of("not")
def _negation(term: Term, frame: Frame) -> Truth:
    truth = frame(term.args[0])
    return None if truth is None else not truth


@POINTWISE.of("if")
def _conditional(term: Term, frame: Frame) -> Value:
    condition, then, otherwise = term.args
    truth = frame(condition)
    if truth is None:
        raise Indeterminate("a condition that may or may not hold")
    return frame(then if truth else otherwise)
