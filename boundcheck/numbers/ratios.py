"""Quotients of polynomials, in lowest terms.

A denominator is only ever a product of factors that some caller knew not to be zero.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any, Generic, Self

from boundcheck.numbers.polynomials import Atom, Polynomial, atoms_of
from boundcheck.support.signals import TooLarge

_UNIT: Polynomial[Any] = Polynomial.of()  # every denominator that is 1 is this object
_MAX_PRODUCTS = 20_000


class Ratio(Generic[Atom]):
    """The first coefficient of the denominator is 1, so equal ratios have equal parts."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: Polynomial[Atom], bottom: Polynomial[Atom] = _UNIT) -> None:
        if top and bottom is not _UNIT:
            top, bottom = top.coprime(bottom)
            if (first := bottom[min(bottom, key=_order)]) != 1:
                top, bottom = top.scaled(1 / first), bottom.scaled(1 / first)
        self.top: Polynomial[Atom] = top
        self.bottom: Polynomial[Atom] = bottom if top and any(bottom) else _UNIT

    @classmethod
    def of(cls, *atoms: Atom, times: Fraction | int = 1) -> Self:
        return cls(Polynomial.of(*atoms, times=times) if atoms or times != 1 else _UNIT)

    @property
    def constant(self) -> Fraction | None:
        return self.top.constant if self.bottom is _UNIT else None

    @property
    def atoms(self) -> tuple[Atom, ...]:
        return atoms_of(self.top, self.bottom)

    @property
    def leading(self) -> Fraction:
        """The first coefficient of the numerator, in an order that never changes."""
        return self.top[min(self.top, key=_order)]

    def __bool__(self) -> bool:
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.top == other.top and self.bottom == other.bottom

    def __hash__(self) -> int:
        return hash((frozenset(self.top.items()), frozenset(self.bottom.items())))

    def __add__(self, other: Self) -> Self:
        if self.bottom == other.bottom:
            return type(self)(self.top + other.top, self.bottom)
        top = _product(self.top, other.bottom) + _product(other.top, self.bottom)
        return type(self)(top, _product(self.bottom, other.bottom))

    def __neg__(self) -> Self:
        return self.scaled(-1)

    def __sub__(self, other: Self) -> Self:
        return self + -other

    def __mul__(self, other: Self) -> Self:
        if self.top is self.bottom is _UNIT:
            return other
        if other.top is other.bottom is _UNIT:
            return self
        return type(self)(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def __truediv__(self, other: Self) -> Self:
        if not other:
            raise TooLarge("a division by zero, which only contradictory facts allow")
        return type(self)(_product(self.top, other.bottom), _product(self.bottom, other.top))

    def __pow__(self, exponent: int) -> Self:
        return reduce(mul, [self] * exponent, self.of()) if exponent >= 0 else self.of() / self**-exponent

    def scaled(self, factor: Fraction | int) -> Self:
        result = type(self)(self.top.scaled(factor))
        if factor:
            result.bottom = self.bottom  # still in lowest terms
        return result

    def summands(self) -> list[tuple[tuple[Atom, ...], Fraction]]:
        """Those of the numerator, in an order that never changes."""
        return [(atoms, self.top[atoms]) for atoms in sorted(self.top, key=_order)]

    def grouped(self, is_key: Callable[[Atom], bool]) -> dict[tuple[Atom, ...], Self]:
        """Coefficients by monomial in the chosen atoms. The denominator stays with the coefficients."""
        groups: dict[tuple[Atom, ...], Polynomial[Atom]] = {}
        for atoms, c in self.summands():
            key = tuple(filter(is_key, atoms))
            groups.setdefault(key, Polynomial())[tuple(atom for atom in atoms if atom not in key)] = c
        return {key: type(self)(top, self.bottom) for key, top in groups.items()}

    def factors(self) -> tuple[Fraction, list[tuple[Self, int]]]:
        """A constant, and irreducible polynomials with their exponents, negative in the denominator."""
        (above, top), (below, bottom) = self.top.factors(), self.bottom.factors()
        powers = top + [(factor, -times) for factor, times in bottom]
        return above / below, [(type(self)(factor), times) for factor, times in powers]


def _order(atoms: tuple[Atom, ...]) -> tuple[int, list[bytes]]:
    return len(atoms), [atom.digest for atom in atoms]


def _product(left: Polynomial[Atom], right: Polynomial[Atom]) -> Polynomial[Atom]:
    if left is _UNIT or right is _UNIT:
        return right if left is _UNIT else left
    if len(left) * len(right) > _MAX_PRODUCTS:
        raise TooLarge("a coefficient with too many terms")
    return left * right
