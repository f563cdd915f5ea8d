"""What has an inverse, or independent columns, by its form or by the facts."""

from boundcheck.algebra.products import factors
from boundcheck.algebra.ratios import ONE
from boundcheck.algebra.words import UNIT, Form, shape
from boundcheck.kernel.matrices.kinds import has_matrices
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.kernel.matrices.signs import POSITIVE
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term


def is_invertible(reader: Reader, term: Term) -> bool:
    if is_scalar(term):
        return reader.signs.nonzero(reader.scalar(term))
    if not shape(term).is_square:
        return False
    match term.op, term.args:
        case "inv" | "expm", _:
            return True
        case "transpose" | "neg" | "div" | "sqrtm" | "pow", (matrix, *_) if is_invertible(reader, matrix):
            return True
        case "mul", parts if all(is_invertible(reader, part) for part in parts):
            return True
    form = reader.form(term)
    if len(form.words) == 1 and set((gram := form.T @ form).words) == {""}:
        return reader.signs.nonzero(gram.scalar)
    return is_given_invertible(reader, form) or reader.level(term) == POSITIVE


def is_given_invertible(reader: Reader, matrix: Form) -> bool:
    """Whether the goal has its inverse, or a fact keeps its determinant from 0."""
    given = [each.argument for each in reader.functions if each.op == "inv"]
    for fact in reader.goal.facts:
        if fact.op in ("ne", "lt") and ZERO in fact.args:
            given += [reader.form(side.args[0]) for side in fact.args if side.op == "det"]
    return any(matrix.equals(each) or matrix.equals(each.T) for each in given)


def is_injective(reader: Reader, term: Term) -> bool:
    """Whether the columns are independent. For a vector, that it is not zero."""
    matrix, parts = reader.form(term), factors(term)
    if matrix.rows == matrix.cols:
        return is_invertible(reader, term)
    if len(parts) > 1 and all(is_injective(reader, part) for part in parts):
        return True
    if any(_says_injective(reader, fact, matrix) for fact in reader.goal.facts):
        return True
    gram = matrix.T @ matrix
    if set(gram.words) != {""}:
        return is_given_invertible(reader, gram)
    # Asking the sign of x.T*x would lead back here.
    is_plain = not any(map(has_matrices, gram.scalar.atoms))
    return reader.signs.nonzero(gram.scalar) if is_plain else reader.signs.is_taken_nonzero(gram.scalar)


def _says_injective(reader: Reader, fact: Term, matrix: Form) -> bool:
    match fact:
        case Term("eq", (Term("rank", (other,)), rank)) if rank == matrix.cols:
            return matrix.equals(reader.form(other)) or matrix.equals(reader.form(other).T)
        case Term("ne", (side, _)) if isinstance(side.sort, Matrix) and matrix.cols == UNIT:
            return matrix.equals(reader.gap(fact)) or matrix.equals(reader.gap(fact) * -ONE)
    return False
