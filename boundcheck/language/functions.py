"""The built-in functions, as functions of terms."""

from collections.abc import Callable
from functools import partial

from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.terms.binders import over
from boundcheck.terms.build import as_vector, build
from boundcheck.terms.definitions import DERIVED, defined, may_be_reversed, range_of
from boundcheck.terms.entrywise import entrywise, is_vector
from boundcheck.terms.guards import guarded, is_evident
from boundcheck.terms.means import average
from boundcheck.terms.requirements import requirements
from boundcheck.terms.sizes import extent, tidy
from boundcheck.terms.sorts import List, Matrix, Scalar, ShapeError
from boundcheck.terms.term import MEANS, Term, number

MANY = 1000
FOLD_OF = {"sum": "sum", "prod": "prod", "min": "minimum", "max": "maximum", "all": "all", "any": "any"}


def _fold_entries(op: str, entries: Term, each: Callable[[Term], Term] = lambda entry: entry) -> Term:
    return over(op, lambda i: each(Term("item", [entries, i])), *range_of(entries, all_used=True))


def _extreme(op: str, *operands: Term) -> Term:
    return build(op, *operands) if len(operands) > 1 else _fold_entries(FOLD_OF[op], operands[0])


def _norm(operand: Term, order: Term | None = None) -> Term:
    operand = as_vector(operand)
    if order is None or isinstance(operand.sort, Scalar):
        return build("norm", operand)
    if not (isinstance(operand.sort, Matrix) and operand.sort.is_column):
        raise ShapeError("norm(x, p) is for vectors; for a matrix use norm(A) or opnorm(A)")
    if order.value == 2:
        return build("norm", operand)
    if order.op == "inf" or order.value == 1:
        return _fold_entries("maximum" if order.op == "inf" else "sum", operand, abs)
    return _fold_entries("sum", operand, lambda entry: abs(entry) ** order) ** (1 / order)


def _clip(operand: Term, *limits: Term) -> Term:
    """With two limits, each entry is kept between them. With one, the norm is kept within it."""
    operand = as_vector(operand)
    if len(limits) == 1:
        length = build("norm", operand)
        return build("if", length <= limits[0], operand, limits[0] / length * operand)
    if not isinstance(operand.sort, Scalar):
        return entrywise(_clip, operand, *limits)
    return build("min", build("max", operand, limits[0]), limits[1])


def _length(operand: Term) -> Term:
    start, stop = extent(operand)
    length = tidy(stop - start)
    # A list or a slice whose range is reversed is empty.
    if (isinstance(operand.sort, List) or may_be_reversed(operand)) and not is_evident(length >= 0):
        length = build("max", length, 0)
    return guarded("provided", length, requirements(operand))


def _average(op: str, body: Term) -> Term:
    return average(op, as_vector(body))


def _zeros(rows: Term, cols: Term | None = None) -> Term:
    return Term("zeros", [rows, number(1) if cols is None else cols])


def _dot(left: Term, right: Term) -> Term:
    if any(isinstance(each.sort, Matrix) and not each.sort.is_column for each in (left, right)):
        raise ShapeError("dot is for vectors; for matrices write A*B or inner(A, B)")
    return build("inner", left, right)


def on_entries(op: str, *operands: Term) -> Term:
    """An operation whose context says that it is meant entry by entry, as the sum in `sqrt(v + eps)` is."""
    args = [as_vector(operand) for operand in operands]
    is_plain = any(isinstance(arg.sort, Scalar) for arg in args) == (op == "mul")
    if is_plain or not (op == "mul" or any(map(is_vector, args))):
        return build(op, *args)
    return entrywise(lambda *entries: Term(op, entries), *args)


def _of_each_entry(function: Callable[[Term], Term], operand: Term) -> Term:
    operand = as_vector(operand)
    return function(operand) if isinstance(operand.sort, Scalar) else entrywise(function, operand)


_SPELLINGS = {"ln": "log", "trace": "tr", "eye": "I"}
OF_EACH_ENTRY = (*REAL_FUNCTIONS, *DERIVED, "ln")
_OF_A_MATRIX = ("diag", "tr", "det", "inv", "pinv", "rank", "opnorm", "eigmin", "eigmax")
_OF_ONE = (*REAL_FUNCTIONS, *_OF_A_MATRIX, "factorial", "I", "sqrtm", "expm", "logm")

FUNCTIONS: dict[str, tuple[range, Callable[..., Term]]] = {
    **{name: (range(1, 2), partial(build, name)) for name in _OF_ONE},
    **{name: (range(2, 3), partial(build, name)) for name in ("binomial", "inner")},
    **{name: (range(1, 2), partial(_fold_entries, name)) for name in ("sum", "prod")},
    **{name: (range(1, MANY), partial(_extreme, name)) for name in ("min", "max")},
    **{name: (range(1, 2), partial(_average, name)) for name in MEANS},
    **{name: (range(1, 2), partial(build, op)) for name, op in _SPELLINGS.items()},
    **{name: (range(1, 2), partial(_of_each_entry, defined(name, f))) for name, f in DERIVED.items()},
    "dot": (range(2, 3), _dot),
    "zeros": (range(1, 3), _zeros),
    "norm": (range(1, 3), _norm),
    "clip": (range(2, 4), _clip),
    "len": (range(1, 2), _length),
}
"""By name: how many arguments it takes, and the function."""
