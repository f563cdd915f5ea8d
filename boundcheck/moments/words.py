"""Products of matrices as words, and the cancellations that hold in them."""

from functools import reduce

from boundcheck.moments.atoms import as_atom
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import List, Matrix
from boundcheck.terms.term import Term, is_random

Word = tuple[Term, ...]


def rows(matrix: Term) -> Term:
    return extent(matrix, 0)[1]


def cols(matrix: Term) -> Term:
    return extent(matrix, 1)[1]


def bare(letter: Term) -> Term:
    return letter.args[0] if letter.op == "transpose" else letter


def flipped(letter: Term) -> Term:
    if letter.op == "transpose":
        return letter.args[0]
    return letter if is_symmetric(letter) or projection_rank(letter) else Term("transpose", [letter])


def transposed(word: Word) -> Word:
    return tuple(map(flipped, reversed(word)))


def product(word: Word) -> Term:
    return reduce(Term.__mul__, word)


def factors(matrix: Term) -> Word:
    """A product of matrices as a word. Anything else is one letter."""
    if matrix.op == "mul" and all(isinstance(arg.sort, Matrix) for arg in matrix.args):
        return factors(matrix.args[0]) + factors(matrix.args[1])
    return transposed(factors(matrix.args[0])) if matrix.op == "transpose" else (matrix,)


def kind(letter: Term) -> Term | None:
    """The domain or law of a symbol, or of a member of a list of them."""
    while letter.op == "item" and isinstance(letter.args[0].sort, List):
        letter = letter.args[0]
    return element_domain(letter.args[0]) if letter.op in ("variable", "random") else None


def is_a(letter: Term, *kinds: str) -> bool:
    return (domain := kind(bare(letter))) is not None and domain.op in kinds


def projection_rank(matrix: Term) -> Term | None:
    """The rank of a matrix that is a symmetric projection by its form."""
    if (domain := kind(matrix)) is not None and domain.op == "projection":
        return domain.args[1] if len(domain.args) == 2 else Term("tr", [matrix])
    if matrix.op == "sub" and matrix.args[0].op == "I":
        inside = projection_rank(matrix.args[1])
        return inside and rows(matrix) - inside
    word = factors(matrix) if matrix.op == "mul" else ()
    half = len(word) // 2
    if half and word[half].op == "inv" and word[half + 1 :] == transposed(word[:half]):
        return rows(word[half]) if factors(word[half].args[0]) == word[half + 1 :] + word[:half] else None
    match word:
        case (left, Term("pinv", (inside,))) | (Term("pinv", (inside,)), left) if left == inside:
            return Term("rank", [inside])
        case (left, right) if is_a(left, "unit") and right == flipped(left) and left.op != "transpose":
            return cols(left)
    return None


def simplified(word: Word) -> Word:
    """The word without QᵀQ, uᵀu, the second of PP, or a matrix next to its inverse."""
    for at in range(len(word)):
        if count := _cancelling(word[at:]):
            return simplified(word[:at] + word[at + count :])
    return word


def simplified_loop(loop: Word) -> tuple[Word, Term]:
    """A word with the same trace, and the size of its matrix, which an empty word could not tell."""
    for at in range(len(loop)):
        turned = loop[at:] + loop[:at]
        if count := _cancelling(turned):
            return simplified_loop(turned[count:]) if turned[count:] else ((), rows(turned[0]))
    return loop, rows(loop[0])


def _cancelling(word: Word) -> int:
    """How many letters at the start of a word can be left out."""
    first, *rest = word
    if rest and rest[0] == flipped(first):
        if is_a(first, "orthogonal", "haar") or (first.op == "transpose" and is_a(first, "unit", "sphere")):
            return 2 if _may_vanish(first) else 0
        if projection_rank(first):
            return 1
    for at, letter in enumerate(word[:3]):
        inverted = factors(letter.args[0]) if letter.op == "inv" else ()
        if inverted and inverted == (word[:at] or word[1 : 1 + len(inverted)]):
            return 1 + len(inverted) if _may_vanish(letter) else 0
    return 0


def _may_vanish(letter: Term) -> bool:
    """Whether expansion notes where this letter is defined, so that cancelling it hides nothing."""
    if not is_random(letter):
        return True
    if letter.op != "inv":
        return as_atom(bare(letter)) is not None
    first, *rest = factors(letter.args[0])
    return rest in ([], [flipped(first)]) and is_a(first, "normal", "haar") and _may_vanish(first)
