"""Polynomials in matrices of symbolic size: sums of products of numbers, traces and one open word."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

from boundcheck.algebra.products import (
    Word,
    bare,
    factors,
    flipped,
    is_a,
    joints,
    rotated,
    rows,
    same_trace,
    shortened,
    shortened_trace,
    split,
    transposed,
)
from boundcheck.moments.atoms import as_atom
from boundcheck.moments.randomness import ONE, NoExactForm
from boundcheck.numbers.polynomials import like_terms
from boundcheck.terms.binders import index
from boundcheck.terms.guards import Range
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import Term, is_random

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


def unused_indices(taken: frozenset[Term]) -> Iterator[Term]:
    names = (f"{letter}{'′' * primes}" for primes in count(1) for letter in "ijkl")
    return (symbol for symbol in map(index, names) if symbol not in taken)


def collected(entries: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total = like_terms((_normal_form(monomial), coefficient) for monomial, coefficient in entries)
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
        if m.word:
            return replace(m, loops=(*m.loops, m.word), word=())
        return replace(m, scalars=(*m.scalars, size))

    return collected((trace(monomial), coefficient) for monomial, coefficient in polynomial.items())


def _normal_form(monomial: Monomial) -> Monomial:
    word, inner = _split(shortened(monomial.word, _may_vanish))
    scalars, loops = list(monomial.scalars), []
    pending = [*monomial.loops, *inner]
    while pending:
        loop = shortened_trace(pending.pop(), _may_vanish)
        if isinstance(loop, Term):
            scalars.append(loop)
        elif len(pieces := _pieces(loop)) > 1:
            pending += pieces
        else:
            loops.append(min(same_trace(loop, transposed(loop)), key=_row_first))
    scalars = sorted((scalar for scalar in scalars if scalar != ONE), key=lambda scalar: scalar.digest)
    return Monomial(tuple(scalars), tuple(sorted(loops, key=_order)), word, monomial.ranges)


def _may_vanish(letter: Term) -> bool:
    """Whether expansion notes where this letter is defined, so that cancelling it hides nothing."""
    if not is_random(letter):
        return True
    if letter.op != "inv":
        return as_atom(bare(letter)) is not None
    first, *rest = factors(*letter.args)
    return rest in ([], [flipped(first)]) and is_a(first, "normal", "haar") and _may_vanish(first)


def _split(word: Word) -> tuple[Word, list[Word]]:
    return split(word, joints(word))


def _pieces(loop: Word) -> list[Word]:
    """A trace through several sizes of 1 is a product of numbers."""
    cuts = joints(loop)
    return _split(rotated(loop, cuts[0]))[1] if cuts else [loop]


def _row_first(loop: Word) -> tuple[bool, bool, tuple[bytes, ...]]:
    return rows(loop[0]) != ONE, loop[0].op != "transpose", _order(loop)


def _order(word: Word) -> tuple[bytes, ...]:
    return tuple(letter.digest for letter in word)
