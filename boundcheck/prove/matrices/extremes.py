"""Steps that trade a norm, an extreme eigenvalue or an equation for something that algebra can reach."""

from collections.abc import Iterator

from boundcheck.algebra.words import UNIT, shape
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrix_definedness import symmetry
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.matrices.kinds import ORDERS, concerns_matrices, has_matrices, is_loewner, mentions
from boundcheck.prove.matrices.polarity import obstacles
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.parts import ZERO, is_scalar, parts_of, replaced
from boundcheck.terms.term import Term


@method("attained", rank=38)
def attained(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not concerns_matrices(goal, ORDERS):
        return
    conclusion = goal.conclusion
    for part in obstacles(conclusion, "abs", "max", "min", "opnorm", "eigmin", "eigmax")[:2]:
        for attempt, (note, values, conditions) in enumerate(_values(goal, part)):
            cases = [replaced(conclusion, {part: value}) for value in values]
            subgoals = tuple(map(goal.showing, [*conditions, *cases]))
            lemmas = ("rayleigh",) if conditions else ()
            yield Reduction(note, subgoals, lemmas, {"part": str(part), "attempt": attempt})


def _values(goal: Goal, part: Term) -> Iterator[tuple[str, list[Term], list[Term]]]:
    """A note, terms of which one equals the part, and the conditions for that."""
    operand = part.args[0]
    if part.op in ("abs", "min", "max"):
        yield f"{part} is one of these values.", [operand, -operand] if part.op == "abs" else [*part.args], []
        return
    size = shape(operand).cols
    z = goal.fresh_variable("z", Term("unit", [size]))
    if part.op == "opnorm":
        yield (
            f"{part} is the norm of its product with some unit vector {z}.",
            [build("norm", operand * z)],
            [size >= 1],
        )
    if size.value != 1 and (part.op != "opnorm" or is_symmetric(operand)):
        value = z.T * operand * z
        values = [value, -value] if part.op == "opnorm" else [value]
        yield f"{part} is attained at some unit eigenvector {z}.", values, [size >= 1, *symmetry(operand)]


@method("squaring", rank=36)
def squaring(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    conclusion = goal.conclusion
    if not concerns_matrices(goal, ORDERS) or not _is_freed_of_roots(goal, meter):
        return
    left, right = conclusion.args
    subgoals = (goal.showing(build("ge", right, 0)), goal.showing(conclusion.rebuilt(left**2, right**2)))
    lemmas = ("order-of-squares",) if is_loewner(conclusion) else ()
    # With a matrix between the vectors, the squares are quadratic forms, which is plainly a gain.
    has_matrix = any(UNIT not in (shape(part).rows, shape(part).cols) for part in parts_of(conclusion))
    note = "The larger side is not negative, so it is enough to compare squares."
    yield Reduction(note, subgoals, lemmas, cost=0 if has_matrix else 1)


def _is_freed_of_roots(goal: Goal, meter: Meter) -> bool:
    """Whether squaring leaves the smaller side without roots, and the whole with fewer."""
    left, right = goal.conclusion.args
    if is_loewner(goal.conclusion):
        return goal.conclusion.op == "le" and "sqrtm" in (left.op, right.op) and left.op != "zeros"
    if left == ZERO or not mentions(goal.conclusion, "norm", "abs", "sqrt"):
        return False
    reader = Reader(goal, meter, vouched=())

    def roots(*sides: Term) -> int:
        values = (reader.flattened(reader.scalar(side)) for side in sides)
        return sum(atom in reader.squares and has_matrices(atom) for value in values for atom in value.atoms)

    return not roots(left**2) and roots(right**2) <= roots(right) and roots(left, right) > roots(right**2)


@method("log-determinants", rank=37)
def logarithms(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    conclusion = goal.conclusion
    if not concerns_matrices(goal, ("le",)) or not mentions(conclusion, "det") or is_loewner(conclusion):
        return
    left, right = conclusion.args
    if not mentions(conclusion, "log") and ZERO not in (left, right):
        logs = Term("log", [left]) <= Term("log", [right])
        note = "The larger side is not negative, and if the smaller is positive, compare their logarithms."
        yield Reduction(note, (goal.showing(right >= 0), goal.showing(logs, left > 0)))


@method("both-ways", rank=48)
def both_ways(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not concerns_matrices(goal, ("eq", "ne")) or not is_scalar(goal.conclusion.args[0]):
        return
    left, right = goal.conclusion.args
    if goal.conclusion.op == "eq" and mentions(goal.conclusion, "opnorm", "eigmin", "eigmax", "norm"):
        subgoals = (goal.showing(left <= right, defined=True), goal.showing(right <= left, defined=True))
        yield Reduction("Neither side exceeds the other.", subgoals)
    elif goal.conclusion.op == "ne" and left.op == "det" and right == ZERO:
        note = "A positive definite matrix is invertible."
        yield Reduction(note, (goal.showing(build("gt", left.args[0], 0)),))
    elif goal.conclusion.op == "ne":
        yield Reduction("The left side is the greater.", (goal.showing(left > right, defined=True),))
