"""Variables: the values that are given for some, and symbols for the others."""

import numbers
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from boundcheck.conversion.arrays import size_of
from boundcheck.conversion.scope import (
    Entries,
    Names,
    NoForm,
    Scope,
    Value,
    integer,
    require_room,
    rule,
)
from boundcheck.operations.domains import MATRIX_DOMAINS, holds_definite, holds_semidefinite, holds_symmetric
from boundcheck.support.errors import InputError
from boundcheck.terms.domains import element_domain
from boundcheck.terms.layout import axis_lengths, ends_in_column
from boundcheck.terms.sorts import List, Matrix, Operator, Scalar, Sort, sizes
from boundcheck.terms.sympy_input import decimal_of
from boundcheck.terms.sympy_symbols import assumptions_of
from boundcheck.terms.term import Term


def scope_with(term: Term, arguments: Mapping[str, Any]) -> Scope:
    """As in `lower`, vectors are flat, sizes are read off the arrays, and other names are ignored."""
    if repeated := [name for name, count in Counter(s.name for s in term.free).items() if count > 1]:
        raise InputError(f"two different variables are both named '{min(repeated)}'; rename one")
    given = sorted((symbol for symbol in term.free if symbol.name in arguments), key=str)
    arrays = {symbol: _array(symbol, arguments[symbol.name]) for symbol in given}
    values = {symbol: array.item() for symbol, array in arrays.items() if isinstance(symbol.sort, Scalar)}
    for symbol, array in arrays.items():
        for size, length in zip(axis_lengths(symbol.sort), array.shape, strict=True):
            if size.op == "variable":
                values.setdefault(size, sympy.Integer(length))
    inside = {str(s) for array in arrays.values() for entry in array.flat for s in entry.free_symbols}
    names = Names({symbol.name for symbol in term.free} | inside)
    of_numbers = Scope(values, names)
    for symbol, array in arrays.items():
        shape = tuple(map(of_numbers, axis_lengths(symbol.sort)))
        if not all(length.is_number for length in shape):
            raise of_numbers.refusal(symbol, NoForm(*shape))
        if array.shape != tuple(max(length, 0) for length in shape):
            raise InputError(f"{symbol.name} must have the shape {shape}, not {array.shape}")
        values[symbol] = _value(array, symbol.sort, of_numbers)
    return Scope(values, names)


def _array(symbol: Term, argument: Any) -> Any:
    array, axes = np.asarray(argument, dtype=object), len(axis_lengths(symbol.sort))
    if ends_in_column(symbol.sort) and array.ndim == axes - 1:
        array = array[..., None]
    if array.ndim != axes:
        raise InputError(f"{symbol.name} must be {symbol.sort}, not an array of shape {array.shape}")
    return np.array([_number(symbol, entry) for entry in array.flat], dtype=object).reshape(array.shape)


def _number(symbol: Term, entry: Any) -> Value:
    if isinstance(entry, sympy.Expr) and not isinstance(entry, Term | sympy.MatrixExpr):
        if entry.is_real is not False and not entry.has(sympy.nan):
            return entry.xreplace({x: sympy.Rational(decimal_of(x)) for x in entry.atoms(sympy.Float)})
    elif isinstance(entry, numbers.Rational):
        return sympy.Rational(int(entry.numerator), int(entry.denominator))
    elif isinstance(entry, numbers.Real | str):
        try:
            return sympy.Rational(Fraction(str(entry)))
        except (ValueError, ZeroDivisionError):
            pass
    raise InputError(f"{symbol.name}: {entry!r} is not a real number or a plain SymPy expression for one")


def _value(array: Any, sort: Sort, scope: Scope) -> Value | Entries:
    if isinstance(sort, List):
        start = scope(sort.start)
        entries = [_value(array[k, ...], sort.element, scope) for k in range(len(array))]
        return Entries(start, start + len(entries), lambda key: entries[integer(key - start)])
    return array.item() if isinstance(sort, Scalar) else sympy.ImmutableMatrix(*array.shape, list(array.flat))


@rule("variable", "random", "index")
def _free(term: Term, scope: Scope) -> Value | Entries:
    if isinstance(term.sort, Scalar):
        return sympy.Symbol(term.name, **assumptions_of(term))
    return _symbols(term, term.sort, (), scope)


def _symbols(variable: Term, sort: Sort, keys: tuple[Value, ...], scope: Scope) -> Value | Entries:
    """The part of a free array that some leading subscripts select."""
    domain = element_domain(variable.args[0])
    if isinstance(sort, List):
        start, stop = scope(sort.start), scope(sort.stop)
        return Entries(start, stop, lambda key: _symbols(variable, sort.element, (*keys, key), scope))
    if isinstance(sort, Operator):
        return _linear_map(variable, size_of(sort.size, scope), keys, scope)
    if not isinstance(sort, Matrix):
        like_it = Term(variable.op, [domain], variable.name)
        return _entry(variable, keys, assumptions_of(like_it), scope)
    rows, cols = size_of(sort.rows, scope), size_of(sort.cols, scope)
    if not (rows.is_Integer and cols.is_Integer):
        if not all(key.is_Integer for key in keys):
            raise NoForm(*keys)
        return sympy.MatrixSymbol(_name(variable, keys, scope) if keys else variable.name, rows, cols)
    is_nonnegative = domain.op in MATRIX_DOMAINS and MATRIX_DOMAINS[domain.op].is_nonnegative

    def entry(row: Value, col: Value) -> Value:
        sign = "nonnegative" if is_nonnegative else "real"
        if row == col and holds_semidefinite(domain.op):
            sign = "positive" if holds_definite(domain.op) else "nonnegative"
        place = [row] if sort.is_column else sorted([row, col]) if holds_symmetric(domain.op) else [row, col]
        return _entry(variable, (*keys, *place), {sign: True}, scope)

    require_room(int(rows * cols))
    return sympy.ImmutableMatrix(rows, cols, entry)


def _linear_map(variable: Term, size: Value, keys: tuple[Value, ...], scope: Scope) -> Value:
    """M_a_b_i_j is what M(S)[a, b] takes of S[i, j], and so what M(S)[b, a] takes of S[j, i]."""
    if not size.is_Integer:
        raise NoForm(size)

    def entry(row: Value, col: Value) -> Value:
        (a, b), (i, j) = divmod(row, size), divmod(col, size)
        return _entry(variable, (*keys, *min((a, b, i, j), (b, a, j, i))), {"real": True}, scope)

    require_room(int(size**4))
    return sympy.ImmutableMatrix(size**2, size**2, entry)


def _entry(variable: Term, keys: tuple[Value, ...], assumptions: dict[str, bool], scope: Scope) -> Value:
    if all(scope(size).is_Integer for size in sizes(variable.sort)):
        if not all(key.is_Integer for key in keys):
            raise NoForm(*keys)
        return sympy.Symbol(_name(variable, keys, scope), **assumptions)
    # One base serves every entry, so it can assume only what they share.
    shared = {"real": True} if holds_semidefinite(element_domain(variable.args[0]).op) else assumptions
    return sympy.IndexedBase(variable.name, **shared)[keys]


def _name(variable: Term, keys: tuple[Value, ...], scope: Scope) -> str:
    """`H_1_0_1` for H[1][0, 1], with more underscores if that name is another's."""
    name, names = "_".join([variable.name, *map(str, keys)]), scope.names
    while name in names.taken or names.origins.setdefault(name, {variable.name}) != {variable.name}:
        name += "_"
    return name
