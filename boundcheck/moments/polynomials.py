"""Polynomials in matrices of symbolic size: sums of products of numbers, traces and one open word."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, pairwise

from boundcheck.moments.randomness import ONE, NoExactForm
from boundcheck.moments.words import Word, cols, rows, simplified, simplified_loop, transposed
from boundcheck.terms.binders import index
from boundcheck.terms.guards import Range
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import Term

MAX_MONOMIALS = 3_000


@dataclass(frozen=True)
class Monomial:
    """The sum over `ranges` of `scalars` times the traces of `loops` times `word`."""

    scalars: tuple[Term, ...] = ()
    loops: tuple[Word, ...] = ()
    word: Word = ()  # empty for a number, and for the identity matrix
    ranges: tuple[Range, ...] = ()  # outermost first

    @property
    def factors(self) -> tuple[Term, ...]:
        return *self.scalars, *(letter for loop in self.loops for letter in loop), *self.word

    @property
    def symbols(self) -> frozenset[Term]:
        parts = (*self.factors, *(part for each in self.ranges for part in each))
        return frozenset().union(*(part.free for part in parts))

    def mapped(self, change: Callable[[Term], Term]) -> Monomial:
        return Monomial(
            tuple(map(change, self.scalars)),
            tuple(tuple(map(change, loop)) for loop in self.loops),
            tuple(map(change, self.word)),
            tuple((change(i), change(start), change(stop)) for i, start, stop in self.ranges),
        )

    def apart_from(self, taken: frozenset[Term]) -> Monomial:
        """The same monomial with none of these symbols as an index of summation."""
        clashing = [i for i, *_ in self.ranges if i in taken]
        if not clashing:
            return self
        renamed = dict(zip(clashing, unused_indices(taken | self.symbols), strict=False))
        return self.mapped(lambda part: substitute(part, renamed))


Polynomial = dict[Monomial, Fraction]
"""A coefficient of zero is kept, since the monomial must still have a mean."""


def unused_indices(taken: frozenset[Term]) -> Iterable[Term]:
    names = (f"{letter}{'′' * primes}" for primes in count(1) for letter in "ijkl")
    return (symbol for symbol in map(index, names) if symbol not in taken)


def collected(entries: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in entries:
        key = _normal_form(monomial)
        total[key] = total.get(key, 0) + coefficient
        if len(total) > MAX_MONOMIALS:
            raise NoExactForm
    return total


def single(monomial: Monomial) -> Polynomial:
    return collected([(monomial, Fraction(1))])


def scaled(polynomial: Polynomial, factor: Fraction | int) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items()}


def added(*parts: Polynomial) -> Polynomial:
    return collected(entry for part in parts for entry in part.items())


def multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_MONOMIALS:
        raise NoExactForm
    return collected((_times(a, b), x * y) for a, x in left.items() for b, y in right.items())


def _times(left: Monomial, right: Monomial) -> Monomial:
    right = right.apart_from(left.symbols)
    left = left.apart_from(right.symbols)
    return Monomial(
        left.scalars + right.scalars,
        left.loops + right.loops,
        left.word + right.word,
        left.ranges + right.ranges,
    )


def transpose(polynomial: Polynomial) -> Polynomial:
    return collected((replace(m, word=transposed(m.word)), c) for m, c in polynomial.items())


def traced(polynomial: Polynomial, size: Term) -> Polynomial:
    def trace(m: Monomial) -> Monomial:
        return (
            replace(m, loops=(*m.loops, m.word), word=())
            if m.word
            else replace(m, scalars=(*m.scalars, size))
        )

    return collected((trace(monomial), coefficient) for monomial, coefficient in polynomial.items())


def _normal_form(monomial: Monomial) -> Monomial:
    word, inner = _split(simplified(monomial.word))
    scalars, loops = list(monomial.scalars), []
    pending = [*monomial.loops, *inner]
    while pending:
        short, size = simplified_loop(pending.pop())
        pieces = _pieces(short)
        if not short:
            scalars.append(size)
        elif len(pieces) > 1:
            pending += pieces
        else:
            loops.append(_first_rotation(short))
    scalars = sorted((scalar for scalar in scalars if scalar != ONE), key=lambda scalar: scalar.digest)
    return Monomial(tuple(scalars), tuple(sorted(loops, key=_order)), word, monomial.ranges)


def _split(word: Word) -> tuple[Word, list[Word]]:
    """Take out of a word each stretch that is a number."""
    cuts = [at for at, letter in enumerate(word) if rows(letter) == ONE]
    cuts += [len(word)] if word and cols(word[-1]) == ONE else []
    if len(cuts) < 2:
        return word, []
    return word[: cuts[0]] + word[cuts[-1] :], [word[start:stop] for start, stop in pairwise(cuts)]


def _pieces(loop: Word) -> list[Word]:
    """A trace through several sizes of 1 is a product of numbers."""
    first = next((at for at, letter in enumerate(loop) if rows(letter) == ONE), None)
    return [loop] if first is None else _split(loop[first:] + loop[:first])[1]


def _first_rotation(loop: Word) -> Word:
    rotations = [word[at:] + word[:at] for word in (loop, transposed(loop)) for at in range(len(word))]
    return min(rotations, key=lambda word: (rows(word[0]) != ONE, word[0].op != "transpose", _order(word)))


def _order(word: Word) -> tuple[bytes, ...]:
    return tuple(letter.digest for letter in word)
