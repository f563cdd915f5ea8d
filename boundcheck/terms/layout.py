"""How a value is laid out in an array that a user gives or reads."""

from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import List, Matrix, Sort, sizes
from boundcheck.terms.term import Term


def axis_lengths(sort: Sort) -> list[Term]:
    """For each axis, the term that is its length."""
    if isinstance(sort, List):
        return [as_size(sort.stop - sort.start), *axis_lengths(sort.element)]
    return list(sizes(sort))


def ends_in_column(sort: Sort) -> bool:
    """Whether a value is a vector or a list of them, which people write without the last axis."""
    if isinstance(sort, List):
        return ends_in_column(sort.element)
    return isinstance(sort, Matrix) and sort.is_column
