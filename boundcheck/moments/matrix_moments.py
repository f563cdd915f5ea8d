"""The joint moments of the entries of one random matrix, as links between the ends where it occurs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TypeVar

from boundcheck.moments.contraction import End, Link
from boundcheck.moments.randomness import ONE, ZERO, NoExactForm
from boundcheck.moments.scalar_moments import radius_moment
from boundcheck.terms.guards import Range
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import Term

Item = TypeVar("Item")
Ends = tuple[End, End]  # of the rows and of the columns
MAX_DEGREE = 10
_SIGN_CUMULANTS = {2: 1, 4: -2, 6: 16}


@dataclass(frozen=True)
class Moment:
    """One term of a moment: a weight times scalars times links, summed over some ranges."""

    links: tuple[Link, ...] = ()
    scalars: tuple[Term, ...] = ()
    weight: Fraction = Fraction(1)
    ranges: tuple[Range, ...] = ()

    def __mul__(self, other: "Moment") -> "Moment":
        return Moment(
            self.links + other.links,
            self.scalars + other.scalars,
            self.weight * other.weight,
            self.ranges + other.ranges,
        )


def partitions(items: Sequence[Item]) -> Iterator[list[list[Item]]]:
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [[items[0]], *rest]
        yield from ([*rest[:at], [items[0], *block], *rest[at + 1 :]] for at, block in enumerate(rest))


def pairings(ends: Sequence[End]) -> Iterator[tuple[Link, ...]]:
    """Every way of linking the ends in pairs. The order depends only on how many there are."""
    if len(ends) > MAX_DEGREE:
        raise NoExactForm
    if not ends:
        yield ()
    for at in range(1, len(ends)):
        yield from (((ends[0], ends[at], None), *rest) for rest in pairings([*ends[1:at], *ends[at + 1 :]]))


def _by_side(places: Sequence[Ends]) -> tuple[list[tuple[Link, ...]], list[tuple[Link, ...]]]:
    return list(pairings([row for row, _ in places])), list(pairings([column for _, column in places]))


def gaussian(places: Sequence[Ends], *scalars: Term) -> list[Moment]:
    """Isserlis' theorem."""
    return [
        Moment(of_rows + of_columns, scalars) for of_rows, of_columns in zip(*_by_side(places), strict=True)
    ]


def spherical(places: Sequence[Ends], size: Term, *scalars: Term) -> list[Moment]:
    """A Gaussian vector is a point of the sphere times an independent length."""
    return gaussian(places, *scalars, *(1 / tidy(size + 2 * k) for k in range(len(places) // 2)))


def radial(places: Sequence[Ends], size: Term, power: Fraction) -> tuple[list[Moment], list[Term]]:
    """For entries of a Gaussian vector times a power of its length: the moment, and when it exists."""
    total = power + len(places)
    return spherical(places, size, *radius_moment(size, total)), [size + total > 0, size >= 1]


def haar(places: Sequence[Ends], size: Term) -> list[Moment]:
    """By Weingarten's formula, up to degree 4."""
    if len(places) != 4:
        if len(places) % 2 == 0 and len(places) > 4:
            raise NoExactForm
        return gaussian(places, 1 / size)
    # In one dimension all nine terms are equal, and the formula has a removable singularity.
    other = Term("if", [size > 1, 1 / (size * (size - 1) * (size + 2)), ZERO])
    same = Term("if", [size > 1, (size + 1) / (size * (size - 1) * (size + 2)), ONE / 3])
    of_rows, of_columns = _by_side(places)
    return [
        Moment(a + b, (same,)) if i == j else Moment(a + b, (other,), Fraction(-1))
        for (i, a), (j, b) in product(enumerate(of_rows), enumerate(of_columns))
    ]


def signs(places: Sequence[Ends], size: Term, unused: Iterator[Term]) -> list[Moment]:
    """Independent signs, by cumulants: those of a block tie all of its entries to one coordinate."""
    if len(places) % 2:
        return []
    if len(places) > max(_SIGN_CUMULANTS):
        raise NoExactForm
    moments, counter = [], next(unused)
    for blocks in partitions(places):
        if all(len(block) % 2 == 0 for block in blocks):
            moment = Moment()
            for block in blocks:
                tied = tuple((*ends, Term("basis", [counter, size])) for ends in block)
                cumulant = Moment(tied, (), Fraction(_SIGN_CUMULANTS[len(block)]), ((counter, ZERO, size),))
                moment *= gaussian(block)[0] if len(block) == 2 else cumulant
            moments.append(moment)
    return moments


def with_inverse(places: Sequence[tuple[str, Ends]], n: Term, d: Term) -> tuple[list[Moment], list[Term]]:
    """For an n × d Gaussian X: moments of X, W = (XᵀX)⁻¹, G = XW and Π = XWXᵀ, and when they are known.

    Each is fixed by invariance under rotations, with one trace. Those of W are von Rosen's (1988).
    """
    kinds = "".join(sorted(kind for kind, _ in places))
    ends = [pair for _, pair in places]
    spare, across = tidy(n - d), tuple((*pair, None) for pair in ends)
    pole = Term("pole", [ONE, tidy(n - d - 1)])
    if (kinds.count("X") + kinds.count("G")) % 2:
        poles = 2 * kinds.count("W") + kinds.count("G")
        return [], [spare >= poles] if poles else []
    match kinds:
        case "W":
            return [Moment(across, (pole,))], []
        case "Π":
            return [Moment(across, (d, 1 / n))], [n >= 1]
        case "GX":
            return gaussian(ends, 1 / n), [spare >= 1]
        case "GG":
            return gaussian(ends, 1 / n, pole), [n >= 1]
        case "WW":
            crossed = 1 / (spare * tidy(spare - 1) * tidy(spare - 3))
            return _of_symmetric(ends, tidy(spare - 2) * crossed, crossed), [spare >= 4]
        case "ΠΠ":
            crossed = d * spare / (n * Term("max", [n - 1, ONE]) * (n + 2))
            return _of_symmetric(ends, d / n - (n + 1) * crossed, crossed), [n >= 1]
        case "WΠ":  # the range of X is independent of XᵀX
            return [Moment(across, (d, 1 / n, pole))], [n >= 1]
    raise NoExactForm


def _of_symmetric(places: Sequence[Ends], straight: Term, crossed: Term) -> list[Moment]:
    """E[M_ab M_cd] = straight δ_ab δ_cd + crossed (δ_ac δ_bd + δ_ad δ_bc)."""
    all_links = pairings([end for pair in places for end in pair])
    return [Moment(links, (crossed if at else straight,)) for at, links in enumerate(all_links)]
