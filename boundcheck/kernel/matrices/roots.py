"""Square roots, absolute values and norms. Each is an atom whose square is known, with factors taken out."""

from fractions import Fraction
from math import isqrt

from boundcheck.algebra.ratios import ONE, ZERO, Ratio
from boundcheck.algebra.words import UNIT, Form
from boundcheck.kernel.matrices.reader import Reader, reads
from boundcheck.terms.term import Term

_MAX_WORDS = 8  # of a matrix whose product with its transpose is formed just to recognise it


@reads("sqrt", "abs")
def _of_a_number(reader: Reader, term: Term) -> Ratio:
    return (square_root if term.op == "sqrt" else magnitude)(reader, reader.scalar(*term.args))


@reads("norm", "opnorm")
def _norm(reader: Reader, term: Term) -> Ratio:
    return (norm if term.op == "norm" else operator_norm)(reader, reader.form(*term.args))


@reads("eigmin", "eigmax", "rank")
def _of_a_matrix(reader: Reader, term: Term) -> Ratio:
    matrix = reader.form(term.args[0])
    if term.op == "rank" and matrix.rows == matrix.cols and (matrix @ matrix).equals(matrix):
        return matrix.trace()
    if term.op != "rank" and set(matrix.words) <= {""}:
        return matrix.scalar
    return reader.named((term.op, matrix.key), term)


def magnitude(reader: Reader, ratio: Ratio) -> Ratio:
    c, factors = ratio.factors()
    result = ONE.scaled(abs(c))
    for factor, times in factors:
        size = factor if times % 2 == 0 else factor.scaled(reader.signs.direction(factor))
        size = size or _root(reader, factor * factor, abs(factor.as_term()))
        result *= (size if times > 0 else reader.reciprocal(size)) ** abs(times)
    return result


def square_root(reader: Reader, square: Ratio, shown: Term | None = None) -> Ratio:
    """The root of a number that is known not to be negative. It splits only if each factor has a root."""
    square = reader.flattened(square)
    c, factors = square.factors()
    if not c:
        return ZERO
    odd = [factor for factor, times in factors if times % 2]
    is_irreducible = len(factors) == 1 and factors[0][1] == 1 and (len(square.top) > 1 or shown is not None)
    signs = [0] if is_irreducible else [reader.signs.direction(factor) for factor in odd]
    if 0 in signs or (c < 0) != (signs.count(-1) % 2 == 1):
        return _root(reader, square, shown)
    result = _constant_root(reader, abs(c))
    for factor, sign in zip(odd, signs, strict=True):
        result *= _root(reader, factor.scaled(sign), None)
    for factor, times in factors:
        result *= magnitude(reader, factor ** (times // 2))
    return result


def _root(reader: Reader, square: Ratio, shown: Term | None) -> Ratio:
    scale = abs(square.leading)
    key = ("root", square.scaled(1 / scale))
    atom = Term("sqrt", [square.as_term()]) if shown is None else shown
    if key not in reader.known:
        reader.squares[atom] = square
    value = reader.named(key, atom)
    # The scale is kept with the key, since a later rule may give the same atom another square.
    first = reader.known.setdefault(("scale", key), ONE.scaled(scale))
    return value * _constant_root(reader, scale / first.leading)


def _constant_root(reader: Reader, square: Fraction) -> Ratio:
    whole = square.numerator * square.denominator
    outside = isqrt(whole)
    if outside**2 != whole:
        outside = next(k for k in range(min(outside, 1000), 0, -1) if whole % k**2 == 0)
    result = ONE.scaled(Fraction(outside, square.denominator))
    if (inside := ONE.scaled(whole // outside**2)) == ONE:
        return result
    atom = Term("sqrt", [inside.as_term()])
    reader.squares[atom] = inside
    return result * Ratio.of(atom)


def primitive(matrix: Form) -> tuple[Ratio, Form]:
    """A number and a matrix whose product is this one, with no common factor or denominator left inside."""
    coefficients = [c for _, c in matrix.summands()]
    common = coefficients[0]
    for c in coefficients[1:]:
        # If common / c is p / q in lowest terms, then common / p divides both.
        common = common / Ratio((common / c).top)
    common = common.scaled((coefficients[0] / common).leading)
    return common, matrix.having({word: c / common for word, c in matrix.words.items()})


def norm(reader: Reader, matrix: Form) -> Ratio:
    if not (matrix := matrix.reduced()):
        return ZERO
    scale, core = primitive(matrix)
    if core.rows == core.cols == UNIT:
        return magnitude(reader, matrix.scalar)
    shown = Term("norm", [(core.T if core.rows == UNIT else core).as_term()])
    return magnitude(reader, scale) * square_root(reader, core.inner(core), shown)


def operator_norm(reader: Reader, matrix: Form) -> Ratio:
    matrix = matrix.reduced()
    if not matrix or UNIT in (matrix.rows, matrix.cols):
        return norm(reader, matrix)
    scale, core = primitive(matrix)
    if len(core.words) == 1 and reader.algebra.joints(next(iter(core.words))):
        return norm(reader, matrix)  # the two norms agree on a matrix of rank one
    keys = [("opnorm", each.key) for each in (core, core.T, core.T * -ONE)]
    if len(core.words) <= _MAX_WORDS:
        for gram in (core.T @ core, core @ core.T):
            if set(gram.words) <= {""}:
                return magnitude(reader, scale) * square_root(reader, gram.scalar)
            keys.append(("gram", gram.key))
    key = next((key for key in keys if key in reader.known), keys[0])
    value = reader.named(key, Term("opnorm", [core.as_term()]))
    reader.known.update({other: reader.known[key] for other in keys if other not in reader.known})
    return magnitude(reader, scale) * value
