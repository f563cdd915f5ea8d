"""Sums of words in matrices. A part of a word that is 1×1 commutes, so it moves into the coefficient."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import mul

from boundcheck.algebra.products import cols, joints, product, rotated, rows, same_trace, split
from boundcheck.algebra.ratios import ONE, ZERO, Ratio, signed_sum, total
from boundcheck.algebra.word_rules import Rules, Words, accumulate, rank
from boundcheck.support.meter import Meter
from boundcheck.terms.indexing import subscript
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term, number

UNIT = number(1)  # the size of a vector's other side


def shape(term: Term) -> Matrix:
    """A number counts as a 1×1 matrix."""
    return term.sort if isinstance(term.sort, Matrix) else Matrix(UNIT, UNIT)


@dataclass(frozen=True, eq=False)
class Form:
    algebra: Algebra
    rows: Term
    cols: Term
    words: Words  # the empty word is the identity

    def __bool__(self) -> bool:
        return bool(self.words)

    def __add__(self, other: Form) -> Form:
        return self.having(accumulate(dict(self.words), other.words))

    def __sub__(self, other: Form) -> Form:
        return self.having(accumulate(dict(self.words), other.words, -ONE))

    def __mul__(self, factor: Ratio) -> Form:
        return self.having(accumulate({}, self.words, factor))

    def __matmul__(self, other: Form) -> Form:
        self.algebra.meter.charge(10 * len(self.words) * len(other.words))
        words: Words = {}
        for word, c in self.words.items():
            accumulate(words, other.words, c, before=word)
        return Form(self.algebra, self.rows, other.cols, words).reduced()

    @property
    def T(self) -> Form:
        return Form(self.algebra, self.cols, self.rows, self.algebra.flipped(self.words)).reduced()

    @property
    def key(self) -> tuple[Term, Term, frozenset[tuple[str, Ratio]]]:
        return self.rows, self.cols, frozenset(self.words.items())

    @property
    def scalar(self) -> Ratio:
        """The coefficient of the identity, which is all there is of a 1×1 form."""
        return self.words.get("", ZERO)

    @property
    def is_symmetric(self) -> bool:
        return self.rows == self.cols and self.equals(self.T)

    def equals(self, other: Form) -> bool:
        return (self.rows, self.cols) == (other.rows, other.cols) and not (self - other).reduced()

    def having(self, words: Words) -> Form:
        return Form(self.algebra, self.rows, self.cols, words)

    def reduced(self) -> Form:
        words: Words = {}
        for word, c in self.words.items():
            accumulate(words, self.algebra.normal(word), c)
        return self.having(words)

    def summands(self) -> list[tuple[str, Ratio]]:
        return [(word, self.words[word]) for word in sorted(self.words, key=rank)]

    def trace(self) -> Ratio:
        return total(c * self.algebra.trace(word, self.rows) for word, c in self.words.items())

    def inner(self, other: Form) -> Ratio:
        return (self.T @ other).trace()

    def as_term(self) -> Term:
        if not self:
            return Term("zeros", [self.rows, self.cols])
        parts = []
        for word, c in self.summands():
            matrix = self.algebra.term(word) if word else Term("I", [self.rows])
            negative = all(x < 0 for x in c.top.values())
            size = -c if negative else c
            parts.append((negative, matrix if size == ONE else size.as_term() * matrix))
        return signed_sum(parts)


class Algebra:
    """The letters met so far, the rules between them, and the numbers that their words give."""

    def __init__(self, is_nonzero: Callable[[Ratio], bool], meter: Meter) -> None:
        self.meter = meter
        self.rules = Rules(is_nonzero, meter)
        self.letters: dict[str, Term] = {}
        self.measures: dict[Term, str] = {}  # each trace or 1×1 product that is an atom, with its word
        self.values: dict[Term, Ratio] = {}  # atoms that an equation has eliminated
        self.size: Callable[[Term], Ratio] = Ratio.of
        self._characters: dict[Term, str] = {}
        self._transposes: dict[int, str] = {}
        self._normal: dict[str, Words] = {}
        self._traces: dict[str, Ratio] = {}

    def __contains__(self, matrix: Term) -> bool:
        return matrix in self._characters

    def letter(self, matrix: Term, *, symmetric: bool = False) -> Form:
        if shape(matrix) == Matrix(UNIT, UNIT):
            return self.identity(UNIT) * self.atom(subscript(matrix, 0))
        if matrix not in self:
            terms = [matrix] if symmetric else [matrix, Term("transpose", [matrix])]
            characters = [chr(len(self.letters) + offset) for offset in range(len(terms))]
            self._characters[matrix] = characters[0]
            self.letters.update(zip(characters, terms, strict=True))
            self._transposes.update(zip(map(ord, characters), reversed(characters), strict=True))
        return self.word(self._characters[matrix])

    def identity(self, size: Term) -> Form:
        return Form(self, size, size, {"": ONE})

    def word(self, word: str) -> Form:
        return Form(self, self.rows(word), self.cols(word), self.normal(word))

    def rows(self, word: str) -> Term:
        return rows(self.letters[word[0]])

    def cols(self, word: str) -> Term:
        return cols(self.letters[word[-1]])

    def flip(self, word: str) -> str:
        return word[::-1].translate(self._transposes)

    def flipped(self, words: Words) -> Words:
        return {self.flip(word): c for word, c in words.items()}

    def term(self, word: str) -> Term:
        runs = [(self.letters[letter], len(list(run))) for letter, run in groupby(word)]
        return product([matrix if times == 1 else matrix**times for matrix, times in runs])

    def atom(self, term: Term) -> Ratio:
        return self.values[term] if term in self.values else Ratio.of(term)

    def relate(self, left: Form, right: Form) -> None:
        """Take two matrices to be equal."""
        if gap := (left - right).reduced().words:
            self.rules.add(gap, self.flipped(gap))
            self.forget()

    def forget(self) -> None:
        self._normal.clear()
        self._traces.clear()

    def normal(self, word: str) -> Words:
        if word not in self._normal:
            words: Words = {}
            for each, c in self.rules.normal(word).items():
                accumulate(words, self._without_scalars(each), c)
            self._normal[word] = words
        return self._normal[word]

    def joints(self, word: str) -> list[int]:
        return joints([self.letters[letter] for letter in word])

    def _without_scalars(self, word: str) -> Words:
        rest, numbers = split(word, self.joints(word))
        if not numbers:
            return {word: ONE}
        factor = reduce(mul, map(self._number, numbers))
        return accumulate({}, self.normal(rest), factor)

    def _number(self, word: str) -> Ratio:
        """A row times matrices times a column, which equals its own transpose."""
        if (smaller := self._smaller(word, self.flip(word))) is not None:
            return Form(self, UNIT, UNIT, smaller).reduced().scalar
        return self._measure(self.term(word), word)

    def trace(self, word: str, size: Term) -> Ratio:
        if not word:
            return self.size(size)
        if word not in self._traces:
            self._traces[word] = self._trace(word)
        return self._traces[word]

    def _trace(self, word: str) -> Ratio:
        if cuts := self.joints(word):
            return self.word(rotated(word, cuts[0])).scalar
        for turned in self.turns(word):
            if (smaller := self._smaller(word, turned)) is not None:
                return Form(self, self.rows(turned), self.rows(turned), smaller).trace()
        return self._measure(Term("tr", [self.term(word)]), word)

    def turns(self, word: str) -> list[str]:
        self.meter.charge(4 * len(word))
        return same_trace(word, self.flip(word))

    def _smaller(self, word: str, equal: str) -> Words | None:
        """Smaller words with the same value as a word, if rewriting an equal one gives them."""
        words = dict(self.rules.normal(equal))
        rest = ONE - words.pop(word, ZERO)
        if rest.constant and all(rank(each) < rank(word) for each in words):
            return accumulate({}, words, ONE / rest)
        return None

    def _measure(self, atom: Term, word: str) -> Ratio:
        self.measures[atom] = word
        return self.atom(atom)


def outer_factors(
    table: dict[tuple[str, str], Ratio], is_nonzero: Callable[[Ratio], bool]
) -> tuple[Words, Words] | None:
    """Two sums whose product has these coefficients for its pairs of words, if there are such."""
    (first, second), pivot = min(table.items(), key=lambda item: (len(item[1].atoms), item[0]))
    left = {u: c for (u, v), c in table.items() if v == second}
    if len(left) == len(table):
        return left, {second: ONE}
    if not is_nonzero(pivot):
        return None
    right = {v: c / pivot for (u, v), c in table.items() if u == first}
    outer = {(u, v): a * b for u, a in left.items() for v, b in right.items()}
    return (left, right) if outer == table else None
