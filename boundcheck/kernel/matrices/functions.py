"""Inverses, powers and other functions of a matrix: a new letter each, with the equations that it meets."""

from functools import reduce
from itertools import permutations
from operator import matmul, mul

from boundcheck.algebra.ratios import ONE, Ratio
from boundcheck.algebra.words import UNIT, Form, outer_factors
from boundcheck.kernel.matrices.invertibility import is_invertible
from boundcheck.kernel.matrices.reader import Applied, Reader, reads
from boundcheck.kernel.matrices.roots import square_root
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

_MAX_EXPONENT = 12
_MAX_FUNCTIONS = 12


def _applied(reader: Reader, op: str, term: Term, exponent: Ratio | None = None) -> tuple[Form, bool]:
    """The letter for a function of the term's first argument, and whether it is new."""
    argument = reader.form(term.args[0])
    for other in reader.functions:
        if (other.op, other.parameter) == (op, exponent) and other.argument.equals(argument):
            return other.value.reduced(), False
    value = reader.algebra.letter(term, symmetric=op == "root" or argument.is_symmetric)
    reader.functions.append(Applied(op, exponent, argument, value))
    return value, True


@reads("inv")
def _inverse(reader: Reader, term: Term) -> Form:
    matrix = reader.form(term.args[0])
    identity = reader.algebra.identity(matrix.rows)
    if list(matrix.words) == [""]:
        return identity * reader.reciprocal(matrix.scalar)
    if (update := rank_one_update(reader, matrix)) is not None:
        base, u, v = update
        before = inverse(reader, base)
        return before - before @ u @ v @ before * reader.reciprocal(ONE + (v @ before @ u).scalar)
    value, is_new = _applied(reader, "inv", term)
    if is_new:
        reader.equate(matrix @ value, identity)
        reader.equate(value @ matrix, identity)
    return value


def inverse(reader: Reader, matrix: Form) -> Form:
    """For a matrix that is known to have one."""
    return reader.form(Term("inv", [matrix.as_term()]))


def rank_one_update(reader: Reader, matrix: Form) -> tuple[Form, Form, Form] | None:
    """An invertible matrix, a column and a row that make up this one as `base + column * row`."""
    algebra = reader.algebra
    cuts = {word: joints[0] for word in matrix.words if (joints := algebra.joints(word))}
    if not cuts or len(cuts) == len(matrix.words):
        return None
    table = {(word[:cut], word[cut:]): matrix.words[word] for word, cut in cuts.items()}
    base = matrix.having({word: c for word, c in matrix.words.items() if word not in cuts})
    pair = outer_factors(table, reader.signs.nonzero)
    if pair is None or not is_invertible(reader, base.as_term()):
        return None
    return base, Form(algebra, matrix.rows, UNIT, pair[0]), Form(algebra, UNIT, matrix.rows, pair[1])


@reads("pinv")
def _pseudo_inverse(reader: Reader, term: Term) -> Form:
    value, is_new = _applied(reader, "pinv", term)
    if is_new:
        matrix = reader.form(term.args[0])
        for one, other in ((matrix, value), (value, matrix)):
            reader.equate(one @ other @ one, one)
            reader.equate(one @ other, (one @ other).T)
    return value


@reads("expm", "logm")
def _analytic(reader: Reader, term: Term) -> Form:
    return _applied(reader, term.op, term)[0]


@reads("sqrtm")
def _sqrtm(reader: Reader, term: Term) -> Form:
    return _matrix_root(reader, term, 2)


def _matrix_root(reader: Reader, term: Term, degree: int) -> Form:
    value, is_new = _applied(reader, "root", term, ONE.scaled(degree))
    if is_new:
        reader.equate(_repeated(value, degree), reader.form(term.args[0]))
    return value


def _repeated(matrix: Form, times: int) -> Form:
    return reduce(matmul, [matrix] * times, matrix.algebra.identity(matrix.rows))


@reads("pow")
def _power(reader: Reader, term: Term) -> Form | Ratio | None:
    base, exponent = term.args[0], reader.scalar(term.args[1])
    literal = exponent.constant
    if literal is None or max(abs(literal.numerator), literal.denominator) > _MAX_EXPONENT:
        return _symbolic_power(reader, term, exponent)
    times, degree = literal.as_integer_ratio()
    if is_scalar(base):
        if degree > 2:
            return None
        value = reader.scalar(base) if degree == 1 else square_root(reader, reader.scalar(base))
        return (value if times >= 0 else reader.reciprocal(value)) ** abs(times)
    if degree == 1:
        matrix = reader.form(base)
    else:
        root = Term("sqrtm", [base]) if degree == 2 else base ** number(literal / times)
        matrix = _matrix_root(reader, root, degree)
    return _repeated(matrix if times >= 0 else inverse(reader, matrix), abs(times))


def _symbolic_power(reader: Reader, term: Term, exponent: Ratio) -> Form | Ratio | None:
    base = term.args[0]
    if len(parts := _natural_parts(reader, exponent)) > 1:
        powers = [reader.form(base**part) for part in parts]
        return reduce(mul, (p.scalar for p in powers)) if is_scalar(base) else reduce(matmul, powers)
    if is_scalar(base):
        return None
    value, is_new = _applied(reader, "pow", term, exponent)
    matrix = reader.form(base)
    for op, other_exponent, argument, other in reader.functions:
        if is_new and op == "pow" and isinstance(other_exponent, Ratio) and argument.equals(matrix):
            for (low, lower), (high, higher) in permutations([(exponent, value), (other_exponent, other)]):
                step = (high - low).constant or 0
                if step in range(1, _MAX_EXPONENT) and reader.signs.holds(low.as_term() >= 0):
                    reader.equate(higher, lower @ _repeated(matrix, int(step)))
    return value


def _natural_parts(reader: Reader, exponent: Ratio) -> list[Term]:
    """The exponent as a sum of natural numbers, or nothing if it is not plainly one."""
    parts: list[Term] = []
    for atoms, c in exponent.summands():
        part = Ratio.of(*atoms).as_term()
        is_count = not any(exponent.bottom) and c.denominator == 1 and 0 < c <= _MAX_EXPONENT
        if not (is_count and part.sort == INTEGER and reader.signs.holds(part >= 0)):
            return []
        parts += [part] * int(c)
    return parts


def intertwine(reader: Reader) -> None:
    """Where M L = L N, also f(M) L = L f(N). With M = N this says what commutes with f(M)."""
    algebra = reader.algebra
    functions = [each for each in reader.functions if each.op not in ("inv", "pinv")][:_MAX_FUNCTIONS]
    pairs = [(one, other) for one in functions for other in functions if one[:2] == other[:2]]
    for _ in range(2):  # g(M) has to commute with M before f(M) can be seen to commute with it
        for (_, parameter, left, f_left), (_, _, right, f_right) in pairs:
            # A sum commutes with what its terms commute with only if that is one matrix for all of them.
            own = parameter.bound if isinstance(parameter, Term) else ()
            moving = set(own).union(*map(reader.signs.tied_to, own))
            links = [letter for letter, matrix in algebra.letters.items() if moving.isdisjoint(matrix.free)]
            for link in [algebra.identity(left.rows), *map(algebra.word, links)]:
                fits = (link.rows, link.cols) == (left.rows, right.rows)
                if fits and (left @ link).equals(link @ right):
                    algebra.relate(f_left @ link, link @ f_right)
