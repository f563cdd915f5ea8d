"""Applying operators on d × d matrices.

An operator's value is the d² × d² matrix that acts on flattened matrices, so sums, products, powers
and inverses need no evaluators of their own. It is formed only where stepping would cost more.
"""

import numpy as np

from boundcheck.evaluate.frame import Frame, limited_range
from boundcheck.evaluate.numbers import Value
from boundcheck.terms.domains import everything
from boundcheck.terms.operators import distribute
from boundcheck.terms.rewriting import fresh
from boundcheck.terms.term import Term

LARGEST_FLATTENED = 6  # past this size, stepping costs less than the operator's d² × d² matrix


def flattened(matrix: Value) -> Value:
    return matrix.reshape(*matrix.shape[:-2], matrix.shape[-1] ** 2, 1)


def unflattened(column: Value, size: int) -> Value:
    return column.reshape(*column.shape[:-2], size, size)


def by_its_matrix(application: Term, frame: Frame) -> Value:
    operator, argument = application.args
    matrix = frame(argument)
    return unflattened(frame.numbers.matmul(frame(operator), flattened(matrix)), matrix.shape[-1])


def step_by_step(application: Term, frame: Frame) -> Value | None:
    """None unless a natural power, or a product, is applied to a large matrix."""
    operator, argument = application.args
    matrix = frame(argument)
    if matrix.shape[-1] <= LARGEST_FLATTENED or operator.op not in ("pow", "prod"):
        return None
    current = fresh(Term("variable", [everything(argument.sort)], "S"), application.free)
    step = distribute(operator.args[0], current)
    if operator.op == "prod":
        _, index, start, stop = operator.args
        for at in reversed(limited_range(frame.integer(start), frame.integer(stop))):
            matrix = frame.bind({index: frame.numbers.number(at), current: matrix})(step)
        return matrix
    if (count := frame.integer(operator.args[1])) < 0:
        return None
    for _ in range(count):
        matrix = frame.bind({current: matrix})(step)
    return matrix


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
