"""Methods that need the normal form alone: equations, and signs that can be read off."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.prove.matrices.algebra.invertibility import is_invertible
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.matrices.algebra.signs import NONNEGATIVE, POSITIVE, Vouched
from boundcheck.prove.matrices.kinds import ORDERS, concerns_matrices, mentions
from boundcheck.prove.matrices.steps import reading_method, reduction
from boundcheck.prove.method import Reduction
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.term import Term


@reading_method("normal-form", rank=12)
def normal_form(goal: Goal, meter: Meter, vouched: Vouched) -> Iterator[Reduction]:
    if not concerns_matrices(goal):
        return
    reader, conclusion = Reader(goal, meter, vouched), goal.conclusion
    if conclusion.op in ("eq", "le") and reader.vanishes(reader.gap(conclusion)):
        yield reduction(reader, _same_form(reader, conclusion.args[0]), cost=0)
    elif conclusion.op in ORDERS and (note := _positive(reader, conclusion)):
        yield reduction(reader, note, cost=0)
    elif conclusion.op == "ne" and is_scalar(conclusion.args[0]) and _is_nonzero(reader, conclusion):
        yield reduction(reader, "Each factor is positive definite or otherwise known not to vanish.", cost=0)


@reading_method("operator-powers", rank=31)
def operator_powers(goal: Goal, meter: Meter, vouched: Vouched) -> Iterator[Reduction]:
    if concerns_matrices(goal) and mentions(goal.conclusion, "apply"):
        reader = Reader(goal, meter, vouched)
        forms = map(reader.form, goal.conclusion.args)
        sides = [
            form.scalar.as_term() if is_scalar(goal.conclusion.args[0]) else form.as_term() for form in forms
        ]
        if not any(mentions(side, "apply") for side in sides):
            note = (
                "The operator multiplies by one matrix on each side, so its powers multiply by their powers."
            )
            yield reduction(reader, note, [goal.showing(goal.conclusion.rebuilt(*sides))], cost=0)


def _same_form(reader: Reader, side: Term) -> str:
    form = reader.form(side)
    common = reader.flattened(form.scalar).as_term() if is_scalar(side) else form.as_term()
    return f"Multiplied out and simplified, both sides are {common}." if len(str(common)) < 200 else _LONG


_LONG = "Multiplied out and simplified, the two sides are the same."


def _positive(reader: Reader, order: Term) -> str | None:
    smaller, larger = order.args
    needed = POSITIVE if order.op == "lt" else NONNEGATIVE
    kind = (
        ("positive" if order.op == "lt" else "not negative") if is_scalar(larger) else "positive semidefinite"
    )
    kind = "positive definite" if order.op == "lt" and not is_scalar(larger) else kind
    if (smaller == ZERO or smaller.op == "zeros") and reader.definiteness.level(larger) >= needed:
        return f"It is {kind} by its form, being built from squares and from what is known to be so."
    gap = reader.gap(order)
    shown = reader.flattened(gap.scalar).as_term() if is_scalar(larger) else gap.as_term()
    if reader.definiteness.level(shown) >= needed:
        return f"The difference of the sides is {shown}, which is {kind} term by term."
    return None


def _is_nonzero(reader: Reader, inequation: Term) -> bool:
    left, right = inequation.args
    if right == ZERO and left.op == "det" and is_invertible(reader, left.args[0]):
        return True
    if right == ZERO and reader.definiteness.level(left) == POSITIVE:
        return True
    return reader.signs.nonzero(reader.flattened(reader.gap(inequation).scalar))
