"""Intervals, lists, and the variables that range over a domain or a law.

A variable carries its domain, so every term knows what its symbols can be.
"""

from boundcheck.terms.algebra import scalars
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import Domain, Law, List, Matrix, Scalar, ShapeError, Sort
from boundcheck.terms.term import Term, operation


@operation("real", "int", arity=[2])
def _interval(term: Term) -> Sort:
    """(low, high), with the two brackets as data. An infinite end is `inf` or `-inf`."""
    scalars(term)
    return Domain(Scalar(term.op == "int"))


@operation("list", arity=[3])
def _list(term: Term) -> Sort:
    """(domain or law, start, stop). The entries of a random list are independent."""
    each, start, stop = term.args
    if not isinstance(each.sort, Domain | Law):
        raise ShapeError(f"list needs a domain or a law, but {each} is {each.sort}")
    return type(each.sort)(List(each.sort.element, as_size(start), as_size(stop)))


@operation("variable", "family", "random")
def _symbol(term: Term) -> Sort:
    """(domain or law,), with the name as data."""
    sort = term.args[0].sort
    if not isinstance(sort, Domain | Law) or isinstance(sort, Law) != (term.op == "random"):
        raise ShapeError(f"{term.name} cannot range over {term.args[0]}, which is {sort}")
    return sort.element


def is_infinite(end: Term) -> bool:
    return end.op == "inf" or (end.op == "neg" and end.args[0].op == "inf")


def brackets(interval: Term) -> tuple[str, ...]:
    """The opening and the closing bracket of a `real` or `int` domain."""
    return tuple(str(interval.data))


def unbounded(op: str) -> Term:
    return Term(op, [-Term("inf"), Term("inf")], "()")


def everything(sort: Sort) -> Term:
    """The domain of all values of a sort."""
    match sort:
        case Scalar():
            return unbounded("real")
        case Matrix(rows, cols):
            return Term("vector", [rows]) if sort.is_column else Term("matrix", [rows, cols])
        case List(element, start, stop):
            return Term("list", [everything(element), start, stop])
    raise ShapeError(f"a variable cannot be {sort}")


def element_domain(domain: Term) -> Term:
    """The domain of a list's innermost entries, or the domain itself if it is no list."""
    return element_domain(domain.args[0]) if domain.op == "list" else domain
