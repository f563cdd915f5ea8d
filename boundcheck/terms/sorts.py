"""What kind of thing a term is, and its shape."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boundcheck.terms.term import Term


class ShapeError(ValueError):
    """The parts of an expression do not fit together, which makes its claim ill-posed."""


@dataclass(frozen=True)
class Scalar:
    integer: bool = False  # True is a guarantee; False says nothing

    def __str__(self) -> str:
        return "a number"


@dataclass(frozen=True)
class Matrix:
    """A vector is a matrix whose `cols` is the literal 1. Equal sizes are the same term."""

    rows: Term
    cols: Term

    @property
    def is_square(self) -> bool:
        return self.rows == self.cols

    @property
    def is_column(self) -> bool:
        return self.cols.value == 1

    def __str__(self) -> str:
        return f"a vector of size {self.rows}" if self.is_column else f"a {self.rows} × {self.cols} matrix"


@dataclass(frozen=True)
class Operator:
    """A linear map on square matrices."""

    size: Term

    def __str__(self) -> str:
        return f"an operator on {self.size} × {self.size} matrices"


@dataclass(frozen=True)
class List:
    """Entries indexed by range(start, stop)."""

    element: Sort
    start: Term
    stop: Term

    def __str__(self) -> str:
        return "a list"


@dataclass(frozen=True)
class Truth:
    def __str__(self) -> str:
        return "a statement"


@dataclass(frozen=True)
class Domain:
    element: Sort

    def __str__(self) -> str:
        return "a domain"


@dataclass(frozen=True)
class Law:
    element: Sort

    def __str__(self) -> str:
        return "a probability law"


@dataclass(frozen=True)
class Definition:
    """Scaffolding that has no value of its own, such as a clause of a recurrence."""

    def __str__(self) -> str:
        return "a definition"


Sort = Scalar | Matrix | Operator | List | Truth | Domain | Law | Definition
REAL = Scalar()
INTEGER = Scalar(integer=True)
TRUTH = Truth()


def rank(sort: Sort) -> int:
    """How many axes a value of this sort has."""
    if isinstance(sort, List):
        return 1 + rank(sort.element)
    return 2 if isinstance(sort, Matrix | Operator) else 0


def sizes(sort: Sort) -> tuple[Term, ...]:
    """The terms that decide the shape of a value."""
    match sort:
        case Matrix(rows, cols):
            return rows, cols
        case Operator(size):
            return (size,)
        case List(element, start, stop):
            return start, stop, *sizes(element)
        case Domain(element) | Law(element):
            return sizes(element)
    return ()


def common(first: Sort, second: Sort, action: str) -> Sort:
    """The sort shared by two values that must have the same shape."""
    if isinstance(first, Scalar) and isinstance(second, Scalar):
        return Scalar(first.integer and second.integer)
    if first == second and isinstance(first, Matrix | Operator):
        return first
    raise ShapeError(f"cannot {action} {first} and {second}")
