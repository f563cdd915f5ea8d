"""Linear operators on matrices. They add, compose, take powers and invert with the ordinary operations."""

from boundcheck.terms.binders import require_own_name
from boundcheck.terms.rewriting import expand, expands, fresh, substitute
from boundcheck.terms.sorts import Matrix, Operator, Scalar, ShapeError, Sort
from boundcheck.terms.term import Term, operation

_LINEAR_IN_FIRST = ("neg", "div", "transpose", "tr", "diag", "item", "entry", "sum", "tabulate", "stack", "E")


@operation("map", binds=slice(1, 2), arity=[2])
def _map(term: Term) -> Sort:
    """(body, matrix variable), with a body that is linear in the variable."""
    body, matrix = term.args
    if matrix.op != "variable":
        raise ShapeError(f"{matrix} is no variable, so it cannot be the argument of an operator")
    require_own_name(matrix, body)
    if body.sort != matrix.sort or not isinstance(matrix.sort, Matrix) or not matrix.sort.is_square:
        raise ShapeError(f"an operator must keep a square shape, not take {matrix.sort} to {body.sort}")
    return Operator(matrix.sort.rows)


@operation("apply", arity=[2])
def _apply(term: Term) -> Sort:
    operator, matrix = (arg.sort for arg in term.args)
    if not isinstance(operator, Operator) or matrix != Matrix(operator.size, operator.size):
        raise ShapeError(f"cannot apply {operator} to {matrix}")
    return matrix


@expands("apply")
def _expand_application(term: Term) -> Term:
    return distribute(*map(expand, term.args))


def is_linear(term: Term, matrix: Term) -> bool:
    moving = [arg for arg in term.args if matrix in arg.free]
    if term == matrix or term.op == "zeros" or term.value == 0:
        return True
    if term.op in ("add", "sub"):
        return all(is_linear(arg, matrix) for arg in term.args)
    if term.op == "if":
        return term.args[0] not in moving and all(is_linear(arg, matrix) for arg in term.args[1:])
    if len(moving) != 1:
        return False
    linear_there = _LINEAR_IN_FIRST if moving[0] == term.args[0] else ("apply",)
    return term.op in ("mul", "inner", *linear_there) and is_linear(moving[0], matrix)


def distribute(operator: Term, matrix: Term) -> Term:
    """Apply an operator as far as its structure allows. Powers, products and inverses stay as they are."""
    match operator:
        case Term("map", (body, variable)):
            return substitute(body, {variable: matrix})
        case Term("add" | "sub" | "neg", parts):
            return operator.rebuilt(*(distribute(part, matrix) for part in parts))
        case Term("mul" | "div", (left, right)):
            if isinstance(left.sort, Scalar):
                return operator.rebuilt(left, distribute(right, matrix))
            if isinstance(right.sort, Scalar):
                return operator.rebuilt(distribute(left, matrix), right)
            return distribute(left, distribute(right, matrix))
        case Term("if", (condition, then, otherwise)):
            return operator.rebuilt(condition, distribute(then, matrix), distribute(otherwise, matrix))
        case Term("sum", (body, index, start, stop)):
            renamed = fresh(index, matrix.free | operator.free)
            image = distribute(substitute(body, {index: renamed}), matrix)
            return operator.rebuilt(image, renamed, start, stop)
    return operator(matrix)
