"""The scale against which the gap between two sides is measured.

It is only a yardstick for the search: a good one makes the margin smooth and free of units.
"""

from functools import lru_cache, reduce

from boundcheck.operations.functions import is_wave
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term


@lru_cache(maxsize=10_000)
def scale_of(comparison: Term) -> Term:
    """The sum of the sizes of everything that is added or subtracted on either side."""
    left, right = comparison.args
    against_zero = any(side.value == 0 or side.op == "zeros" for side in comparison.args)
    return _magnitude(left, against_zero) + _magnitude(right, against_zero)


def _magnitude(term: Term, deep: bool) -> Term:
    match term:
        case Term("add" | "sub" | "neg", parts):
            return reduce(Term.__add__, (_magnitude(part, deep) for part in parts))
    if not deep or term.size >= 2000:
        return size_of(term)
    # Against zero, a side's own size would make every margin ±1, so look for what cancels inside it.
    match term:
        case Term("mul" | "inner", (left, right)):
            return _magnitude(left, True) * _magnitude(right, True)
        case Term("pow", (base, exponent)) if (exponent.value or 0) > 0:
            return _magnitude(base, True) ** exponent
        case Term("div", (top, bottom)):
            return _magnitude(top, True) / abs(bottom)
        case Term("sum" | "minimum" | "maximum", (body, *span)):
            return Term("sum", [_magnitude(body, True), *span])
        case Term("min" | "max", parts):
            return reduce(Term.__add__, (_magnitude(part, True) for part in parts))
        case Term("tr" | "eigmin" | "eigmax" | "transpose" | "abs" | "norm" | "opnorm", (operand,)):
            return _magnitude(operand, True)
        case Term("det", (matrix,)):
            return _magnitude(matrix, True) ** extent(matrix)[1]
        case Term(op) if op == "log" or is_wave(op):
            return abs(term) + 1
    return size_of(term)


def size_of(term: Term) -> Term:
    return abs(term) if isinstance(term.sort, Scalar) else Term("norm", [term])
