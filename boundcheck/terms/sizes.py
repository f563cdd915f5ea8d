"""A normal form for sizes and index ranges, so that `1 + T` and `T + 1` are the same size."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache, reduce

from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import List, Matrix, Scalar, ShapeError, Sort, sizes
from boundcheck.terms.term import Term, number

Polynomial = dict[tuple[Term, ...], Fraction]
_MAX_MONOMIALS = 64
_MAX_POWER = 6
_MAX_COEFFICIENT_BITS = 10_000  # Python refuses to print much longer integers


def polynomial(term: Term) -> Polynomial:
    """Coefficients by monomial. Whatever is not a sum or product of numbers is one opaque factor."""
    total: Polynomial = defaultdict(Fraction)
    scalars = all(isinstance(arg.sort, Scalar) for arg in term.args)
    match term:
        case Term("number"):
            total[()] = term.value or Fraction(0)
        case Term("add" | "sub" | "neg", (*first, last)) if scalars:
            total.update(polynomial(first[0]) if first else {})
            for monomial, coefficient in polynomial(last).items():
                total[monomial] += coefficient if term.op == "add" else -coefficient
        case Term("mul", (left, right)) if scalars:
            lefts, rights = polynomial(left), polynomial(right)
            if len(lefts) * len(rights) > _MAX_MONOMIALS:
                return {(term,): Fraction(1)}
            for a, x in lefts.items():
                for b, y in rights.items():
                    total[tuple(sorted(a + b, key=lambda factor: factor.digest))] += x * y
        case _:
            total[(term,)] = Fraction(1)
    if any(max(abs(c.numerator), c.denominator).bit_length() > _MAX_COEFFICIENT_BITS for c in total.values()):
        return {(term,): Fraction(1)}
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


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


def axis_lengths(sort: Sort) -> list[Term]:
    """For each axis, the term that is its length."""
    if isinstance(sort, List):
        return [as_size(sort.stop - sort.start), *axis_lengths(sort.element)]
    return list(sizes(sort))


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
