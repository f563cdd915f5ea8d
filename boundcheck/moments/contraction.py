"""Taking random matrices out of a monomial and joining up the indices that they leave loose.

Each letter has a left and a right end, and neighbours in a word share an index. A moment such as
E[X_ab X_cd] = δ_ac δ_bd says which loose ends to link.
"""

from collections.abc import Iterable, Mapping

from boundcheck.algebra.products import Word, cols, flipped, rows
from boundcheck.moments.polynomials import Monomial
from boundcheck.terms.term import Term

End = tuple[int, int]  # a letter's position, and 0 for its left end or 1 for its right
Link = tuple[End, End, Term | None]  # through a matrix whose rows are at the first end, or directly
_START, _FINISH = (-1, 1), (-1, 0)


class Network:
    def __init__(self, monomial: Monomial) -> None:
        self.letters: list[Term] = []
        self.mate: dict[End, End] = {}
        for loop in monomial.loops:
            first, last = self._append(loop)
            self._join(last, first)
        first, last = self._append(monomial.word) if monomial.word else (_FINISH, _START)
        self._join(_START, first)
        self._join(last, _FINISH)

    def _append(self, word: Word) -> tuple[End, End]:
        first = len(self.letters)
        self.letters += word
        for at in range(first + 1, len(self.letters)):
            self._join((at - 1, 1), (at, 0))
        return (first, 0), (len(self.letters) - 1, 1)

    def _join(self, one: End, other: End) -> None:
        self.mate[one], self.mate[other] = other, one

    def contracted(self, links: Iterable[Link]) -> Monomial:
        """The monomial in which these links, which must use every end that remains, stand for the letters."""
        through: dict[End, tuple[End, Term | None]] = {}
        for one, other, matrix in links:
            through[one], through[other] = (other, matrix), (one, matrix and flipped(matrix))
        unvisited = set(through)
        word = self._follow(self.mate[_START], through, unvisited)
        sizes, loops = [], []
        while unvisited:
            start = min(unvisited)
            if loop := self._follow(start, through, unvisited):
                loops.append(loop)
            else:
                position, side = start
                sizes.append(cols(self.letters[position]) if side else rows(self.letters[position]))
        return Monomial(tuple(sizes), tuple(loops), word)

    def _follow(self, end: End, through: Mapping[End, tuple[End, Term | None]], unvisited: set[End]) -> Word:
        word = []
        while end in unvisited:
            other, matrix = through[end]
            unvisited -= {end, other}
            if matrix is not None:
                word.append(matrix)
            end = self.mate[other]
        return tuple(word)
