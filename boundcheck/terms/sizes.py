"""A normal form for sizes and index ranges, so that `1 + T` and `T + 1` are the same size."""

from functools import lru_cache, reduce

from boundcheck.numbers.polynomials import Polynomial
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import List, Matrix, Scalar, ShapeError
from boundcheck.terms.term import Term, number

_MAX_MONOMIALS = 64
_MAX_POWER = 6
_MAX_COEFFICIENT_BITS = 10_000  # Python refuses to print much longer integers


def polynomial(term: Term) -> Polynomial[Term]:
    """Coefficients by monomial. Whatever is not a sum or product of numbers is one opaque factor."""
    found = _multiplied_out(term) if all(isinstance(arg.sort, Scalar) for arg in term.args) else None
    return Polynomial.of(term) if found is None or found.bits > _MAX_COEFFICIENT_BITS else found


def _multiplied_out(term: Term) -> Polynomial[Term] | None:
    match term.op, term.args:
        case "number", _:
            return Polynomial.of(times=term.value or 0)
        case "add", (left, right):
            return polynomial(left) + polynomial(right)
        case "sub", (left, right):
            return polynomial(left) - polynomial(right)
        case "neg", (operand,):
            return -polynomial(operand)
        case "mul", (left, right):
            lefts, rights = polynomial(left), polynomial(right)
            return lefts * rights if len(lefts) * len(rights) <= _MAX_MONOMIALS else None
    return None


def tidy(term: Term) -> Term:
    """The polynomial in canonical form. It drops what cancels, so it is for sizes and display only."""
    total: Term | None = None
    monomials = polynomial(term).items()
    for monomial, coefficient in sorted(monomials, key=lambda m: (m[1] < 0, not m[0], repr(m[0]))):
        shown = coefficient if total is None else abs(coefficient)
        part, *factors = monomial if monomial and shown == 1 else (number(shown), *monomial)
        for factor in factors:
            part = Term("mul", [part, factor])
        total = part if total is None else Term("add" if coefficient > 0 else "sub", [total, part])
    return number(0) if total is None else total


@lru_cache(maxsize=10_000)
def as_size(term: Term) -> Term:
    if not isinstance(term.sort, Scalar):
        raise ShapeError(f"a size or an index must be a number, not {term.sort}")
    return tidy(_as_products(expand(term)))


def _as_products(size: Term) -> Term:
    """A size without its conditions, and with powers and quotients that `polynomial` can multiply out."""
    match size:
        case Term("provided", (value, _)):
            return _as_products(value)
        case Term("pow", (base, power)) if power.value in range(1, _MAX_POWER + 1):
            return reduce(Term.__mul__, [_as_products(base)] * int(power.value or 1))
        case Term("div", (top, bottom)) if bottom.value:
            return _as_products(top) * (1 / bottom.value)
        case Term("add" | "sub" | "neg" | "mul" | "min" | "max", parts):
            if all(isinstance(part.sort, Scalar) for part in parts):
                return size.rebuilt(*map(_as_products, parts))
    return size


def extent(term: Term, axis: int = 0) -> tuple[Term, Term]:
    """The range of a subscript, as (start, stop)."""
    match term.sort:
        case List(_, start, stop):
            return start, stop
        case Matrix(rows, cols):
            return number(0), (rows, cols)[axis]
    raise ShapeError(f"{term} is {term.sort}, which has no entries")
