"""What the solver is told of each atom by itself: its definition where that is algebraic, and its range."""

from collections.abc import Iterator

from boundcheck.algebra.polynomials import is_reciprocal, normal
from boundcheck.algebra.ranges import Ranges, entry_domain
from boundcheck.numbers.intervals import Interval
from boundcheck.terms.build import joined
from boundcheck.terms.logic import bounds, equal, implies, negation
from boundcheck.terms.parts import ZERO
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

_CONSTANT_BITS = 40
_RANGE_BITS = 12  # long numerals slow the solver


def meaning(atom: Term, ranges: Ranges) -> Iterator[Term]:
    yield from _split_root(atom, ranges) or _definition(atom)
    value = ranges(atom)
    if atom.op not in ("variable", "index"):
        yield from _enclosed(atom, value.rounded(_RANGE_BITS if atom.free else _CONSTANT_BITS))
    if atom.sort == INTEGER:  # the solver takes it for a real, which could lie in these gaps
        gaps = (low for low in (-1, 0, 1) if value.low <= low and low + 1 <= value.high)
        yield from ((atom <= low) | (atom >= low + 1) for low in gaps)


def _split_root(atom: Term, ranges: Ranges) -> list[Term]:
    """The root of a product as a product of roots, which leaves the solver far fewer algebraic numbers."""
    summands = list(normal(atom.args[0]).items()) if atom.op == "sqrt" else []
    if len(summands) != 1:
        return []
    ((monomial, coefficient),) = summands
    if coefficient < 0 or not all(ranges(_below_the_line(factor)).nonnegative for factor, _ in monomial):
        return []
    product = Term("sqrt", [number(coefficient)])
    for factor, power in monomial:
        root = Term("sqrt", [_below_the_line(factor)]) ** power
        product = product / root if is_reciprocal(factor) else product * root
    return [] if normal(product) == normal(atom) else [equal(atom, product)]


def _below_the_line(factor: Term) -> Term:
    return factor.args[1] if is_reciprocal(factor) else factor


def _definition(atom: Term) -> Iterator[Term]:
    match atom:
        case Term("variable" | "item"):
            domain, in_range = entry_domain(atom)
            yield from (implies(in_range, bound) for bound in (bounds(atom, domain) if domain else []))
        case Term("sqrt", (radicand,)):
            yield implies([radicand >= 0], equal(atom * atom, radicand))
        case Term("pow", (radicand, exponent)) if is_root(atom):
            yield implies([radicand >= 0], equal(atom ** (1 / exponent), radicand) & (atom >= 0))
        case Term("abs", (operand,)):
            yield (operand >= 0) & equal(atom, operand) | (operand < 0) & equal(atom, -operand)
        case Term("min" | "max", parts):
            yield from (atom <= part if atom.op == "min" else atom >= part for part in parts)
            yield joined("or", [equal(atom, part) for part in parts])
        case Term("floor", (operand,)):
            yield (atom <= operand) & (operand < atom + 1)
        case Term("ceil", (operand,)):
            yield (atom - 1 < operand) & (operand <= atom)
        case Term("mod", (top, bottom)):
            yield equal(bottom, ZERO) | equal(atom, top - bottom * Term("floor", [top / bottom]))
        case Term("if", (test, then, otherwise)):
            yield test & equal(atom, then) | negation(test) & equal(atom, otherwise)


def is_root(power: Term) -> bool:
    exponent = power.args[1].value
    return exponent is not None and exponent.numerator == 1 and 1 < exponent.denominator <= 6


def _enclosed(atom: Term, value: Interval) -> Iterator[Term]:
    if not isinstance(value.low, float):
        yield atom > number(value.low) if value.open_low else atom >= number(value.low)
    if not isinstance(value.high, float):
        yield atom < number(value.high) if value.open_high else atom <= number(value.high)
