"""Powers of an operator applied to a matrix, in about log n products where the plain tree takes n log n."""

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.structure import lifted
from boundcheck.terms.term import Term

LARGEST_FLATTENED = 6  # past this size, stepping costs less than the operator's d² × d² matrix


def flattened(matrix: Value) -> Value:
    return matrix.reshape(*matrix.shape[:-2], matrix.shape[-1] ** 2, 1)


def unflattened(column: Value, size: int) -> Value:
    return column.reshape(*column.shape[:-2], size, size)


def geometric_series(term: Term, frame: Frame) -> Value | None:
    """`sum((O^t)(A) for t in range(n))` by doubling, or None if the sum is not one that this serves."""
    match term:
        case Term("sum", (Term("apply", (Term("pow", (operator, power)), argument)), index, start, stop)) if (
            power == index and start.value == 0 and index not in operator.free | argument.free
        ):
            count, size = frame(stop), frame.shape(argument.sort)[0]
        case _:
            return None
    if size > LARGEST_FLATTENED or np.ndim(count) or not (count >= 1 and count == int(count)):
        return None
    numbers, step, first = frame.numbers, frame(operator), flattened(frame(argument))
    total, reach = first, step  # the sum of k terms, and O^k
    for bit in f"{int(count):b}"[1:]:
        total, reach = total + numbers.matmul(reach, total), numbers.matmul(reach, reach)
        if bit == "1":
            total, reach = first + numbers.matmul(step, total), numbers.matmul(step, reach)
        total, reach = numbers.rounded(term, total), numbers.rounded(term, reach)
    return unflattened(total, size)


def batch_of_powers(term: Term, frame: Frame) -> Value | None:
    """`(O^t)(A)` for a batch of natural t. Only O is squared, so no operator is formed for each t."""
    operator, argument = term.args
    if operator.op != "pow" or not frame.numbers.batched:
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
