"""Steps that are rid of an inverse, or of a determinant that must not vanish."""

from collections.abc import Iterator

from boundcheck.algebra.words import shape
from boundcheck.kernel.goal import Goal
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.prove.matrices.kinds import ORDERS, concerns_matrices, is_loewner
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.entrywise import is_vector
from boundcheck.terms.logic import equal
from boundcheck.terms.parts import ONE, ZERO, is_scalar, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term


@method("inverses", rank=35)
def inverses(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not concerns_matrices(goal):
        return
    op, (left, right) = goal.conclusion.op, goal.conclusion.args
    if op == "le" and is_loewner(goal.conclusion):
        yield from _reversed(goal)
    elif op == "ne" and left.op == "det" and right == ZERO and not is_symmetric(left.args[0]):
        z = goal.fresh_variable("z", Term("unit", [shape(left.args[0]).rows]))
        note = "A matrix is invertible if its quadratic form is positive at every unit vector."
        yield Reduction(note, (goal.showing(build("inner", z, left.args[0] * z) > 0),))
    elif op in ORDERS:
        yield from _solved(goal)


def _reversed(goal: Goal) -> Iterator[Reduction]:
    larger, smaller = map(_as_inverse, goal.conclusion.args)
    if larger is not None and smaller is not None:
        claims = (build("gt", smaller, 0), smaller <= larger)
        note = "Taking inverses reverses the order of positive definite matrices."
        yield Reduction(note, tuple(map(goal.showing, claims)), ("order-of-inverses",))


def _as_inverse(term: Term) -> Term | None:
    """The matrix of which this is plainly the inverse, wherever that matrix is defined."""
    match term.op, term.args:
        case "inv", (matrix,):
            return matrix
        case "pow", (matrix, exponent) if exponent == -ONE:
            return matrix
        case "div", (top, bottom):
            return None if (inner := _as_inverse(top)) is None else bottom * inner
        case "mul", (left, right) if is_scalar(left) or is_scalar(right):
            scale, rest = (left, right) if is_scalar(left) else (right, left)
            return None if (inner := _as_inverse(rest)) is None else inner / scale
    return None


def _solved(goal: Goal) -> Iterator[Reduction]:
    """Name the solution of a linear system. A symmetric system is left to the eigenvalues."""
    for part in evaluated(goal.conclusion):
        match part:
            case Term("mul", (Term("inv", (matrix,)), Term("variable", (domain,)) as given)):
                if is_vector(given) and is_vector(part) and not is_symmetric(matrix):
                    w = goal.fresh_variable("w", Term("vector", [shape(given).rows]))
                    length = [equal(build("norm", given), ONE)] if domain.op == "unit" else []
                    statements = (goal.conclusion, *goal.facts, *length)
                    conclusion, *facts = (replaced(s, {part: w, given: matrix * w}) for s in statements)
                    note = f"Write {w} for {part}, so that {given} is {matrix * w}."
                    yield Reduction(note, (Goal(tuple(facts), conclusion),))
                    return
