"""Rational functions of scalar terms, and how they are written."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from operator import attrgetter, mul

from boundcheck.numbers import polynomials, ratios
from boundcheck.terms.term import Term, number

Monomial = tuple[Term, ...]
Polynomial = polynomials.Polynomial[Term]


class Ratio(ratios.Ratio[Term]):
    __slots__ = ()

    def as_term(self) -> Term:
        top = _written(self.top)
        return top / _written(self.bottom) if any(self.bottom) else top


ZERO, ONE = Ratio.of(times=0), Ratio.of()


def total(summands: Iterable[Ratio]) -> Ratio:
    return sum(summands, ZERO)


def signed_sum(parts: Iterable[tuple[bool, Term]]) -> Term:
    """The sum of terms, each given with whether it is subtracted."""
    result = None
    for negative, part in sorted(parts, key=lambda pair: pair[0]):
        if result is None:
            result = -part if negative else part
        else:
            result = result - part if negative else result + part
    return number(0) if result is None else result


def _written(polynomial: Polynomial) -> Term:
    parts = []
    for atoms, c in Ratio(polynomial).summands():
        counts = Counter(sorted(atoms, key=attrgetter("size")))
        powers = [atom if times == 1 else atom**times for atom, times in counts.items()]
        parts.append((c < 0, reduce(mul, powers if powers and abs(c) == 1 else [number(abs(c)), *powers])))
    return signed_sum(parts)
