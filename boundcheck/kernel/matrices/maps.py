"""Operators on matrices. A power of the map S ↦ L S R is S ↦ Lⁿ S Rⁿ, and any other is a linear letter."""

from boundcheck.algebra.words import Form, outer_factors, shape
from boundcheck.kernel.matrices.reader import Reader, reads
from boundcheck.terms.operators import distribute
from boundcheck.terms.sizes import polynomial, tidy
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_MAX_UNROLLED = 3


@reads("apply")
def _apply(reader: Reader, term: Term) -> Form | None:
    if (plain := _unrolled(reader, term)) is not None:
        return reader.form(plain)
    operator, matrix = term.args[0], reader.form(term.args[1])
    result = matrix.having({})
    for word, c in matrix.summands():
        argument = reader.algebra.term(word) if word else Term("I", [matrix.rows])
        result += reader.opaque(operator(argument)) * c
    return result


def _unrolled(reader: Reader, term: Term) -> Term | None:
    """The application of an operator's power or empty product, in simpler terms if there are any."""
    operator, matrix = term.args
    if operator.op == "prod" and tidy(operator.args[2]) == tidy(operator.args[3]):
        return matrix
    if operator.op != "pow" or (times := operator.args[1]).sort != INTEGER:
        return None
    step = operator.args[0]
    if times.value is not None and times.value in range(_MAX_UNROLLED + 1):
        for _ in range(int(times.value)):
            matrix = distribute(step, matrix)
        return matrix
    if reader.signs.holds(times >= 0) and (pair := _sides(reader, step, shape(matrix).rows)):
        return pair[0].as_term() ** times * matrix * pair[1].as_term() ** times
    # An exponent just past a symbol, as an induction has it.
    if 0 < polynomial(times).get((), 0) <= _MAX_UNROLLED and reader.signs.holds(times >= 1):
        return distribute(step, (step ** tidy(times - 1))(matrix))
    return None


def _sides(reader: Reader, step: Term, size: Term) -> tuple[Form, Form] | None:
    probe = reader.goal.fresh_variable("S", Term("matrix", [size, size]))
    if probe in step.free:
        return None
    (letter,) = reader.form(probe).words
    table = {}
    for word, c in reader.form(distribute(step, probe)).words.items():
        left, found, right = word.partition(letter)
        others = (*c.atoms, *(reader.algebra.letters[each] for each in left + right))
        if not found or any(probe in other.free for other in others):
            return None
        table[left, right] = c
    pair = outer_factors(table, reader.signs.nonzero) if table else None
    return pair and (Form(reader.algebra, size, size, pair[0]), Form(reader.algebra, size, size, pair[1]))
