"""Rational functions of scalar terms, in lowest terms.

A denominator is only ever a product of factors that some caller knew not to be zero.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from itertools import groupby
from operator import attrgetter, mul
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from boundcheck.support.signals import TooLarge
from boundcheck.terms.term import Term, number

Monomial = tuple[Term, ...]  # sorted by digest, with repeats
Polynomial = dict[Monomial, Fraction]
_UNIT: Polynomial = {(): Fraction(1)}
_MAX_PRODUCTS = 20_000
_digest = attrgetter("digest")


def monomial(atoms: Iterable[Term]) -> Monomial:
    return tuple(sorted(atoms, key=_digest))


class Ratio:
    __slots__ = ("bottom", "top")

    def __init__(self, top: Polynomial, bottom: Polynomial = _UNIT) -> None:
        self.top, self.bottom = (top, _UNIT) if not top or bottom == _UNIT else _lowest_terms(top, bottom)

    @staticmethod
    def of(*atoms: Term, times: Fraction | int = 1) -> Ratio:
        return Ratio({monomial(atoms): Fraction(times)} if times else {})

    @property
    def constant(self) -> Fraction | None:
        return None if any(self.top) or any(self.bottom) else self.top.get((), Fraction(0))

    @property
    def atoms(self) -> Monomial:
        return monomial({atom for part in (self.top, self.bottom) for atoms in part for atom in atoms})

    @property
    def lead(self) -> Fraction:
        """The first coefficient of the numerator, in an order that never changes."""
        return self.top[min(self.top, key=_order)]

    def __bool__(self) -> bool:
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.top == other.top and self.bottom == other.bottom

    def __hash__(self) -> int:
        return hash((frozenset(self.top.items()), frozenset(self.bottom.items())))

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return Ratio(_sum(self.top, other.top), self.bottom)
        top = _sum(_product(self.top, other.bottom), _product(other.top, self.bottom))
        return Ratio(top, _product(self.bottom, other.bottom))

    def __neg__(self) -> Ratio:
        return self.scaled(-1)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        if self is ONE or other is ONE:
            return other if self is ONE else self
        return Ratio(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def __truediv__(self, other: Ratio) -> Ratio:
        if not other:
            raise TooLarge("a division by zero, which only contradictory facts allow")
        return Ratio(_product(self.top, other.bottom), _product(self.bottom, other.top))

    def __pow__(self, exponent: int) -> Ratio:
        return reduce(mul, [self] * exponent, ONE) if exponent >= 0 else ONE / self**-exponent

    def scaled(self, factor: Fraction | int) -> Ratio:
        if not factor:
            return ZERO
        result = Ratio({atoms: c * factor for atoms, c in self.top.items()})
        result.bottom = self.bottom  # still in lowest terms
        return result

    def summands(self) -> list[tuple[Monomial, Fraction]]:
        """Those of the numerator, in an order that never changes."""
        return [(atoms, self.top[atoms]) for atoms in sorted(self.top, key=_order)]

    def grouped(self, is_key: Callable[[Term], bool]) -> dict[Monomial, Ratio]:
        """Coefficients by monomial in the chosen atoms. The denominator stays with the coefficients."""
        groups: dict[Monomial, Polynomial] = {}
        for atoms, c in self.summands():
            key = tuple(filter(is_key, atoms))
            groups.setdefault(key, {})[tuple(atom for atom in atoms if atom not in key)] = c
        return {key: Ratio(top, self.bottom) for key, top in groups.items()}

    def factors(self) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        """A constant, and irreducible polynomials with their exponents, negative in the denominator."""
        (above, top), (below, bottom) = _factored(self.top), _factored(self.bottom)
        return above / below, top + [(factor, -times) for factor, times in bottom]

    def as_term(self) -> Term:
        top, bottom = (signed_sum(_signed(Ratio(part))) for part in (self.top, self.bottom))
        return top if self.bottom == _UNIT else top / bottom


ZERO, ONE = Ratio({}), Ratio(_UNIT)


def total(ratios: Iterable[Ratio]) -> Ratio:
    return sum(ratios, ZERO)


def signed_sum(parts: Iterable[tuple[bool, Term]]) -> Term:
    """The sum of terms, each given with whether it is subtracted."""
    result = None
    for negative, part in sorted(parts, key=lambda pair: pair[0]):
        if result is None:
            result = -part if negative else part
        else:
            result = result - part if negative else result + part
    return number(0) if result is None else result


def _signed(polynomial: Ratio) -> Iterable[tuple[bool, Term]]:
    for atoms, c in polynomial.summands():
        runs = [(atom, len(list(run))) for atom, run in groupby(sorted(atoms, key=attrgetter("size")))]
        powers = [atom if times == 1 else atom**times for atom, times in runs]
        yield c < 0, reduce(mul, powers if powers and abs(c) == 1 else [number(abs(c)), *powers])


def _order(atoms: Monomial) -> tuple[int, list[bytes]]:
    return len(atoms), [atom.digest for atom in atoms]


def _sum(left: Polynomial, right: Polynomial) -> Polynomial:
    result = dict(left)
    for atoms, c in right.items():
        _accumulate(result, atoms, c)
    return result


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    if left is _UNIT or right is _UNIT:
        return right if left is _UNIT else left
    if len(left) * len(right) > _MAX_PRODUCTS:
        raise TooLarge("a coefficient with too many terms")
    result: Polynomial = {}
    for a, x in left.items():
        for b, y in right.items():
            _accumulate(result, monomial(a + b) if a and b else a + b, x * y)
    return result


def _accumulate(polynomial: Polynomial, atoms: Monomial, c: Fraction) -> None:
    if value := polynomial.pop(atoms) + c if atoms in polynomial else c:
        polynomial[atoms] = value


def _lowest_terms(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    if any(bottom) and any(top):
        atoms, (above, below) = _to_flint(top, bottom)
        if not (common := above.gcd(below)).is_one():
            top, bottom = _from_flint(atoms, above / common), _from_flint(atoms, below / common)
    if (lead := bottom[min(bottom, key=_order)]) != 1:
        top, bottom = ({atoms: c / lead for atoms, c in part.items()} for part in (top, bottom))
    return top, bottom if any(bottom) else _UNIT


def _factored(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Ratio, int]]]:
    if len(polynomial) <= 1:
        atoms, c = next(iter(polynomial.items()), ((), Fraction(0)))
        return c, [(Ratio.of(atom), times) for atom, times in Counter(atoms).items()]
    atoms, (whole,) = _to_flint(polynomial)
    unit, factors = whole.factor()
    c = Fraction(int(unit.p), int(unit.q))
    return c, [(Ratio(_from_flint(atoms, factor)), int(times)) for factor, times in factors]


def _to_flint(*polynomials: Polynomial) -> tuple[Monomial, list[Any]]:
    atoms = monomial({atom.digest: atom for each in polynomials for part in each for atom in part}.values())
    places = {atom.digest: place for place, atom in enumerate(atoms)}

    def powers(part: Monomial) -> tuple[int, ...]:
        counts = [0] * len(atoms)
        for atom in part:
            counts[places[atom.digest]] += 1
        return tuple(counts)

    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    exact = ({powers(part): fmpq(*c.as_integer_ratio()) for part, c in each.items()} for each in polynomials)
    return atoms, list(map(ring.from_dict, exact))


def _from_flint(atoms: Monomial, polynomial: Any) -> Polynomial:
    return {
        sum(((atom,) * int(n) for atom, n in zip(atoms, powers, strict=True)), ()): Fraction(
            int(c.p), int(c.q)
        )
        for powers, c in polynomial.terms()
    }
