"""Polynomials with rational coefficients, in atoms of any kind.

FLINT factors, cancels and does the large products. Sums and small products are done here: nearly all have
a few terms, in atoms that differ each time, and FLINT takes longer to agree on a ring for those (5 µs) and
to hand back the terms (5 to 10 µs) than a dict takes to do the work (2 to 4 µs).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Generic, Protocol, TypeVar

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx


class Ordered(Hashable, Protocol):
    digest: bytes  # distinct for distinct atoms, and the same in every process


Atom = TypeVar("Atom", bound=Ordered)
Key = TypeVar("Key", bound=Hashable)
_digest = attrgetter("digest")
_LARGE_PRODUCT = 64  # pairs of terms, past which FLINT repays the conversion


def monomial(atoms: Iterable[Atom]) -> tuple[Atom, ...]:
    """A product of atoms. A power is written by repeating its atom."""
    return tuple(sorted(atoms, key=_digest))


def like_terms(summands: Iterable[tuple[Key, Fraction]]) -> dict[Key, Fraction]:
    """The total coefficient of each key, which may be zero."""
    total: dict[Key, Fraction] = {}
    for key, coefficient in summands:
        before = total.get(key)
        total[key] = coefficient if before is None else before + coefficient
    return total


class Polynomial(dict[tuple[Atom, ...], Fraction]):
    """The coefficient of each monomial, and none is zero. No method changes it."""

    @staticmethod
    def of(*atoms: Atom, times: Fraction | int = 1) -> Polynomial[Atom]:
        return Polynomial({monomial(atoms): Fraction(times)} if times else {})

    @staticmethod
    def total(summands: Iterable[tuple[tuple[Atom, ...], Fraction]]) -> Polynomial[Atom]:
        total = like_terms(summands)
        return Polynomial(total if all(total.values()) else {m: c for m, c in total.items() if c})

    @property
    def constant(self) -> Fraction | None:
        return None if any(self) else self.get((), Fraction(0))

    @property
    def atoms(self) -> tuple[Atom, ...]:
        return atoms_of(self)

    @property
    def degree(self) -> int:
        return max(map(len, self), default=0)

    @property
    def bits(self) -> int:
        """The length of the longest numerator or denominator."""
        return max(map(bit_length, self.values()), default=0)

    def __add__(self, other: Polynomial[Atom]) -> Polynomial[Atom]:
        total = Polynomial(self)
        for atoms, c in other.items():
            if (before := total.get(atoms)) is None:
                total[atoms] = c
            elif after := before + c:
                total[atoms] = after
            else:
                del total[atoms]
        return total

    def __neg__(self) -> Polynomial[Atom]:
        return Polynomial({atoms: -c for atoms, c in self.items()})

    def __sub__(self, other: Polynomial[Atom]) -> Polynomial[Atom]:
        return self + -other

    def __mul__(self, other: Polynomial[Atom]) -> Polynomial[Atom]:
        if len(self) * len(other) > _LARGE_PRODUCT:
            ring = Ring(atoms_of(self, other))
            return from_flint(ring, ring.element(self) * ring.element(other))
        return Polynomial.total(
            (monomial(a + b) if a and b else a + b, x * y) for a, x in self.items() for b, y in other.items()
        )

    def scaled(self, factor: Fraction | int) -> Polynomial[Atom]:
        return Polynomial({atoms: c * factor for atoms, c in self.items()} if factor else {})

    def factors(self, order: Sequence[Atom] = ()) -> tuple[Fraction, list[tuple[Polynomial[Atom], int]]]:
        """A constant, and irreducible factors with their exponents. The atoms' order fixes their signs."""
        if len(self) <= 1 and not order:
            atoms, c = next(iter(self.items()), ((), Fraction(0)))
            return c, [(Polynomial.of(atom), times) for atom, times in Counter(atoms).items()]
        ring = Ring(order or self.atoms)
        unit, factors = ring.element(self).factor()
        return _fraction(unit), [(from_flint(ring, factor), int(times)) for factor, times in factors]

    def coprime(self, other: Polynomial[Atom]) -> tuple[Polynomial[Atom], Polynomial[Atom]]:
        """Both without their greatest common divisor."""
        if not any(self) or not any(other):
            return self, other
        ring = Ring(atoms_of(self, other))
        left, right = ring.element(self), ring.element(other)
        if (common := left.gcd(right)).is_one():
            return self, other
        return from_flint(ring, left / common), from_flint(ring, right / common)


class Ring(Generic[Key]):
    """FLINT's polynomials in a fixed list of unknowns."""

    def __init__(self, unknowns: Sequence[Key]) -> None:
        self.unknowns = unknowns
        self.context = fmpq_mpoly_ctx.get(("x", max(len(unknowns), 1)), "lex")

    def element(self, polynomial: dict[tuple[Key, ...], Fraction]) -> fmpq_mpoly:
        places = {unknown: place for place, unknown in enumerate(self.unknowns)}
        coefficients = {}
        for unknowns, c in polynomial.items():
            powers = [0] * self.context.nvars()
            for unknown in unknowns:
                powers[places[unknown]] += 1
            coefficients[tuple(powers)] = fmpq(c.numerator, c.denominator)
        return self.context.from_dict(coefficients)

    def summands(self, element: fmpq_mpoly) -> Iterator[tuple[list[tuple[Key, int]], Fraction]]:
        """The powers of the unknowns in each monomial, and its coefficient."""
        for powers, c in element.terms():
            yield [(x, int(n)) for x, n in zip(self.unknowns, powers, strict=False) if n], _fraction(c)


def from_flint(ring: Ring[Atom], element: fmpq_mpoly) -> Polynomial[Atom]:
    return Polynomial({of_powers(powers): c for powers, c in ring.summands(element)})


def of_powers(powers: Iterable[tuple[Atom, int]]) -> tuple[Atom, ...]:
    return monomial([atom for atom, power in powers for _ in range(power)])


def atoms_of(*polynomials: Polynomial[Atom]) -> tuple[Atom, ...]:
    return monomial({atom.digest: atom for each in polynomials for atoms in each for atom in atoms}.values())


def bit_length(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
