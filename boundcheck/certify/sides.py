"""Which part of a false conclusion fails, and the values of its two sides, for people to check."""

from collections.abc import Iterator

import numpy as np
from flint import arb

from boundcheck.claims.evidence import Method, Sampling, Shown, Violation
from boundcheck.claims.points import Witness
from boundcheck.evaluate.confidence.enclosures import SampledBalls
from boundcheck.evaluate.frame import Frame, instances
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.rigorous.means import Unmet
from boundcheck.evaluate.rigorous.rationals import is_exact, sharpened
from boundcheck.support.signals import NoValue
from boundcheck.terms.layout import ends_in_column
from boundcheck.terms.rewriting import expand, unfold
from boundcheck.terms.term import COMPARISONS, Term
from boundcheck.terms.text import Place, excerpt

_LONGEST_FRACTION = 24
_DIGITS = 7
_MOST_DIGITS = 60


def failing_link(statement: Term, frame: Frame[Balls]) -> tuple[Term, Frame[Balls], dict[str, int]]:
    """Of a statement that is false in the frame: the first part to fail, its frame, and its indices."""
    indices: dict[str, int] = {}
    while True:
        statement = unfold(statement)
        parts: Iterator[tuple[Term, Frame[Balls]]]
        match statement:
            case Term("call"):
                continue
            case Term("and", links):
                parts = ((link, frame) for link in links)
            case Term("all", (body, *_)):
                parts = ((body, inner) for inner in instances(expand(statement), frame))
            case Term("or", (*guards, last)) if all(guard.op == "not" for guard in guards):
                parts = iter([(last, frame)])
            case _:
                return statement, frame, indices
        failing = next(((part, inner) for part, inner in parts if inner(expand(part)) is False), None)
        if failing is None:  # a second look at a sample has a smaller share of the error, and is wider
            return statement, frame, indices
        part, frame = failing
        if statement.op == "all":
            indices[statement.args[1].name] = frame.integer(statement.args[1])
        statement = part


def describe_failure(
    conclusion: Term, frame: Frame[Balls], witness: Witness, sampling: Sampling | None
) -> Violation:
    link, inner, indices = failing_link(conclusion, frame)
    precision = frame.numbers.precision
    sampling = sampling if isinstance(frame.numbers, SampledBalls) and frame.numbers.draws.used else None
    if link.op not in COMPARISONS:
        kind: Method = "statistical" if sampling else "ball"
        return Violation(witness, link, kind, precision, indices, sampling=sampling)
    small, large = (inner(expand(side)) for side in link.args)
    try:
        gap = _gap(link, large - small, inner)
    except NoValue:  # it is only for display, so it must not change what the point shows
        gap = None
    scale = arb(sum(abs(entry) for side in (small, large) for entry in np.ravel(side)))
    relative = 0.0 if gap is None or scale.is_zero() else float((abs(arb(gap)) / scale).mid())
    relative = min(float(f"{relative:.4g}"), 1.0) if relative == relative else 0.0
    digits = min(_DIGITS + max(0, round(-np.log10(relative)) - 3), _MOST_DIGITS) if relative else _DIGITS
    exact = all(is_exact(sharpened(entry)) for side in (small, large) for entry in np.ravel(side))
    left, right = shown_sides(link, inner, digits)
    method: Method = "statistical" if sampling else "exact" if exact else "ball"
    gap_shown = None if gap is None else shown(gap)
    return Violation(witness, link, method, precision, indices, left, right, gap_shown, relative, sampling)


def shown_sides(comparison: Term, frame: Frame[Balls], digits: int = _DIGITS) -> tuple[Shown, Shown]:
    """Left and right, as they were written."""
    values = (frame(expand(side)) for side in comparison.args)
    is_flat = ends_in_column(comparison.args[0].sort)
    small, large = (shown(value[..., 0] if is_flat else value, digits) for value in values)
    return (large, small) if comparison.data else (small, large)


def _gap(link: Term, difference: Value, frame: Frame[Balls]) -> Value:
    if not isinstance(difference, np.ndarray):
        return difference
    if link.op in ("le", "lt"):
        return frame.numbers.matrix_functions["eigmin"](difference, True)
    return max(difference.flat, key=lambda entry: abs(arb(entry)).mid(), default=frame.numbers.number(0))


def shown(value: Value, digits: int = _DIGITS) -> Shown:
    if isinstance(value, np.ndarray):
        return [shown(entry, digits) for entry in value]
    value = sharpened(value)
    if is_exact(value) and max(abs(value.numerator), value.denominator) < 10 ** (_LONGEST_FRACTION // 2):
        return str(value)
    ball = arb(value)
    # A wide ball, such as a confidence interval, is given with its radius.
    if ball.rel_accuracy_bits() > 3.4 * digits:
        return f"≈{ball.str(digits, radius=False)}"
    return f"≈{ball.mid().str(5, radius=False)} ± {ball.rad().str(2, radius=False)}"


def why_no_value(failure: NoValue) -> str:
    """For an expectation whose condition fails, that is usually the one for it to converge."""
    match failure, failure.place:
        case Unmet(condition=condition), Place(term=Term("E") as mean):
            # A way to converge that has no variable in it, such as -1 > -1, tells a reader nothing.
            ways = [excerpt(way) for way in _alternatives(condition) if way.free or way.op == "le"]
            unless = f" unless {' or '.join(ways)}" if ways else ""
            return f"{excerpt(mean)} has no finite value{unless}"
    return str(failure)


def _alternatives(condition: Term) -> list[Term]:
    if condition.op != "or":
        return [condition]
    return [way for part in condition.args for way in _alternatives(part)]
