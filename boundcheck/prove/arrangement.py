"""The summands and factors of a term, wherever they stand, with nothing multiplied out."""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import filterfalse
from operator import add, mul

from boundcheck.terms.logic import gap_of
from boundcheck.terms.parts import ONE, ZERO, is_scalar
from boundcheck.terms.term import Term, number


def signed_summands(term: Term) -> tuple[list[Term], list[Term]]:
    """Those that are taken away, and those that are added."""
    match term:
        case Term("add" | "sub", (left, right)):
            minus, plus = signed_summands(left)
            more_minus, more_plus = signed_summands(right if term.op == "add" else -right)
            return minus + more_minus, plus + more_plus
        case Term("neg", (operand,)):
            minus, plus = signed_summands(operand)
            return plus, minus
    is_negative, size = _without_sign(term)
    if size.value == 0:
        return [], []
    return ([size], []) if is_negative else ([], [size])


def _without_sign(term: Term) -> tuple[bool, Term]:
    match term:
        case Term("neg", (operand,)):
            is_negative, size = _without_sign(operand)
            return not is_negative, size
        case Term("mul" | "div", parts):
            (first_sign, first), (second_sign, second) = map(_without_sign, parts)
            return first_sign != second_sign, term.rebuilt(first, second)
    return (False, term) if term.value is None else (term.value < 0, number(abs(term.value)))


def arranged(comparison: Term) -> Term:
    """The same comparison of numbers, with each summand on the side where it is added."""
    return comparison.rebuilt(*map(total, signed_summands(gap_of(comparison))))


def isolated(comparison: Term, is_wanted: Callable[[Term], bool]) -> tuple[Term, Term]:
    """Two sides for a comparison of numbers, of which the first has just the wanted summands."""
    minus, plus = signed_summands(gap_of(comparison))
    left = difference(list(filter(is_wanted, minus)), list(filter(is_wanted, plus)))
    return left, difference(list(filterfalse(is_wanted, plus)), list(filterfalse(is_wanted, minus)))


def difference(added: list[Term], taken: list[Term]) -> Term:
    return total(added) - total(taken) if taken else total(added)


def total(summands: list[Term]) -> Term:
    return reduce(add, summands) if summands else ZERO


def factors(term: Term) -> list[Term]:
    """A divisor is given as its reciprocal."""
    match term:
        case Term("mul", (left, right)) if is_scalar(left):
            return factors(left) + factors(right)
        case Term("div", (top, bottom)):
            return [*factors(top), ONE / bottom]
    return [term]


def cofactor(term: Term, factor: Term) -> Term:
    """The product of the other factors."""
    others = factors(term)
    others.remove(factor)
    return _product(others)


def _product(parts: Iterable[Term]) -> Term:
    needed = [part for part in parts if part != ONE]
    return reduce(mul, needed) if needed else ONE
