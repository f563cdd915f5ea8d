"""Rules for sums, products, extremes and quantifiers over a range."""

import operator
from collections.abc import Callable
from functools import partial, reduce

import sympy

from boundcheck.conversion.arithmetic import product
from boundcheck.conversion.arrays import size_of
from boundcheck.conversion.logic import chosen, connected, without_cases
from boundcheck.conversion.polynomials import diagonal, is_diagonal
from boundcheck.conversion.scope import (
    NoForm,
    Scope,
    Value,
    explicit_if_sized,
    is_explicit,
    on_entries,
    positions,
    require_whole,
    rule,
)
from boundcheck.support.signals import Undefined
from boundcheck.terms.sorts import Matrix, Operator, Scalar
from boundcheck.terms.term import Term


@rule("sum", "prod")
def _total(term: Term, scope: Scope) -> Value:
    neutral = _neutral(term, scope)
    if (parts := _parts(term, scope, neutral)) is None:
        return _closed_loop(term, scope, neutral)
    values = [part() for part in parts] or [neutral]
    if isinstance(term.sort, Scalar):
        return sympy.Add(*values) if term.op == "sum" else sympy.Mul(*values)
    if term.op == "prod":
        return product(values)
    return on_entries(sympy.Add, *values) if is_explicit(neutral) else reduce(operator.add, values)


@rule("all", "any")
def _quantifier(term: Term, scope: Scope) -> Value:
    decisive = sympy.S(term.op == "any")
    if (parts := _parts(term, scope, ~decisive)) is None:
        _, _, start, stop = term.args
        raise NoForm(scope(start), scope(stop))
    return connected(parts, decisive)


@rule("minimum", "maximum")
def _extreme(term: Term, scope: Scope) -> Value:
    body, index, start, stop = term.args
    values = [scope.bind({index: at})(body) for at in positions(scope(start), scope(stop))]
    if not values:
        raise Undefined("an empty range")
    return sympy.Min(*values) if term.op == "minimum" else sympy.Max(*values)


def _neutral(term: Term, scope: Scope) -> Value:
    match term.sort:
        case Matrix(height, width):
            rows, cols = size_of(height, scope), size_of(width, scope)
        case Operator(size):
            rows = cols = size_of(size, scope) ** 2
        case _:
            return sympy.S.Zero if term.op == "sum" else sympy.S.One
    return explicit_if_sized(sympy.ZeroMatrix(rows, cols) if term.op == "sum" else sympy.Identity(rows))


def _parts(term: Term, scope: Scope, neutral: Value) -> list[Callable[[], Value]] | None:
    """The loop written out, if its ends can take only finitely many values, as a count of cases can."""
    body, index, *ends = term.args
    start, stop = map(scope, ends)
    require_whole(start, stop)
    if (stop - start).is_nonpositive:
        return []
    (first, latest_start), (earliest_stop, last) = _bounds(start), _bounds(stop)
    if not (first.is_Integer and last.is_Integer):
        return None

    def part(at: Value) -> Value:
        started = sympy.true if at >= latest_start else without_cases(start) <= at
        running = sympy.true if at < earliest_stop else at < without_cases(stop)
        return chosen(started & running, lambda: scope.bind({index: at})(body), lambda: neutral)

    return [partial(part, at) for at in positions(first, last)]


def _bounds(end: Value) -> tuple[Value, Value]:
    """A number below and a number above all values of an end, by its form. Either may be infinite."""
    if end.is_Integer:
        return end, end
    if isinstance(end, sympy.Piecewise):
        lows, highs = zip(*(_bounds(value) for value, _ in end.args), strict=True)
        return min(lows), max(highs)
    if isinstance(end, sympy.Add | sympy.Min | sympy.Max):
        lows, highs = zip(*map(_bounds, end.args), strict=True)
        return end.func(*lows), end.func(*highs)
    scale, rest = end.as_coeff_Mul()
    if scale != 1:
        low, high = sorted(scale * bound for bound in _bounds(rest))
        return low, high
    return -sympy.oo, sympy.oo


def _closed_loop(term: Term, scope: Scope, neutral: Value) -> Value:
    body, index, *ends = term.args
    start, stop = map(scope, ends)
    name = index.name.replace("'", "_")
    while name in scope.names.taken or name in scope.names.origins:
        name += "_"
    sign = {"positive": True} if start.is_positive else {"nonnegative": True} if start.is_nonnegative else {}
    symbol = sympy.Symbol(name, integer=True, **sign)
    scope.names.origins[name] = scope.names.behind(start.free_symbols | stop.free_symbols)
    try:
        value = scope.bind({index: symbol})(body)
    except Undefined:
        return neutral  # the only value that the loop can have
    finally:
        del scope.names.origins[name]
    # SymPy's reversed sum is negative, where ours is empty.
    limits = (symbol, start, stop - 1 if (stop - start).is_nonnegative else sympy.Max(start, stop) - 1)
    if isinstance(term.sort, Scalar):
        return sympy.Sum(value, limits) if term.op == "sum" else sympy.Product(value, limits)
    if is_explicit(value) and term.op == "sum":
        return value.applyfunc(lambda entry: entry if entry == 0 else sympy.Sum(entry, limits))
    if is_explicit(value) and is_diagonal(value):
        return sympy.ImmutableMatrix.diag(*(sympy.Product(entry, limits) for entry in diagonal(value)))
    raise NoForm(start, stop)  # SymPy's Product takes its factors to commute
