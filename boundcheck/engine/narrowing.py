"""A claim with some of its variables fixed.

Each fixed variable becomes a `let` of the same name, so the statement itself shows the restriction,
and its proof or witness is evidence about that statement like any other.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from boundcheck.certify.examination import frame_at, has_shape
from boundcheck.claims.claim import Claim
from boundcheck.claims.points import Exact, Point, Witness, as_point, as_witness, show_value
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.language.claims import located
from boundcheck.language.values import exact_values, parse_values
from boundcheck.operations.membership import membership
from boundcheck.operations.preconditions import preconditions
from boundcheck.support.errors import InputError, suggestion
from boundcheck.support.signals import NoValue
from boundcheck.terms.binders import index, over
from boundcheck.terms.definitions import linear_map, named
from boundcheck.terms.domains import element_domain
from boundcheck.terms.guards import is_evident
from boundcheck.terms.layout import axis_lengths, ends_in_column
from boundcheck.terms.rewriting import expand, substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, REAL, List, Matrix, Operator, Scalar, ShapeError, Sort, sizes
from boundcheck.terms.term import Term, number
from boundcheck.terms.text import excerpt

_ON_MAPS = ("apply", "add", "sub", "neg", "mul", "div", "sum", "prod", "if", "tabulate", "listed", "provided")


def fixable(claim: Claim) -> set[str]:
    """The names to which `narrowed` can give values."""
    statements = [s for s in claim.readings.values() if isinstance(s, Statement)]
    return {symbol.name for s in statements for symbol in (*s.constants, *s.variables)}


def narrowed(claim: Claim, at: Mapping[str, Any] | str) -> Claim:
    """The claim about these values alone. Sizes are read off the arrays. Raises `InputError`."""
    if not isinstance(at, Mapping | str):
        raise InputError(f"at={at!r} must give values by name, as in at={{'x': 1}}")
    with located(f"claim '{claim.id}', at"):
        values = parse_values(at) if isinstance(at, str) else exact_values(at)
        if not values or all(isinstance(s, Malformed) for s in claim.readings.values()):
            return claim
        _require_variables(claim, values)
        for statement in claim.readings.values():
            if isinstance(statement, Statement):
                _require_maps_only_applied(statement, values)
        readings, fixed = _narrowed_readings(claim, values)
    # What was expected of the whole claim, or hangs on it, says nothing about a part of it.
    return replace(claim, readings=readings, at={**claim.at, **fixed}, expect=None, repairs=None)


def is_narrowed(claim: Claim) -> bool:
    """By its statements, since anyone can add to `at` a value for a variable that it does not have."""
    statements = [each for each in claim.readings.values() if isinstance(each, Statement)]
    return any(list(fixed_entries(each, name)) for each in statements for name in claim.at)


def fixed_entries(statement: Statement, name: str) -> Iterator[list[Fraction | None]]:
    """The numbers that each thing of this name stands for in a narrowed statement, in reading order."""

    def entries(term: Term) -> list[Fraction | None]:
        if term.op in ("stack", "tabulate", "item", "map", "inner", "define", "variable", "int"):
            return entries(term.args[0])
        return [e for part in term.args for e in entries(part)] if term.op == "listed" else [term.value]

    for term in statement.walk():
        is_kept = (
            term in statement.variables and term.args[0].op == "int" and len(set(term.args[0].args)) == 1
        )
        if (term.op == "define" or is_kept) and term.name == name:
            yield entries(term)


def _require_variables(claim: Claim, values: Witness) -> None:
    known = fixable(claim)
    randoms = {r.name for s in claim.readings.values() if isinstance(s, Statement) for r in s.randoms}
    for name in values:
        if name in randoms - known:
            raise InputError(f"{name} is random, so it cannot be fixed")
        if name not in known:
            listed = f"; its variables are {', '.join(sorted(known))}" if known else "; it has none"
            raise InputError(f"the claim has no variable '{name}'{suggestion(name, known) or listed}")


def _require_maps_only_applied(statement: Statement, values: Witness) -> None:
    """The value of a `linear_map` also acts on antisymmetric matrices, on which no verdict may rest."""
    variables = statement.expanded.variables
    maps = {s for s in variables if s.name in values and element_domain(s.args[0]).op == "linear_map"}
    for part in statement.expanded.walk():
        is_natural_power = part.op == "pow" and part.args[1].sort == INTEGER and is_evident(part.args[1] >= 0)
        has_map = any(isinstance(arg.sort, Operator) and not maps.isdisjoint(arg.free) for arg in part.args)
        if has_map and not is_natural_power and part.op not in _ON_MAPS:
            raise InputError(
                f"a linear map cannot be fixed in {excerpt(part)}, which does more than apply it"
            )


def _narrowed_readings(claim: Claim, values: Witness) -> tuple[dict[str, Statement | Malformed], Witness]:
    """Values that only some readings refuse leave those readings undecided."""
    readings, fixed, refusals = dict(claim.readings), dict[str, Exact](), []
    for name, statement in claim.readings.items():
        if isinstance(statement, Malformed):
            continue
        try:
            point = _point(statement.expanded, values)
            readings[name] = _restricted(statement, as_witness(point))
            fixed = as_witness(point) | fixed
        except InputError as error:
            refusals.append(error)
            readings[name] = Malformed(str(error), str(statement.conclusion), ill_posed=False)
    if refusals and not fixed:
        raise refusals[0]
    return readings, fixed


def _point(statement: Statement, values: Witness) -> Point:
    """The values, with the sizes that they imply, once they are known to lie in their domains."""
    symbols = (*statement.constants, *statement.variables)
    try:
        point = as_point(values, (symbol for symbol in symbols if symbol.name in values))
    except ValueError as error:
        raise InputError(str(error)) from None
    for symbol, value in list(point.items()):
        axes = len(axis_lengths(symbol.sort))
        if np.ndim(value) > axes or (np.ndim(value) < axes and np.size(value)):
            raise InputError(f"{symbol} = {_brief(values[symbol.name])} is not in {symbol.args[0]}")
    for symbol, value in list(point.items()):
        for length, measured in zip(axis_lengths(symbol.sort), np.shape(value), strict=False):
            point |= _implied_size(length, measured, point)
    point = {symbol: point[symbol] for symbol in symbols if symbol in point}
    for symbol in point:
        _require_member(symbol, point)
    return point


def _needed(term: Term) -> set[Term]:
    """The variables that give a term its value. `free` also has those that their domains mention."""
    if term.op == "variable":
        return {term}
    return {symbol for part in term.args for symbol in _needed(part)} & term.free


def _implied_size(length: Term, measured: int, point: Point) -> Point:
    """The one unknown in a length such as T + 1, if the array's own length determines it."""
    unknown = [symbol for symbol in _needed(length) if symbol not in point]
    if len(unknown) != 1 or not isinstance(unknown[0].sort, Scalar):
        return {}
    known = {s: number(value) for s, value in point.items() if isinstance(s.sort, Scalar)}
    offset, at_one, at_two = (
        tidy(substitute(length, known | {unknown[0]: number(trial)})).value for trial in range(3)
    )
    if offset is None or at_one is None or at_one == offset or at_two != 2 * at_one - offset:
        return {}
    return {unknown[0]: (measured - offset) / (at_one - offset)}


