"""Operations on each entry of a vector, as Adam and its relatives are written.

`x + 1` and `x*y` on plain vectors are more often slips than not, so they are read entry by entry only
beside something that can be read no other way, as in `eta/(sqrt(v) + eps)*m`.
"""

from collections.abc import Callable, Sequence

from boundcheck.terms.binders import over
from boundcheck.terms.guards import guarded
from boundcheck.terms.requirements import if_empty
from boundcheck.terms.rewriting import substitute, unfold
from boundcheck.terms.sorts import Matrix, Scalar, ShapeError
from boundcheck.terms.term import OPERATIONS, Term, number


def is_vector(term: Term) -> bool:
    return isinstance(term.sort, Matrix) and term.sort.is_column


def acts_on_entries(op: str, operands: Sequence[Term]) -> bool:
    """Whether an operation that linear algebra does not define is to be read entry by entry."""
    if not any(map(is_vector, operands)):
        return False
    if op == "pow":
        return operands[1].op != "variable" or operands[1].name != "T"  # x^T is a mistyped transpose
    if op in ("add", "sub", "mul"):
        return any(map(_is_entrywise, operands))
    return OPERATIONS[op].is_real_function or op in ("div", "min", "max")


def _is_entrywise(term: Term) -> bool:
    if not is_vector(term):
        return False
    match term:
        case Term("stack", (Term("tabulate", (body, *_)),)):
            return body.op not in ("item", "entry")  # which would be a slice
        case Term("call"):
            return _is_entrywise(unfold(term))
        case Term("add" | "sub" | "neg" | "mul" | "div" | "sum", parts):
            return any(map(_is_entrywise, parts))
    return False


def entrywise(function: Callable[..., Term], *operands: Term) -> Term:
    """A function of numbers, on vectors of one size. A number among them stands for every entry."""
    first, *others = (operand for operand in operands if not isinstance(operand.sort, Scalar))
    if not (isinstance(first.sort, Matrix) and first.sort.is_column):
        raise ShapeError(f"expected a vector, but {first} is {first.sort}")
    for other in others:
        if other.sort != first.sort:
            raise ShapeError(f"cannot pair the entries of {first.sort} and {other.sort}")

    def entry(i: Term) -> Term:
        return function(*(_entry(operand, i) for operand in operands))

    needed = [each for vector in (first, *others) for each in if_empty(vector)]
    return Term("stack", [over("tabulate", entry, number(0), guarded("provided", first.sort.rows, needed))])


def _entry(operand: Term, position: Term) -> Term:
    match operand:
        case Term("stack", (Term("tabulate", (body, index, Term(value=0), stop)),)) if stop.op != "provided":
            return substitute(body, {index: position})
    return operand if isinstance(operand.sort, Scalar) else Term("item", [operand, position])
