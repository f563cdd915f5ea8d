"""The tree walker. A scope holds SymPy values for some symbols, and converts any term from them once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import sympy

from boundcheck.support.errors import InputError
from boundcheck.support.registry import Registry
from boundcheck.support.signals import NoValue, TooLarge, Undefined
from boundcheck.terms.sorts import Definition
from boundcheck.terms.term import Term
from boundcheck.terms.text import Place, excerpt

MAX_PARTS = 100_000  # terms of a loop or a polynomial, entries of a matrix, members of a recurrence

# A number is an `Expr` and a statement a `Boolean`. A matrix or an operator is an `ImmutableMatrix` if its
# size is known, and a `MatrixExpr` if not.
Value: TypeAlias = sympy.Basic
# A rule sees an expanded term and its scope. A function is given the values of the term's arguments.
RULES = Registry[Callable[[Term, "Scope"], object]]()
FUNCTIONS = Registry[Callable[..., Value]]()
rule, function_of_values = RULES.of, FUNCTIONS.of


@dataclass(frozen=True)
class Entries:
    """A list, whose entries are converted only when they are asked for."""

    start: Value
    stop: Value
    at: Callable[[Value], Value]


class NoForm(Exception):
    """SymPy cannot say the same while the symbols in these values are free."""

    def __init__(self, *obstacles: Value) -> None:
        self.symbols = {symbol for value in obstacles for symbol in value.free_symbols}


@dataclass
class Names:
    """The names in use, and for each that the conversion made up, the variables whose values remove it."""

    taken: set[str]
    origins: dict[str, set[str]] = field(default_factory=dict)

    def behind(self, symbols: Iterable[Value]) -> set[str]:
        return {name for symbol in symbols for name in self.origins.get(str(symbol), {str(symbol)})}


class Scope:
    def __init__(self, values: Mapping[Term, Value], names: Names, parent: Scope | None = None) -> None:
        self.names, self._parent = names, parent
        self._bound, self._values = frozenset(values), dict(values)

    def __call__(self, term: Term) -> Any:
        """A `Value`; or `Entries` for a list, and its members for a recurrence."""
        # A term is kept in the outermost scope that decides it, so loops never repeat what is constant.
        scope = self
        while scope._parent is not None and scope._bound.isdisjoint(term.free):
            scope = scope._parent
        if term not in scope._values:
            try:
                scope._values[term] = RULES.get(term.op, _by_function)(term, scope)
            except NoForm as failure:
                if term.sort == Definition():  # a reader knows a recurrence by its members
                    raise
                raise self.refusal(term, failure) from None
            except NoValue as failure:
                if failure.place is None:
                    failure.place = Place(term)
                raise
        return scope._values[term]

    def bind(self, values: Mapping[Term, Value]) -> Scope:
        return Scope(values, self.names, self)

    def refusal(self, term: Term, failure: NoForm) -> InputError:
        names = sorted(self.names.behind(failure.symbols))
        if not names:
            return InputError(f"SymPy has no form for {excerpt(term, 80)}; boundcheck.lower gives its value")
        arguments = ", ".join(f"{name}=..." for name in names)
        advice = f"fix {' and '.join(names)}, as in to_sympy(term, {arguments})"
        return InputError(f"{advice}: otherwise SymPy has no form for {excerpt(term, 80)}")


def _by_function(term: Term, scope: Scope) -> Value:
    if term.op not in FUNCTIONS:
        raise NoForm
    return FUNCTIONS[term.op](*map(scope, term.args))


def require_whole(*values: Value) -> None:
    for value in values:
        if value.is_integer is False:
            raise Undefined(f"{value} where a whole number is needed")


def integer(value: Value) -> int:
    require_whole(value)
    if not value.is_Integer:
        raise NoForm(value)
    return int(value)


def positions(start: Value, stop: Value) -> list[Value]:
    """range(start, stop), written out."""
    require_whole(start, stop)
    if not (start.is_Integer and stop.is_Integer):
        raise NoForm(start, stop)
    require_room(int(stop - start))
    return [sympy.Integer(position) for position in range(start, stop)]


def require_room(count: int) -> None:
    if count > MAX_PARTS:
        raise TooLarge(f"a SymPy expression of more than {MAX_PARTS:,} terms")


def is_explicit(value: Value) -> bool:
    return isinstance(value, sympy.MatrixBase)


def explicit(matrix: Value) -> Value:
    """A matrix with its entries written out."""
    if is_explicit(matrix):
        return matrix
    if not all(size.is_Integer for size in matrix.shape):
        raise NoForm(*matrix.shape)
    require_room(int(matrix.rows * matrix.cols))
    return matrix.as_explicit()


def explicit_if_sized(matrix: Value) -> Value:
    """A matrix written out if its size is known."""
    return explicit(matrix) if all(sympy.S(size).is_Integer for size in matrix.shape) else matrix


def on_entries(function: Callable[..., Value], *values: Value) -> Value:
    """A function of numbers, on numbers or on each entry of matrices of one shape."""
    if not values[0].is_Matrix:
        return function(*values)
    matrices = [explicit(value) for value in values]
    return sympy.ImmutableMatrix(*matrices[0].shape, list(map(function, *matrices)))
