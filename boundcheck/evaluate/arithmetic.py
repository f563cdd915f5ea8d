"""Evaluators for arithmetic and matrix functions, written once for every number system."""

from functools import reduce

import numpy as np

from boundcheck.evaluate.floats.batches import log_factorial
from boundcheck.evaluate.frame import Frame, evaluates
from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.evaluate.rigorous.matrices import nonnegative_root
from boundcheck.evaluate.rigorous.pointwise import Pointwise
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.signals import TooLarge
from boundcheck.terms.sorts import Operator, Scalar
from boundcheck.terms.term import Term

_MAX_MATRIX_EXPONENT = 2**256


def _as_factor(scalar: Value) -> Value:
    return scalar[..., None, None] if isinstance(scalar, np.ndarray) else scalar


def _total(entries: Value, numbers: Numbers) -> Value:
    return entries.sum(axis=(-2, -1)) + numbers.number(0)


@evaluates("number")
def _number(term: Term, frame: Frame) -> Value:
    return frame.numbers.number(term.value or 0)


@evaluates("pi", "e", "factorial", "binomial", "mod", *(REAL_FUNCTIONS.keys() - {"log"}))
def _function(term: Term, frame: Frame) -> Value:
    return frame.numbers.functions[term.op](*map(frame, term.args))


@evaluates("log")
def _log(term: Term, frame: Frame) -> Value:
    if frame.numbers.batched and term.args[0].op == "factorial":
        return log_factorial(frame(term.args[0].args[0]))
    return _function(term, frame)


@evaluates("min", "max")
def _extreme(term: Term, frame: Frame) -> Value:
    return reduce(frame.numbers.functions[term.op], map(frame, term.args))


@evaluates("add")
def _add(term: Term, frame: Frame) -> Value:
    return frame(term.args[0]) + frame(term.args[1])


@evaluates("sub")
def _subtract(term: Term, frame: Frame) -> Value:
    return frame(term.args[0]) - frame(term.args[1])


@evaluates("neg")
def _negate(term: Term, frame: Frame) -> Value:
    return -frame(term.args[0])


@evaluates("mul")
def _multiply(term: Term, frame: Frame) -> Value:
    left, right = term.args
    a, b = frame(left), frame(right)
    if isinstance(left.sort, Scalar):
        return a * b if isinstance(right.sort, Scalar) else b * _as_factor(a)
    if isinstance(right.sort, Scalar):
        return a * _as_factor(b)
    product = frame.numbers.matmul(a, b)
    return _total(product, frame.numbers) if isinstance(term.sort, Scalar) else product


@evaluates("div")
def _divide(term: Term, frame: Frame) -> Value:
    top, bottom = map(frame, term.args)
    return frame.numbers.functions["div"](
        top, bottom if isinstance(term.sort, Scalar) else _as_factor(bottom)
    )


@evaluates("pow")
def _power(term: Term, frame: Frame) -> Value:
    base, exponent = term.args
    numbers = frame.numbers
    if not isinstance(base.sort, Scalar):
        return matrix_power(numbers, frame(base), frame(exponent), is_symmetric(base))
    if base.op in ("norm", "sqrt") and exponent.value is not None and exponent.value % 2 == 0:
        # Skipping the root keeps the value rational, so that ties can be decided.
        inside = frame(base.args[0])
        square = _total(inside * inside, numbers) if base.op == "norm" else inside
        defined = 0 * frame(base) if base.op == "sqrt" else 0
        power = numbers.functions["pow"](square, numbers.number(exponent.value / 2))
        return power + defined if numbers.batched else power
    return numbers.functions["pow"](frame(base), frame(exponent))


def matrix_power(numbers: Numbers, matrix: Value, exponent: Value, symmetric: bool) -> Value:
    if isinstance(numbers, Pointwise):
        whole = numbers.whole(exponent)
        if whole is None:
            return numbers.spectral_power(matrix, exponent, symmetric)
        return _integer_power(numbers, matrix, whole)
    is_whole = exponent % 1 == 0
    if np.ndim(exponent) == 0 and is_whole:
        return _integer_power(numbers, matrix, int(exponent))
    if not np.any(is_whole):
        return numbers.spectral_power(matrix, exponent, symmetric)
    power = _batch_of_powers(numbers, matrix, np.where(is_whole, exponent, 0))
    if np.all(is_whole):
        return power
    return np.where(_as_factor(is_whole), power, numbers.spectral_power(matrix, exponent, symmetric))


def _integer_power(numbers: Numbers, matrix: Value, exponent: int) -> Value:
    if abs(exponent) > _MAX_MATRIX_EXPONENT:
        raise TooLarge("a matrix power with an exponent above 2^256")
    if exponent == 0:
        return numbers.identity(matrix.shape[-1]) + (0 * matrix if numbers.batched else 0)
    total = base = matrix if exponent > 0 else numbers.matrix_functions["inv"](matrix, False)
    for bit in f"{abs(exponent):b}"[1:]:
        total = numbers.matmul(total, total)
        total = numbers.rounded(_PRODUCT, numbers.matmul(total, base) if bit == "1" else total)
    return total


def _batch_of_powers(numbers: Numbers, matrix: Value, exponents: Value) -> Value:
    if (exponents < 0).any():
        matrix = np.where(_as_factor(exponents < 0), numbers.matrix_functions["inv"](matrix, False), matrix)
    total = _integer_power(numbers, matrix, 0)
    remaining = np.abs(exponents)
    while (remaining > 0).any():
        total = np.where(_as_factor(remaining % 2 == 1), numbers.matmul(total, matrix), total)
        matrix, remaining = numbers.matmul(matrix, matrix), remaining // 2
        numbers.meter.charge(15 + np.size(total) / 50)
    return total


_PRODUCT = Term("pi") * Term("pi")  # tells `settle` that a product has been formed


@evaluates("det", "inv", "pinv", "rank", "opnorm", "eigmin", "eigmax", "sqrtm", "expm", "logm")
def _matrix_function(term: Term, frame: Frame) -> Value:
    matrix = frame(term.args[0])
    frame.numbers.meter.charge(40 + matrix.size * (1 + min(matrix.shape[-2:]) / 30) / 6)
    symmetric = not isinstance(term.sort, Operator) and is_symmetric(term.args[0])
    return frame.numbers.matrix_functions[term.op](matrix, symmetric)


@evaluates("tr")
def _trace(term: Term, frame: Frame) -> Value:
    return np.trace(frame(term.args[0]), axis1=-2, axis2=-1) + frame.numbers.number(0)


@evaluates("inner")
def _inner(term: Term, frame: Frame) -> Value:
    return _total(frame(term.args[0]) * frame(term.args[1]), frame.numbers)


@evaluates("norm")
def _norm(term: Term, frame: Frame) -> Value:
    matrix, numbers = frame(term.args[0]), frame.numbers
    square = _total(matrix * matrix, numbers)
    return nonnegative_root(numbers, square) if isinstance(numbers, Pointwise) else np.sqrt(square)
