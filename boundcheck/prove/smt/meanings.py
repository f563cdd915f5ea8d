"""What the solver is told of each atom by itself: its definition where that is algebraic, and its range."""

from collections.abc import Iterator

from boundcheck.algebra.polynomials import normal
from boundcheck.algebra.ranges import Ranges
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.smt import schemas
from boundcheck.kernel.smt.schemas import SchemaAt
from boundcheck.numbers.intervals import Interval
from boundcheck.terms.logic import gap_of
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

_CONSTANT_BITS = 40
_RANGE_BITS = 12  # long numerals slow the solver


def meaning(atom: Term, ranges: Ranges) -> Iterator[SchemaAt]:
    """The first may not apply."""
    if atom.op in ("variable", "item"):
        yield schemas.domain(atom)
    else:
        yield schemas.root_of_product(atom) if _splits(atom, ranges) else schemas.definition(atom)
    value = ranges(atom)
    if atom.op not in ("variable", "index"):
        yield from map(
            schemas.interval, _ends(atom, value.rounded(_RANGE_BITS if atom.free else _CONSTANT_BITS))
        )
    if atom.sort == INTEGER:  # the solver takes it for a real, which could lie in these gaps
        gaps = (low for low in (-1, 0, 1) if value.low <= low and low + 1 <= value.high)
        yield from (schemas.integer(atom, number(low)) for low in gaps)


def _splits(atom: Term, ranges: Ranges) -> bool:
    try:
        equation = schemas.root_of_product(atom).statement(ranges)
    except Rejected:
        return False
    return normal(gap_of(equation)).constant != 0


def _ends(atom: Term, value: Interval) -> Iterator[Term]:
    if not isinstance(value.low, float):
        yield atom > number(value.low) if value.open_low else atom >= number(value.low)
    if not isinstance(value.high, float):
        yield atom < number(value.high) if value.open_high else atom <= number(value.high)