def _require_member(symbol: Term, point: Point) -> None:
    """Conditions that involve a free variable are left for the narrowed statement to assume."""
    given = f"{symbol} = {_brief(as_witness(point)[symbol.name])}"
    free_sizes = {other for size in sizes(symbol.sort) for other in _needed(size)} - point.keys()
    if free_sizes:
        raise InputError(f"the shape of {symbol} depends on {min(free_sizes, key=str)}; fix that too")
    numbers = Balls(512, exact_bits=20_000)
    try:
        with numbers.active():
            frame = frame_at(numbers, point)
            if not has_shape(symbol, frame):
                shape = frame.declared_shape(symbol)
                wanted = " × ".join(map(str, shape[:-1] if ends_in_column(symbol.sort) else shape))
                raise InputError(f"{given} has the wrong shape: {symbol.args[0]} has {wanted} entries here")
            for condition in map(expand, membership(symbol, symbol.args[0])):
                if _needed(condition) <= point.keys() and frame(condition) is not True:
                    raise InputError(f"{given} is not in {symbol.args[0]}")
    except NoValue as failure:
        raise InputError(f"{given} is not in {symbol.args[0]}, which meets {failure}") from None


def _brief(value: Exact) -> str:
    text = show_value(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _restricted(statement: Statement, values: Witness) -> Statement:
    try:
        for name, value in values.items():
            statement = _with_value(statement, name, value, set(values))
    except ShapeError as error:
        raise InputError(f"the statement cannot be written at these values: {error}") from None
    return statement


def _with_value(statement: Statement, name: str, value: Exact, fixed: set[str]) -> Statement:
    symbol = next(s for s in (*statement.constants, *statement.variables) if s.name == name)
    shapes = {s for term in statement.walk() for size in sizes(term.sort) for s in size.free}
    # At a literal size of 1, a matrix would turn into a vector or a number. So that size stays a variable.
    is_kept = isinstance(value, int) and value <= 1 and expand(symbol) in shapes
    if is_kept:
        meaning = Term("variable", [Term("int", [_term(value, REAL)] * 2, "[]")], name)
    else:
        meaning = named(name, _term(value, symbol.sort))
    conditions = []
    for condition in membership(symbol, symbol.args[0]):
        if free := {other for other in _needed(expand(condition)) if other.name not in fixed}:
            conditions += [*preconditions(condition, free), condition]

    def changed(terms: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(substitute(term, {symbol: meaning}) for term in terms if term != symbol)

    return Statement(
        (meaning, *changed(statement.variables)) if is_kept else changed(statement.variables),
        changed((*conditions, *statement.assumptions)),
        substitute(statement.conclusion, {symbol: meaning}),
        changed(statement.constants),
        changed(statement.given),
    )


def _term(value: Any, sort: Sort) -> Term:
    """A literal of exactly this sort."""
    if isinstance(sort, Scalar):
        return number(Fraction(value))
    if (in_rows := _in_rows(sort)) is not None:
        array = np.array(value, dtype=object)
        side = math.isqrt(array.shape[-1])
        return _from_rows(_term(array.reshape(*array.shape[:-1], side, side).tolist(), in_rows), sort)
    if isinstance(sort, Matrix):
        row = REAL if sort.is_column else Matrix(sort.cols, number(1))
        if sort.is_column:  # a matrix of one column is written as rows
            value = np.array(value, dtype=object).ravel().tolist()
        return Term("stack", [_term(value, List(row, number(0), sort.rows))])
    ranges = []
    while isinstance(sort, List):
        ranges.append((sort.start, sort.stop))
        sort = sort.element
    entries = [value]
    for _ in ranges:
        entries = [entry for each in entries for entry in each]
    nothing = Term("zeros", sizes(sort)) if isinstance(sort, Matrix) else number(0)
    listed = Term("listed", [_term(entry, sort) for entry in entries] or [nothing])
    if ranges == [(number(0), number(len(listed.args)))]:
        return listed
    # Only a comprehension can start past 0, or hold lists.
    counters, position = [index("k" + "'" * axis) for axis in range(len(ranges))], number(0)
    for counter, (start, stop) in zip(counters, ranges, strict=True):
        position = position * (stop - start) + counter - start
    term = Term("item", [listed, tidy(position)])
    for counter, (start, stop) in reversed(list(zip(counters, ranges, strict=True))):
        term = Term("tabulate", [term, counter, start, stop])
    return term


def _in_rows(sort: Sort) -> List | None:
    """For an operator or a list of them: the sort with each row of its matrix as a square matrix."""
    if isinstance(sort, Operator):
        return List(Matrix(sort.size, sort.size), number(0), tidy(sort.size * sort.size))
    if isinstance(sort, List) and (inner := _in_rows(sort.element)) is not None:
        return List(inner, sort.start, sort.stop)
    return None


def _from_rows(rows: Term, sort: Sort) -> Term:
    if isinstance(sort, List):
        return over("tabulate", lambda n: _from_rows(rows[n], sort.element), sort.start, sort.stop)
    (size,) = sizes(sort)

    def stacked(entry: Callable[[Term], Term]) -> Term:
        return Term("stack", [over("tabulate", entry, number(0), size)])

    return linear_map(
        lambda S: stacked(lambda a: stacked(lambda b: Term("inner", [rows[a * size + b], S]))), size
    )
