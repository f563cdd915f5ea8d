"""Evaluators for operators on d × d matrices.

An operator's value is the d² × d² matrix that acts on flattened matrices, so sums, products, powers
and inverses need no evaluators of their own. It is formed only where stepping would cost more.
"""

import numpy as np

from boundcheck.evaluate.folds import indices
from boundcheck.evaluate.frame import Frame, evaluates
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.series import LARGEST_FLATTENED, batch_of_powers, flattened, unflattened
from boundcheck.evaluate.structure import lifted, with_axes
from boundcheck.support.meter import require_room
from boundcheck.support.signals import Ragged
from boundcheck.terms.domains import everything
from boundcheck.terms.operators import distribute
from boundcheck.terms.rewriting import fresh
from boundcheck.terms.term import Term


@evaluates("map")
def _as_matrix(term: Term, frame: Frame) -> Value:
    body, variable = term.args
    size = frame.shape(variable.sort)[0]
    require_room(*frame.batch, size**4)
    basis = frame.numbers.identity(size**2).reshape(size**2, size, size)
    if frame.numbers.batched:
        spread = lifted(np.arange(size**2), len(frame.batch))
        images = frame.bind({variable: basis[spread]}, size**2)(body)
        images = with_axes(images, 3 + len(frame.batch)) + 0 * basis[spread]
    else:
        images = np.array([frame.bind({variable: matrix})(body) for matrix in basis], dtype=object)
    return np.moveaxis(images.reshape(*images.shape[:-2], size**2), 0, -1)


@evaluates("apply")
def _apply(term: Term, frame: Frame) -> Value:
    operator, argument = term.args
    matrix = frame(argument)
    size = matrix.shape[-1]
    if size > LARGEST_FLATTENED and operator.op in ("pow", "prod"):
        try:
            return _step_by_step(term, frame)
        except Ragged:
            pass
    if (images := batch_of_powers(term, frame)) is not None:
        return images
    return unflattened(frame.numbers.matmul(frame(operator), flattened(matrix)), size)


def _step_by_step(term: Term, frame: Frame) -> Value:
    operator, argument = term.args
    current = fresh(Term("variable", [everything(argument.sort)], "S"), term.free)
    step, matrix = distribute(operator.args[0], current), frame(argument)
    if operator.op == "prod":
        for at in reversed(indices(operator, frame)):
            matrix = frame.bind({operator.args[1]: frame.numbers.number(at), current: matrix})(step)
        return matrix
    if (count := frame.integer(operator.args[1])) < 0:
        raise Ragged("a negative power cannot be stepped")
    for _ in range(count):
        matrix = frame.bind({current: matrix})(step)
    return matrix
