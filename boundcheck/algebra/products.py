"""One product of matrices as a word: its transpose, its rotations, the numbers in it, and what cancels.

`words` sums such products with rational coefficients, and `moments` with draws and ranges of summation.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import TypeVar

from boundcheck.operations.laws import PROBABILITY_LAWS
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.domains import element_domain
from boundcheck.terms.parts import ONE
from boundcheck.terms.sorts import List, Matrix, sizes
from boundcheck.terms.term import Term

Word = tuple[Term, ...]
Spelling = TypeVar("Spelling", Word, str)  # rewriting is quicker with a character for each letter
MayVanish = Callable[[Term], bool]


def rows(matrix: Term) -> Term:
    height, _ = sizes(matrix.sort)
    return height


def cols(matrix: Term) -> Term:
    _, width = sizes(matrix.sort)
    return width


def bare(letter: Term) -> Term:
    return letter.args[0] if letter.op == "transpose" else letter


def flipped(letter: Term) -> Term:
    if letter.op == "transpose":
        return bare(letter)
    return letter if is_symmetric(letter) or projection_rank(letter) else Term("transpose", [letter])


def transposed(word: Word) -> Word:
    return tuple(map(flipped, reversed(word)))


def product(word: Sequence[Term]) -> Term:
    return reduce(Term.__mul__, word)


def factors(matrix: Term) -> Word:
    """A product of matrices as a word. Anything else is one letter."""
    match matrix:
        case Term("mul", (left, right)) if isinstance(left.sort, Matrix) and isinstance(right.sort, Matrix):
            return factors(left) + factors(right)
        case Term("transpose", (operand,)):
            return transposed(factors(operand))
    return (matrix,)


def squared_vector(term: Term) -> Term | None:
    """The x of ⟨x, x⟩ or xᵀx."""
    match term:
        case Term("inner", (left, right)) | Term("mul", (Term("transpose", (left,)), right)) if left == right:
            return left
    return None


def rotated(word: Spelling, start: int) -> Spelling:
    return word[start:] + word[:start]


def same_trace(word: Spelling, transpose: Spelling) -> list[Spelling]:
    """The rotations of a word and of its transpose."""
    return [rotated(each, start) for each in (word, transpose) for start in range(len(word))]


def joints(word: Sequence[Term]) -> list[int]:
    """The places in a word, its two ends included, at which the size is 1."""
    lengths = [*map(rows, word), cols(word[-1])] if word else []
    return [place for place, length in enumerate(lengths) if length == ONE]


def split(word: Spelling, cuts: list[int]) -> tuple[Spelling, list[Spelling]]:
    """What is left of a word, and the stretches between its joints, which are numbers and so commute."""
    if len(cuts) < 2:
        return word, []
    return word[: cuts[0]] + word[cuts[-1] :], [word[start:stop] for start, stop in pairwise(cuts)]


def kind(letter: Term) -> Term | None:
    """The domain or law of a symbol, or of a member of a list of them."""
    match letter:
        case Term("item", (owner, _)) if isinstance(owner.sort, List):
            return kind(owner)
        case Term("variable" | "random", (domain,)):
            return element_domain(domain)
    return None


def is_a(letter: Term, *kinds: str) -> bool:
    return (domain := kind(bare(letter))) is not None and domain.op in kinds


def _lies_in(letter: Term, name: str) -> bool:
    """Whether the letter or its transpose has this domain, or a law whose draws all lie in it."""
    if (domain := kind(bare(letter))) is None:
        return False
    law = PROBABILITY_LAWS.get(domain.op)
    return name == (domain.op if law is None else law.domain)


def has_orthonormal_rows(letter: Term) -> bool:
    return _lies_in(letter, "orthogonal") or (letter.op == "transpose" and _lies_in(letter, "unit"))


def projection_rank(matrix: Term) -> Term | None:
    """The rank of a matrix that is a symmetric projection by its form."""
    match kind(matrix) or matrix:
        case Term("projection", (_, rank)):
            return rank
        case Term("projection"):
            return Term("tr", [matrix])
        case Term("sub", (Term("I"), other)) if rank_of_other := projection_rank(other):
            return rows(matrix) - rank_of_other
        case Term("mul"):
            return _rank_of_product(factors(matrix))
    return None


def _rank_of_product(word: Word) -> Term | None:
    """For X(XᵀX)⁻¹Xᵀ, XX⁺, X⁺X and uuᵀ."""
    half = len(word) // 2
    tall, middle, wide = word[:half], word[half], word[half + 1 :]
    if half and middle.op == "inv" and wide == transposed(tall):
        return rows(middle) if factors(*middle.args) == wide + tall else None
    match word:
        case (left, Term("pinv", (inside,))) | (Term("pinv", (inside,)), left) if left == inside:
            return Term("rank", [inside])
        case (left, right) if is_a(left, "unit") and right == flipped(left) and left.op != "transpose":
            return cols(left)
    return None


def shortened(word: Word, may_vanish: MayVanish) -> Word:
    """The word without QᵀQ, uᵀu, the second of PP, or a matrix next to its inverse."""
    for at in range(len(word)):
        if count := _cancelling(word[at:], may_vanish):
            return shortened(word[:at] + word[at + count :], may_vanish)
    return word


def shortened_trace(loop: Word, may_vanish: MayVanish) -> Word | Term:
    """A shortened word with the same trace, or the trace itself if every letter cancels."""
    for at in range(len(loop)):
        turned = rotated(loop, at)
        if count := _cancelling(turned, may_vanish):
            return shortened_trace(turned[count:], may_vanish) if turned[count:] else rows(turned[0])
    return loop


def _cancelling(word: Word, may_vanish: MayVanish) -> int:
    """How many letters at the start of a word can be left out."""
    first, *rest = word
    if rest and rest[0] == flipped(first):
        if has_orthonormal_rows(first):
            return 2 if may_vanish(first) else 0
        if projection_rank(first):
            return 1
    for at, letter in enumerate(word[:3]):
        if letter.op == "inv":
            inverted = factors(*letter.args)
            neighbours = word[:at] if at else word[1 : 1 + len(inverted)]
            if inverted == neighbours:
                return 1 + len(inverted) if may_vanish(letter) else 0
    return 0
