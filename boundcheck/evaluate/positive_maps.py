"""Whether a linear map L takes PSD matrices to PSD ones, which is hard to decide in general.

The form y' L(x x') y is a sum of squares if one of its Gram matrices is PSD. The Choi matrix of L is one of
them, its partial transpose is another, and so is every point on the line through the two.
"""

from fractions import Fraction
from itertools import combinations

import numpy as np

from boundcheck.evaluate.numbers import Value
from boundcheck.terms.operators import is_linear
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

MIXTURES = tuple(map(Fraction, ("0", "1", "1/2", "1/4", "3/4")))  # places on that line


def linear_gap(comparison: Term, variable: Term) -> Term | None:
    """The operator that takes the variable to the right side less the left, if that is linear by its form.

    A gap that is a number is taken times the identity.
    """
    if comparison.op not in ("le", "eq") or not all(is_linear(side, variable) for side in comparison.args):
        return None
    (smaller, larger), size = comparison.args, extent(variable)[1]
    gap = larger - smaller
    if isinstance(gap.sort, Scalar):
        gap = gap * Term("I", [size])
    if gap.sort != variable.sort:
        return None
    anything = fresh(Term("variable", [Term("matrix", [size, size])], "S"), comparison.free)
    return Term("map", [substitute(gap, {variable: anything}), anything])


def choi(matrix: Value) -> Value:
    """From an operator's matrix to its Choi matrix, or back. Entry (ai, bj) of the latter is L(Eij)[a, b]."""
    return _with_axes_swapped(matrix, -3, -2)


def gram_matrices(operator: Value) -> tuple[Value, Value]:
    """The two ends of the line, each made symmetric and times 2."""
    ends = choi(operator), _with_axes_swapped(choi(operator), -3, -1)
    first, second = (end + np.swapaxes(end, -1, -2) for end in ends)
    return first, second


def _with_axes_swapped(matrix: Value, one: int, other: int) -> Value:
    size = round(matrix.shape[-1] ** 0.5)
    return np.swapaxes(matrix.reshape(*matrix.shape[:-2], *(size,) * 4), one, other).reshape(matrix.shape)


def probes(size: int, *, signed: bool) -> Value:
    """Simple PSD matrices that span the symmetric ones, and with `signed` their negatives too."""
    axes = np.eye(size, dtype=int)
    slopes = (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1)
    vectors = [*axes, *(a * x + b * y for x, y in combinations(axes, 2) for a, b in slopes)]
    matrices = np.array([*(np.outer(x, x) for x in vectors), axes, 0 * axes])
    return np.concatenate([matrices, -matrices]) if signed else matrices
