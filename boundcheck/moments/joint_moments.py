"""The joint moment of the factors of a monomial that depend on one random variable."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product

from boundcheck.algebra.products import bare, cols, factors, flipped, rows
from boundcheck.moments import matrix_moments
from boundcheck.moments.atoms import Atom, atoms_in, key_conditions
from boundcheck.moments.contraction import Network
from boundcheck.moments.matrix_moments import Ends, Moment, partitions
from boundcheck.moments.randomness import ONE, ZERO, NoExactForm
from boundcheck.moments.rendering import delta
from boundcheck.moments.scalar_moments import scalar_moment
from boundcheck.terms.guards import for_all, is_defined
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term, is_random

_MAX_KEYS = 4


@dataclass(frozen=True)
class Place:
    """Where a random factor stands: its position among the letters, or None if it is a number."""

    factor: Term
    position: int | None

    @property
    def ends(self) -> Ends:
        """Those of the rows and the columns of the factor, before any transposition."""
        at, side = self.position or 0, int(self.factor.op == "transpose")
        return (at, side), (at, 1 - side)


def as_it_is(place: Place, factor: Term | None = None) -> Moment:
    factor = factor or place.factor
    if place.position is None:
        return Moment(scalars=(factor,))
    return Moment((((place.position, 0), (place.position, 1), factor),))


class JointMoments:
    """The moments of the factors of one monomial, and what they need."""

    def __init__(self, network: Network, unused: Iterator[Term]) -> None:
        self.network, self.unused = network, unused
        self.provided: list[Term] = []
        self.known_if: list[Term] = []
        self.gaps: dict[Term, Term] = {}  # of each pole

    def moments(self, group: list[Place]) -> list[Moment]:
        """For factors of one random variable, whose keys may or may not turn out equal."""
        by_atom: dict[Atom, list[Place]] = {}
        for place in group:
            by_atom.setdefault(_only_atom(place.factor), []).append(place)
        if len({atom.root for atom in by_atom}) > 1 or len(by_atom) > _MAX_KEYS:
            raise NoExactForm
        found = []
        for blocks in partitions(list(by_atom)):
            if ZERO not in _ties(blocks):
                of_blocks = [self._of_one_draw({atom: by_atom[atom] for atom in block}) for block in blocks]
                for chosen in product(_exactly(blocks), *of_blocks):
                    found.append(reduce(Moment.__mul__, chosen))
        return found

    def _of_one_draw(self, by_atom: dict[Atom, list[Place]]) -> list[Moment]:
        places = [place for group in by_atom.values() for place in group]
        first = next(iter(by_atom))
        law, terms = first.law, {atom.term for atom in by_atom}
        others = [place for place in places if bare(place.factor) not in terms]
        ends = [place.ends for place in places if place not in others]
        if isinstance(first.term.sort, Scalar):
            if others:
                return [self._of_finite_law(law, terms, places)]
            moment = scalar_moment(law, len(places))
            return [Moment(scalars=(moment,))] if moment.value is None else [Moment(weight=moment.value)]
        match law.op:
            case "normal" if others and all(place.position is None for place in others):
                power = sum((_power_of_length(place.factor, terms) for place in others), Fraction(0))
                found, conditions = matrix_moments.radial(ends, rows(first.term), power)
                self.known_if += conditions
                return found
            case "normal" if others:
                return self._with_inverse(places, terms)
            case _ if others:
                raise NoExactForm
            case "normal":
                return matrix_moments.gaussian(ends)
            case "sphere":
                return matrix_moments.spherical(ends, rows(first.term))
            case "haar":
                return matrix_moments.haar(ends, rows(first.term))
            case "rademacher":
                return matrix_moments.signs(ends, rows(first.term), self.unused)
        raise NoExactForm

    def _of_finite_law(self, law: Term, terms: set[Term], places: list[Place]) -> Moment:
        """Any function of a draw from a finite law has a plain sum for its mean."""
        value = next(self.unused)
        match law:
            case Term("randint", (low, high)):
                chance = 1 / tidy(high - low + 1)
            case Term("binomial_law", (high, p)):
                low, chance = ZERO, Term("binomial_chance", [value, high, p])
            case _:
                raise NoExactForm
        ranges = ((value, low, tidy(high + 1)),)
        fixed = [substitute(place.factor, dict.fromkeys(terms, value)) for place in places]
        self.known_if += [each for term in terms for each in key_conditions(term)]
        self.known_if += for_all(list(map(is_defined, fixed)), ranges)
        return reduce(Moment.__mul__, map(as_it_is, places, fixed), Moment(scalars=(chance,), ranges=ranges))

    def _with_inverse(self, places: list[Place], terms: set[Term]) -> list[Moment]:
        inverses = [place for place in places if bare(place.factor) not in terms]
        plain = {place.position: place for place in places if place not in inverses}
        talls = [_tall_factor(place.factor, terms) for place in inverses]
        is_turned = talls[0].op == "transpose"
        if any((tall.op == "transpose") != is_turned for tall in talls):
            raise NoExactForm
        found = []
        for place, tall in zip(inverses, talls, strict=True):
            ends, taken = list(place.ends), []
            for side, letter in enumerate((tall, flipped(tall))):
                at = self.network.mate[ends[side]][0]
                if at in plain and plain[at].factor == letter:
                    ends[side] = (at, side)
                    taken.append(side)
                    del plain[at]
            left, right = ends  # W = (XᵀX)⁻¹ takes in the X on either side of it, and so becomes G or Π
            found.append(("WGΠ"[len(taken)], (right, left) if taken == [1] else (left, right)))
        found += [("X", place.ends[::-1] if is_turned else place.ends) for place in plain.values()]
        result, conditions = matrix_moments.with_inverse(found, rows(talls[0]), cols(talls[0]))
        self.known_if += conditions
        self.gaps |= {s: s.args[1] for moment in result for s in moment.scalars if s.op == "pole"}
        return result


def _only_atom(factor: Term) -> Atom:
    """The draw in which all that is random in a factor lies."""
    match atoms_in(factor):
        case [atom] if atom.term.free <= factor.free:
            draw = atom.term
            fixed = ZERO if isinstance(draw.sort, Scalar) else Term("zeros", [rows(draw), cols(draw)])
            if not is_random(substitute(factor, {draw: fixed})):
                return atom
    raise NoExactForm


def _tall_factor(inverse: Term, terms: set[Term]) -> Term:
    """The X of (XᵀX)⁻¹."""
    match factors(inverse.args[0]) if inverse.op == "inv" else ():
        case (wide, tall) if bare(tall) in terms and wide == flipped(tall):
            return tall
    raise NoExactForm


def _power_of_length(factor: Term, terms: set[Term]) -> Fraction:
    match factor:
        case Term("pow", (Term("norm", (vector,)), Term(value=Fraction() as power))):
            if vector in terms and cols(vector) == ONE:
                return power
    raise NoExactForm


def _ties(blocks: list[list[Atom]]) -> list[Term]:
    """Factors whose product is 1 if the keys within each block are equal, and 0 if not."""
    return [
        delta(*pair) for first, *rest in blocks for a in rest for pair in zip(first.keys, a.keys, strict=True)
    ]


def _exactly(blocks: list[list[Atom]]) -> list[Moment]:
    """Terms that add up to 1 if keys are equal within blocks and nowhere else, by Möbius inversion."""
    found = []
    for merged in partitions(blocks):
        ties = _ties([[atom for block in group for atom in block] for group in merged])
        weight = math.prod((-1) ** (len(group) - 1) * math.factorial(len(group) - 1) for group in merged)
        if ZERO not in ties:
            found.append(Moment(scalars=tuple(ties), weight=Fraction(weight)))
    return found
