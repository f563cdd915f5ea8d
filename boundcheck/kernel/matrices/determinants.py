"""Determinants: of products, of inverses, and after an update of low rank."""

from functools import reduce
from operator import mul

from boundcheck.algebra.products import factors
from boundcheck.algebra.ratios import ONE, ZERO, Ratio, total
from boundcheck.algebra.word_rules import rank
from boundcheck.algebra.words import Form, shape
from boundcheck.kernel.matrices.functions import inverse, rank_one_update
from boundcheck.kernel.matrices.kinds import mentions
from boundcheck.kernel.matrices.reader import Reader, reads
from boundcheck.kernel.matrices.roots import square_root
from boundcheck.kernel.matrices.signs import POSITIVE
from boundcheck.terms.term import Term


@reads("det")
def _det(reader: Reader, term: Term) -> Ratio:
    parts = factors(*term.args)
    if len(parts) > 1 and all(shape(part).is_square for part in parts):
        return reduce(mul, (determinant(reader, reader.form(part)) for part in parts))
    return determinant(reader, reader.form(term.args[0]))


@reads("log")
def _log(reader: Reader, term: Term) -> Ratio | None:
    """The logarithm of a product of determinants, or of other positive numbers, is a sum."""
    if not mentions(reader.goal.conclusion, "det"):
        return None
    return _logarithm(reader, reader.scalar(term.args[0]))


def _logarithm(reader: Reader, ratio: Ratio) -> Ratio | None:
    c, parts = ratio.factors()
    parts = [(part.scaled(reader.signs.direction(part)), times) for part, times in parts]
    if not c or not all(part and reader.signs.nonzero(part) for part, _ in parts):
        return None
    if abs(c) != 1:
        parts.append((ONE.scaled(abs(c)), 1))
    return total(_of_factor(reader, part).scaled(times) for part, times in parts)


def _of_factor(reader: Reader, factor: Ratio) -> Ratio:
    term = factor.as_term()
    is_power = term.op in ("pow", "sqrt") and reader.level(term.args[0]) == POSITIVE
    if is_power and (inner := _logarithm(reader, reader.scalar(term.args[0]))) is not None:
        return inner * reader.scalar(term.args[1]) if term.op == "pow" else inner / ONE.scaled(2)
    return reader.named(("log", factor), Term("log", [term]))


def determinant(reader: Reader, matrix: Form) -> Ratio:
    if not (matrix := matrix.reduced()):
        return ZERO
    (word, c), *others = matrix.summands()
    if not others and all(reader.algebra.rows(letter) == matrix.rows for letter in word):
        scale = ONE if c == ONE else reader.scalar(c.as_term() ** matrix.rows)
        return reduce(mul, (_of_letter(reader, letter) for letter in word), scale)
    if (update := rank_one_update(reader, matrix)) is not None:
        base, u, v = update
        return determinant(reader, base) * (ONE + (v @ inverse(reader, base) @ u).scalar)
    if not word and c == ONE and len(others) == 1:
        ((word, c),) = others
        if (least := min(reader.algebra.turns(word), key=rank)) != word:  # det(I + AB) is det(I + BA)
            matrix = reader.algebra.identity(reader.algebra.rows(least)) + reader.algebra.word(least) * c
    return _atom(reader, matrix)


def _of_letter(reader: Reader, letter: str) -> Ratio:
    matrix = reader.algebra.word(letter)
    for op, degree, argument, value in reader.functions:
        if value.words not in ({letter: ONE}, {reader.algebra.flip(letter): ONE}):
            continue
        if op == "inv":
            return reader.reciprocal(determinant(reader, argument))
        if (op, degree) == ("root", ONE.scaled(2)):
            return square_root(reader, determinant(reader, argument))
    result = _atom(reader, matrix)
    if (matrix.T @ matrix).equals(reader.algebra.identity(matrix.rows)):
        reader.squares.update((atom, ONE) for atom in result.atoms if result == Ratio.of(atom))
    return result


def _atom(reader: Reader, matrix: Form) -> Ratio:
    key = ("det", frozenset((matrix.key, matrix.T.key)))
    return reader.named(key, Term("det", [matrix.as_term()]))
