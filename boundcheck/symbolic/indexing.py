"""Subscripts and slices of lists, vectors and matrices."""

from collections.abc import Callable, Sequence
from typing import Any

from boundcheck.symbolic.binders import over
from boundcheck.symbolic.build import as_term, as_vector
from boundcheck.symbolic.guards import for_all, guarded, is_evident
from boundcheck.symbolic.requirements import in_range, requirements, span, tidied
from boundcheck.symbolic.sizes import extent, tidy
from boundcheck.symbolic.sorts import List, Matrix, Scalar, ShapeError
from boundcheck.symbolic.term import Term, number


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
    if isinstance(first, tuple):
        if isinstance(second, tuple):
            return Term(
                "stack", [_each(first, lambda i: _line(second, lambda j: Term("entry", [term, i, j])))]
            )
        return _line(first, lambda i: Term("entry", [term, i, second]), _place(second, term, 1))
    if isinstance(second, tuple):
        return _line(second, lambda j: Term("entry", [term, first, j]), _place(first, term, 0)).T
    return Term("entry", [term, first, second])


def _resolved(key: Any, start: Term, stop: Term) -> Term | tuple[Term, Term]:
    if isinstance(key, slice):
        if key.step is not None:
            raise ShapeError("a slice cannot have a step")
        low = start if key.start is None else _position(as_term(key.start), start, stop)
        return low, stop if key.stop is None else _position(as_term(key.stop), start, stop)
    return _position(as_term(key), start, stop)


def _position(key: Term, start: Term, stop: Term) -> Term:
    # Only a literal counts from the end: wrapping a[t - 1] round at t = 0 would hide a real slip.
    counts_back = not key.free and (tidy(key).value or 0) < 0 and is_evident(start >= 0)
    return tidied(stop + key) if counts_back else key


def _each(ends: tuple[Term, Term], entry: Callable[[Term], Term]) -> Term:
    low, high = ends
    return over("tabulate", lambda k: entry(tidy(low + k)), number(0), span(low, high))


def _place(key: Term, matrix: Term, axis: int) -> list[Term]:
    return [*requirements(key), *in_range(key, matrix, axis)]


def _line(ends: tuple[Term, Term], entry: Callable[[Term], Term], needed: Sequence[Term] = ()) -> Term:
    """Part of a row or a column. If it may be empty, its length says what is needed for that one to exist."""
    body, index, start, stop = _each(ends, entry).args
    if not is_evident(start < stop):
        stop = guarded("provided", stop, needed)
    return as_vector(Term("tabulate", [body, index, start, stop]))


def _sublist(entries: Term, ends: tuple[Term, Term]) -> Term:
    """Entries of a list are computed only where they are used, so its length says that they are all there."""
    table = _each(ends, lambda i: Term("item", [entries, i]))
    if isinstance(table.args[0].sort, Scalar):
        return as_vector(table)
    entry, index, start, stop = table.args
    inside = for_all(in_range(entry.args[1], entries), ((index, start, stop),))
    return table.rebuilt(entry, index, start, guarded("provided", stop, inside))
