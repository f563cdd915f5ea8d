"""Rules that build matrices and lists, and take them apart."""

import sympy

from boundcheck.conversion.scope import (
    Entries,
    NoForm,
    Scope,
    Value,
    explicit,
    explicit_if_sized,
    function_of_values,
    integer,
    is_explicit,
    positions,
    require_whole,
    rule,
)
from boundcheck.support.signals import Undefined
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import List, Matrix, Scalar
from boundcheck.terms.term import Term


def size_of(size: Term, scope: Scope) -> Value:
    value = scope(size)
    require_whole(value)
    if value.is_negative:
        raise Undefined(f"a size of {value}")
    return value


@rule("I")
def _identity(term: Term, scope: Scope) -> Value:
    return explicit_if_sized(sympy.Identity(size_of(term.args[0], scope)))


@rule("zeros")
def _zeros(term: Term, scope: Scope) -> Value:
    return explicit_if_sized(sympy.ZeroMatrix(*(size_of(size, scope) for size in term.args)))


@function_of_values("transpose")
def _transpose(matrix: Value) -> Value:
    return matrix.T


@rule("diag")
def _diag(term: Term, scope: Scope) -> Value:
    matrix = explicit(scope(term.args[0]))
    if matrix.cols == 1:
        return sympy.ImmutableMatrix.diag(*matrix)
    return sympy.ImmutableMatrix(matrix.rows, 1, lambda row, _: matrix[row, row])


@rule("listed")
def _listed(term: Term, scope: Scope) -> Entries:
    entries = [scope(part) for part in term.args]
    return Entries(sympy.S.Zero, sympy.Integer(len(entries)), lambda key: entries[integer(key)])


@rule("tabulate")
def _tabulate(term: Term, scope: Scope) -> Entries:
    body, index, start, stop = term.args
    return Entries(scope(start), scope(stop), lambda key: scope.bind({index: key})(body))


def _written_out(entries: Entries) -> list[Value]:
    return [entries.at(key) for key in positions(entries.start, entries.stop)]


@rule("stack")
def _stack(term: Term, scope: Scope) -> Value:
    rows = _written_out(scope(term.args[0]))
    flat = [entry for row in rows for entry in (explicit(row) if row.is_Matrix else [row])]
    return sympy.ImmutableMatrix(len(rows), integer(scope(extent(term, 1)[1])), flat)


def as_array(entries: Entries, term: Term, scope: Scope) -> Value:
    """A list as `lower` lays it out: a column of numbers, a matrix of rows, or an `Array` with more axes."""

    def nested(value: Value, sort: object) -> Value:
        if isinstance(sort, List):
            return [nested(entry, sort.element) for entry in _written_out(value)]
        if isinstance(sort, Matrix):
            return list(explicit(value)) if sort.is_column else explicit(value).tolist()
        return value

    try:
        array = sympy.Array(nested(entries, term.sort))
    except NoForm as failure:
        raise scope.refusal(term, failure) from None
    return sympy.Matrix(array.tolist()) if array.rank() <= 2 else array


def _require_inside(key: Value, start: Value, stop: Value) -> None:
    require_whole(key)
    if (key - start).is_negative or (stop - key).is_nonpositive:
        raise Undefined(f"the index {key}, which is out of range,")


@function_of_values("entry")
def _element(matrix: Value, row: Value, col: Value) -> Value:
    _require_inside(row, 0, matrix.rows)
    _require_inside(col, 0, matrix.cols)
    return matrix[integer(row), integer(col)] if is_explicit(matrix) else matrix[row, col]


@rule("item")
def _item(term: Term, scope: Scope) -> Value:
    owner, key = term.args[0], scope(term.args[1])
    match owner:
        case Term("stack", (Term(sort=List(Scalar())) as numbers,)):
            # A slice of free length has no matrix, but each of its entries has a value.
            return _at(scope(numbers), key + scope(numbers).start)
    value = scope(owner)
    return _at(value, key) if isinstance(value, Entries) else _element(value, key, sympy.S.Zero)


def _at(entries: Entries, key: Value) -> Value:
    _require_inside(key, entries.start, entries.stop)
    return entries.at(key)
