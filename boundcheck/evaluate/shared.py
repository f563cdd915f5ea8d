"""The evaluators that are the same in every number system."""

import operator
from collections.abc import Callable
from functools import reduce

import numpy as np

from boundcheck.evaluate.frame import Evaluators, Frame
from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.evaluate.recurrences import Members
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.meter import require_room
from boundcheck.support.signals import TooLarge, Unsupported
from boundcheck.terms.domains import element_domain
from boundcheck.terms.guards import is_defined, is_total
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import List, Operator, Scalar
from boundcheck.terms.term import Term

SHARED = Evaluators({"system": Members})
_MAX_MATRIX_EXPONENT = 2**256
_OF_ARRAYS: dict[str, Callable[..., Value]]
_OF_ARRAYS = {"add": operator.add, "sub": operator.sub, "neg": operator.neg, "transpose": np.matrix_transpose}


def as_factor(scalar: Value) -> Value:
    return scalar[..., None, None] if isinstance(scalar, np.ndarray) else scalar


def sum_of_entries(matrix: Value, numbers: Numbers) -> Value:
    return matrix.sum(axis=(-2, -1)) + numbers.number(0)


@SHARED.of("number")
def _number(term: Term, frame: Frame) -> Value:
    return frame.numbers.number(term.value or 0)


@SHARED.of("pi", "e", "factorial", "binomial", "rising", "mod", *(REAL_FUNCTIONS.keys() - {"log"}))
def function_value(term: Term, frame: Frame) -> Value:
    return frame.numbers.functions[term.op](*map(frame, term.args))


@SHARED.of("min", "max")
def _extreme(term: Term, frame: Frame) -> Value:
    return reduce(frame.numbers.functions[term.op], map(frame, term.args))


@SHARED.of(*_OF_ARRAYS)
def _as_numpy_does(term: Term, frame: Frame) -> Value:
    return _OF_ARRAYS[term.op](*map(frame, term.args))


@SHARED.of("mul")
def _multiply(term: Term, frame: Frame) -> Value:
    left, right = term.args
    a, b = frame(left), frame(right)
    if isinstance(left.sort, Scalar):
        return a * b if isinstance(right.sort, Scalar) else b * as_factor(a)
    if isinstance(right.sort, Scalar):
        return a * as_factor(b)
    product = frame.numbers.matmul(a, b)
    return sum_of_entries(product, frame.numbers) if isinstance(term.sort, Scalar) else product


@SHARED.of("div")
def _divide(term: Term, frame: Frame) -> Value:
    top, bottom = map(frame, term.args)
    return frame.numbers.functions["div"](top, bottom if isinstance(term.sort, Scalar) else as_factor(bottom))


def even_power_of_root(term: Term, frame: Frame) -> Value | None:
    """For `sqrt(x)^2` and the like. Skipping the root keeps a value rational, so that ties can be decided."""
    (base, exponent), numbers = term.args, frame.numbers
    if base.op not in ("norm", "sqrt") or exponent.value is None or exponent.value % 2:
        return None
    inside = frame(base.args[0])
    if base.op == "sqrt":
        frame(base)  # which must be defined
    square = sum_of_entries(inside * inside, numbers) if base.op == "norm" else inside
    return numbers.functions["pow"](square, numbers.number(exponent.value / 2))


def matrix_power(term: Term, numbers: Numbers, matrix: Value, exponent: int) -> Value:
    if abs(exponent) > _MAX_MATRIX_EXPONENT:
        raise TooLarge("a matrix power with an exponent above 2^256")
    if exponent == 0:
        return numbers.identity(matrix.shape[-1])
    total = base = matrix if exponent > 0 else numbers.matrix_functions["inv"](matrix, False)
    for bit in f"{abs(exponent):b}"[1:]:
        total = numbers.matmul(total, total)
        total = numbers.rounded(term, numbers.matmul(total, base) if bit == "1" else total)
    return total


def require_no_extension(*terms: Term) -> None:
    """The value of a `linear_map` also acts on antisymmetric matrices, on which no verdict may rest."""
    symbols = (symbol for term in terms if isinstance(term.sort, Operator) for symbol in term.free)
    if any(each.op == "variable" and element_domain(each.args[0]).op == "linear_map" for each in symbols):
        raise Unsupported("an inverse, a root or a comparison of linear maps")


@SHARED.of("det", "inv", "pinv", "rank", "opnorm", "eigmin", "eigmax", "sqrtm", "expm", "logm")
def _matrix_function(term: Term, frame: Frame) -> Value:
    if not frame.numbers.batched:
        require_no_extension(term)
    matrix = frame(term.args[0])
    frame.numbers.meter.charge(40 + matrix.size * (1 + min(matrix.shape[-2:]) / 30) / 6)
    symmetric = not isinstance(term.sort, Operator) and is_symmetric(term.args[0])
    return frame.numbers.matrix_functions[term.op](matrix, symmetric)


@SHARED.of("tr")
def _trace(term: Term, frame: Frame) -> Value:
    return np.trace(frame(term.args[0]), axis1=-2, axis2=-1) + frame.numbers.number(0)


@SHARED.of("inner")
def _inner(term: Term, frame: Frame) -> Value:
    return sum_of_entries(frame(term.args[0]) * frame(term.args[1]), frame.numbers)


def hides_a_condition(size: Term) -> bool:
    """Shapes come from sizes in their normal form, which may have lost a part that is undefined."""
    return size != as_size(size) and not is_total(size)


def with_plain_sizes(term: Term, frame: Frame, size: Term) -> Value:
    plain = term.rebuilt(*(as_size(arg) if arg == size else arg for arg in term.args))
    return frame(Term("provided", [plain, is_defined(size)]))


@SHARED.of("stack")
def _stack(term: Term, frame: Frame) -> Value:
    (entries,) = term.args
    of_numbers = isinstance(entries.sort, List) and isinstance(entries.sort.element, Scalar)
    return frame(entries)[..., None] if of_numbers else frame(entries)[..., 0]


@SHARED.of("I", "zeros")
def _constant_matrix(term: Term, frame: Frame) -> Value:
    if size := next(filter(hides_a_condition, term.args), None):
        return with_plain_sizes(term, frame, size)
    shape = tuple(map(frame.size, term.args))
    return frame.numbers.identity(shape[0]) if term.op == "I" else frame.numbers.full(shape, 0)


@SHARED.of("diag")
def _diag(term: Term, frame: Frame) -> Value:
    matrix = frame(term.args[0])
    if matrix.shape[-1] != 1:
        return np.diagonal(matrix, axis1=-2, axis2=-1)[..., None]
    require_room(matrix.size, matrix.shape[-2])
    return np.where(np.eye(matrix.shape[-2], dtype=bool), matrix, frame.numbers.number(0))
