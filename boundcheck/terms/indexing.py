"""Subscripts and slices of lists, vectors and matrices."""

from collections.abc import Callable
from typing import Any

from boundcheck.terms.binders import over
from boundcheck.terms.build import as_vector
from boundcheck.terms.guards import for_all, guarded, is_evident, literal
from boundcheck.terms.numbering import RENUMBERED, Renumbered, is_renumbered
from boundcheck.terms.requirements import in_range, requirements, span, tidied
from boundcheck.terms.sizes import extent, tidy
from boundcheck.terms.sorts import List, Matrix, Scalar, ShapeError
from boundcheck.terms.term import Term, as_term, number


def python_subscript(term: Term, key: Any) -> Term:
    """`term[key]`, which is refused where it has two meanings."""
    if isinstance(term.sort, Matrix) and is_renumbered(term):
        raise Renumbered(f"{term}: {RENUMBERED}")
    return subscript(term, *(key if isinstance(key, tuple) else (key,)))


def subscript(term: Term, *keys: Any) -> Term:
    """`x[i]`, `A[i, j]`, `x[a:b]`, `A[:, j]` and so on. An index outside the range is undefined."""
    if isinstance(term.sort, List) and len(keys) > 1:
        return subscript(subscript(term, keys[0]), *keys[1:])
    if isinstance(term.sort, Matrix) and len(keys) == 1 and not term.sort.is_column:
        if term.sort.rows.value == 1:
            return subscript(term, 0, *keys)
        if not isinstance(keys[0], slice):
            raise ShapeError(f"{term} is {term.sort}; write [i, j] for an entry or [i, :] for a row")
    if len(keys) > 2:
        raise ShapeError(f"{term} is {term.sort}, which cannot take {len(keys)} indices")
    first, *rest = (_resolved(key, *extent(term, axis)) for axis, key in enumerate(keys))
    if not rest:
        if isinstance(first, Term):
            return Term("item", [term, first])
        if isinstance(term.sort, List) or (isinstance(term.sort, Matrix) and term.sort.is_column):
            return _sublist(term, first)
        return subscript(term, keys[0], slice(None))
    second = rest[0]

    def entry(row: Term, column: Term) -> Term:
        return Term("entry", [term, row, column])

    if isinstance(first, tuple):
        if isinstance(second, tuple):
            needed = _owner(term)
            rows = _each(first, lambda i: as_vector(_each(second, lambda j: entry(i, j), needed)), needed)
            return Term("stack", [rows])
        return as_vector(_each(first, lambda i: entry(i, second), _line(term, second, 1)))
    if isinstance(second, tuple):
        return as_vector(_each(second, lambda j: entry(first, j), _line(term, first, 0))).T
    return entry(first, second)


def _resolved(key: Any, start: Term, stop: Term) -> Term | tuple[Term, Term]:
    if isinstance(key, slice):
        if key.step is not None:
            raise ShapeError("a slice cannot have a step")
        low = start if key.start is None else _position(as_term(key.start), start, stop)
        return low, stop if key.stop is None else _position(as_term(key.stop), start, stop)
    return _position(as_term(key), start, stop)


def _position(key: Term, start: Term, stop: Term) -> Term:
    # Only a literal counts from the end: wrapping a[t - 1] round at t = 0 would hide a real slip.
    counts_back = (literal(key) or 0) < 0 and is_evident(start >= 0)
    return tidied(stop + key) if counts_back else key


def _each(ends: tuple[Term, Term], entry: Callable[[Term], Term], needed: list[Term]) -> Term:
    """A slice. An empty one computes no entry, so its length says what is needed for it to be taken."""
    low, high = ends
    length = span(low, high)
    if not is_evident(length > 0):
        length = guarded("provided", length, needed)
    return over("tabulate", lambda k: entry(tidy(low + k)), number(0), length)


def _owner(term: Term) -> list[Term]:
    """Entries of a list are computed only where they are used."""
    return requirements(term, entries=not isinstance(term.sort, List))


def _line(matrix: Term, key: Term, axis: int) -> list[Term]:
    """The conditions for a row or a column to exist."""
    return [*_owner(matrix), *requirements(key), *in_range(key, matrix, axis)]


def _sublist(entries: Term, ends: tuple[Term, Term]) -> Term:
    """The length of a slice that stays a list also says that all of its entries are there."""
    table = _each(ends, lambda i: Term("item", [entries, i]), _owner(entries))
    if isinstance(table.args[0].sort, Scalar):
        return as_vector(table)
    entry, index, start, stop = table.args
    inside = for_all(in_range(entry.args[1], entries), ((index, start, stop),))
    return table.rebuilt(entry, index, start, guarded("provided", stop, inside))
