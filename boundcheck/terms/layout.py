"""The concrete extent of sorts and domains: the axes of an array, and the ends of a range of integers."""

from boundcheck.terms.domains import brackets, is_infinite
from boundcheck.terms.sizes import as_size, tidy
from boundcheck.terms.sorts import INTEGER, List, Matrix, Operator, Sort, sizes
from boundcheck.terms.term import Term


def axis_lengths(sort: Sort) -> list[Term]:
    """For each axis, the term that is its length."""
    if isinstance(sort, List):
        return [as_size(sort.stop - sort.start), *axis_lengths(sort.element)]
    if isinstance(sort, Operator):
        return [as_size(sort.size * sort.size)] * 2
    return list(sizes(sort))


def ends_in_column(sort: Sort) -> bool:
    """Whether a value is a vector or a list of them, which people write without the last axis."""
    if isinstance(sort, List):
        return ends_in_column(sort.element)
    return isinstance(sort, Matrix) and sort.is_column


def integer_ends(domain: Term) -> tuple[Term, Term]:
    """The least and the greatest member of an `int` domain. An infinite end stays as it is."""

    def inner(end: Term, is_open: bool, inwards: int) -> Term:
        if is_infinite(end):
            return end
        whole = end if end.sort == INTEGER else Term("floor" if is_open == (inwards > 0) else "ceil", [end])
        return tidy(whole + inwards) if is_open else whole

    (low, high), (opening, closing) = domain.args, brackets(domain)
    return inner(low, opening == "(", 1), inner(high, closing == ")", -1)
