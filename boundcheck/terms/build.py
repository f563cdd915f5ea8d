"""Building terms the way people write them: `0` for a zero matrix, a 1×1 matrix for a number."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from boundcheck.terms.entrywise import acts_on_entries, entrywise
from boundcheck.terms.sorts import List, Matrix, Scalar, ShapeError
from boundcheck.terms.term import Term, as_term, number

Operand = Term | int | float | Fraction
_ON_A_NUMBER: dict[str, Callable[[Term], Term]] = {
    **dict.fromkeys(("transpose", "tr", "det", "eigmin", "eigmax", "diag"), lambda x: x),
    **dict.fromkeys(("norm", "opnorm"), abs),
    "inv": lambda x: 1 / x,
    "pinv": lambda x: build("if", build("eq", x, 0), 0, 1 / x),
    "rank": lambda x: build("if", build("eq", x, 0), 0, 1),
    "sqrtm": lambda x: Term("sqrt", [x]),
    "expm": lambda x: Term("exp", [x]),
    "logm": lambda x: Term("log", [x]),
}


def build(op: str, *operands: Any) -> Term:
    """The term for an operation, or a `ShapeError` that describes the operands as they were written."""
    args = [as_term(operand) for operand in operands]
    if op in ("ge", "gt"):
        flipped = build("le" if op == "ge" else "lt", *reversed(args))
        return Term(flipped.op, flipped.args, "reversed")
    try:
        return Term(op, args)
    except ShapeError as error:
        try:
            return _coerced(op, args)
        except ShapeError:
            raise error from None


def _coerced(op: str, args: list[Term]) -> Term:
    args = [as_vector(arg) for arg in args]
    shapes = [arg.sort for arg in args if isinstance(arg.sort, Matrix)]
    if op in _ON_A_NUMBER and not shapes and isinstance(args[0].sort, Scalar):
        return _ON_A_NUMBER[op](args[0])
    if op == "inner" and not shapes:
        return Term("mul", args)
    if op in ("le", "lt", "eq", "ne", "if") and shapes:
        zero = Term("zeros", [shapes[0].rows, shapes[0].cols])
        args = [zero if arg.value == 0 else arg for arg in args]
    try:
        return Term(op, args)
    except ShapeError:
        args = [_as_number(arg) for arg in args]
    if acts_on_entries(op, args):
        return entrywise(lambda *entries: Term(op, entries), *args)
    return Term(op, args)


def as_vector(term: Term) -> Term:
    """A list of numbers as a vector. Any other term is returned as it is."""
    is_numbers = isinstance(term.sort, List) and isinstance(term.sort.element, Scalar)
    return Term("stack", [term]) if is_numbers else term


def _as_number(term: Term) -> Term:
    is_single = term.sort == Matrix(number(1), number(1))
    return Term("item", [term, number(0)]) if is_single else term


def joined(op: str, statements: list[Term]) -> Term:
    """The `and` or `or` of one or more statements."""
    return statements[0] if len(statements) == 1 else Term(op, statements)
