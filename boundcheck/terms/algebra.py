"""The shapes of arithmetic, matrix functions, comparisons and logic."""

from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import (
    INTEGER,
    REAL,
    TRUTH,
    List,
    Matrix,
    Operator,
    Scalar,
    ShapeError,
    Sort,
    Truth,
    common,
)
from boundcheck.terms.term import ANY_NUMBER, Term, number, operation

_ON_MATRICES = {"sqrt": "sqrtm", "exp": "expm", "log": "logm", "abs": "norm"}


def scalars(term: Term, parts: tuple[Term, ...] | None = None) -> Scalar:
    """Require numbers, by default as all of the arguments. The result is an integer if they all are."""
    parts = term.args if parts is None else parts
    for part in parts:
        if not isinstance(part.sort, Scalar):
            instead = _ON_MATRICES.get(term.op) if isinstance(part.sort, Matrix) else None
            hint = f"; use {instead}" if instead else ""
            raise ShapeError(f"{term.op} needs a number, but {part} is {part.sort}{hint}")
    return Scalar(all(part.sort == INTEGER for part in parts))


def _matrix(term: Term, *, square: bool = False) -> Matrix:
    argument = term.args[0]
    if not isinstance(argument.sort, Matrix) or (square and not argument.sort.is_square):
        needed = "a square matrix" if square else "a matrix or a vector"
        raise ShapeError(f"{term.op} needs {needed}, but {argument} is {argument.sort}")
    return argument.sort


@operation("number", arity=[0])
def _number(term: Term) -> Sort:
    return Scalar(term.value is not None and term.value.denominator == 1)


@operation("pi", "e", "inf", arity=[0])
def real_valued(term: Term) -> Sort:
    scalars(term)
    return REAL


@operation("factorial")
@operation("binomial", arity=[2])
def integer_valued(term: Term) -> Sort:
    scalars(term)
    return INTEGER


operation("min", "max", arity=ANY_NUMBER)(scalars)
operation("mod", arity=[2])(scalars)


@operation("neg")
@operation("add", "sub", arity=[2])
def _additive(term: Term) -> Sort:
    action = {"add": "add", "sub": "subtract", "neg": "negate"}[term.op]
    return common(term.args[0].sort, term.args[-1].sort, action)


@operation("mul", arity=[2])
def _product(term: Term) -> Sort:
    left, right = (arg.sort for arg in term.args)
    match left, right:
        case (Scalar(), Matrix() | Operator() as scaled) | (Matrix() | Operator() as scaled, Scalar()):
            return scaled
        case Matrix(rows, inner), Matrix(other, cols):
            if inner != other:
                raise ShapeError(f"cannot multiply {left} by {right}")
            return REAL if rows.value == cols.value == 1 else Matrix(rows, cols)
    return common(left, right, "multiply")


@operation("div", arity=[2])
def _quotient(term: Term) -> Sort:
    top, bottom = (arg.sort for arg in term.args)
    if not isinstance(bottom, Scalar) or not isinstance(top, Scalar | Matrix | Operator):
        raise ShapeError(f"cannot divide {top} by {bottom}")
    return REAL if isinstance(top, Scalar) else top


@operation("pow", arity=[2])
def _power(term: Term) -> Sort:
    base, exponent = term.args
    whole = scalars(term, (exponent,)).integer
    if isinstance(base.sort, Scalar):
        return Scalar(base.sort.integer and whole and (exponent.value or -1) > 0)
    if isinstance(base.sort, Operator) or (isinstance(base.sort, Matrix) and base.sort.is_square):
        return base.sort
    raise ShapeError(f"cannot raise {base.sort} to a power")


@operation("I")
@operation("zeros", arity=[1, 2])
def _constant_matrix(term: Term) -> Sort:
    return Matrix(as_size(term.args[0]), as_size(term.args[-1]))


@operation("diag")
def _diag(term: Term) -> Sort:
    """A vector's diagonal matrix, or a square matrix's diagonal."""
    sort = _matrix(term)
    if sort.is_column:
        return Matrix(sort.rows, sort.rows)
    return Matrix(_matrix(term, square=True).rows, number(1))


@operation("transpose", "pinv")
def _transposed(term: Term) -> Sort:
    sort = _matrix(term)
    return Matrix(sort.cols, sort.rows)


@operation("inv", "sqrtm", "expm", "logm")
def _matrix_function(term: Term) -> Sort:
    if term.op == "inv" and isinstance(term.args[0].sort, Operator):
        return term.args[0].sort
    return _matrix(term, square=True)


@operation("tr", "det", "eigmin", "eigmax", "norm", "opnorm", "rank")
def _matrix_measure(term: Term) -> Sort:
    _matrix(term, square=term.op in ("tr", "det", "eigmin", "eigmax"))
    return INTEGER if term.op == "rank" else REAL


@operation("inner", arity=[2])
def _inner(term: Term) -> Sort:
    common(_matrix(term), term.args[1].sort, "take the inner product of")
    return REAL


@operation("item", arity=[2])
def _item(term: Term) -> Sort:
    scalars(term, term.args[1:])
    match term.args[0].sort:
        case List(element):
            return element
        case Matrix(is_column=True):
            return REAL
    raise ShapeError(f"{term.args[0]} is {term.args[0].sort}, which cannot take one index")


@operation("entry", arity=[3])
def _entry(term: Term) -> Sort:
    _matrix(term)
    scalars(term, term.args[1:])
    return REAL


@operation("listed", arity=ANY_NUMBER)
def _listed(term: Term) -> Sort:
    element = term.args[0].sort
    for arg in term.args:
        element = common(element, arg.sort, "put in one list")
    return List(element, number(0), number(len(term.args)))


@operation("stack")
def _stack(term: Term) -> Sort:
    """A list of numbers as a vector, or a list of vectors as the rows of a matrix."""
    match term.args[0].sort:
        case List(Scalar(), start, stop):
            return Matrix(as_size(stop - start), number(1))
        case List(Matrix(length, is_column=True), start, stop):
            return Matrix(as_size(stop - start), length)
    raise ShapeError(f"{term.args[0]} is not a list of numbers or of rows")


@operation("le", "lt", "eq", "ne", arity=[2])
def _comparison(term: Term) -> Sort:
    """`a >= b` is stored as `b <= a`, with data that remembers which way it was written."""
    sort = common(term.args[0].sort, term.args[1].sort, "compare")
    is_ordered = isinstance(sort, Scalar) or (isinstance(sort, Matrix) and sort.is_square)
    if term.op in ("le", "lt") and not is_ordered:
        raise ShapeError(f"only numbers and square matrices are ordered, and each side here is {sort}")
    return TRUTH


@operation("not")
@operation("and", "or", arity=ANY_NUMBER)
def _logic(term: Term) -> Sort:
    for arg in term.args:
        if not isinstance(arg.sort, Truth):
            raise ShapeError(f"'{term.op}' needs a statement, but {arg} is {arg.sort}")
    return TRUTH


@operation("if", arity=[3])
def _conditional(term: Term) -> Sort:
    condition, then, otherwise = (arg.sort for arg in term.args)
    if condition != TRUTH:
        raise ShapeError(f"'if' needs a statement, but {term.args[0]} is {condition}")
    return TRUTH if then == otherwise == TRUTH else common(then, otherwise, "choose between")
