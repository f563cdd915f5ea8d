"""Refuting a claim whose constants are unnamed: one point, or one family, that defeats every value.

The constants range over an interval that grows with t, so slowly that it comes to hold each value
while any power of t outruns it. If the statement is false on all of it for all large t, no value works.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from boundcheck.certify.examination import exclusion
from boundcheck.claims.evidence import Drift, Violation
from boundcheck.claims.points import Point, as_witness
from boundcheck.claims.statement import Statement
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.germs import Germ, Germs
from boundcheck.lowering.logic import instances
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.signals import Meter, NoValue, Unsupported
from boundcheck.symbolic.domains import brackets, is_infinite
from boundcheck.symbolic.sorts import Scalar
from boundcheck.symbolic.term import Term

Span = tuple[Value, Value]
_SLOWLY = Fraction(1, 16)  # the power of log t at which the constants' interval grows
_PRECISION = 256


def defeat_every_value(
    statement: Statement, point: Point, family: Mapping[str, Drift], meter: Meter
) -> Violation | None:
    """The point gives the variables alone. Those in `family` move with t."""
    expanded, numbers = statement.expanded, Germs(_PRECISION, meter=meter)
    constants = set(expanded.constants)
    if not all(constants.isdisjoint(part.free) for part in (*expanded.variables, *expanded.assumptions)):
        return None
    try:
        with numbers.active():
            frame = Frame(numbers, {s: _moving(numbers, v, family.get(s.name)) for s, v in point.items()})
            if exclusion(expanded.hypotheses, frame) is not None:
                return None
            spans = {constant: _all_values(constant.args[0], frame) for constant in constants}
            if not _is_false(expanded.conclusion, frame, spans):
                return None
    except (NoValue, TypeError, AttributeError):  # the last two: a kernel that knows nothing of germs
        return None
    return Violation(as_witness(point), statement.conclusion, "ball", _PRECISION, family=dict(family))


def _moving(numbers: Germs, exact: Value, drift: Drift | None) -> Value:
    if drift is None:
        return numbers.convert(exact)
    anchor = numbers.number(Fraction(drift.anchor))
    return (numbers.convert(exact) - anchor) * Germ(
        {(Fraction(drift.power), Fraction(0)): numbers.number(1)}
    ) + anchor


def _sign(frame: Frame, value: Value) -> int | None:
    assert isinstance(frame.numbers, Germs)
    return frame.numbers.sign(value)


def _all_values(domain: Term, frame: Frame) -> Span:
    if domain.op not in ("real", "int"):
        raise Unsupported("a constant that is not a number")
    large, small = (Germ({(Fraction(0), power): frame.numbers.number(1)}) for power in (_SLOWLY, -_SLOWLY))
    (low, high), (opening, closing) = domain.args, brackets(domain)
    return (
        -large if is_infinite(low) else frame(low) + small * int(opening == "("),
        large if is_infinite(high) else frame(high) - small * int(closing == ")"),
    )


def _is_false(statement: Term, frame: Frame, spans: Mapping[Term, Span]) -> bool:
    """Whether it is false for every value in the spans. A part that cannot be bounded raises."""
    if statement.free.isdisjoint(spans):
        return frame(statement) is False
    match statement:
        case Term("le" | "lt" | "eq", (left, right)) if isinstance(left.sort, Scalar):
            low, high = _span(right - left, frame, spans)
            below = _sign(frame, high) in ((-1, 0) if statement.op == "lt" else (-1,))
            return below or (statement.op == "eq" and _sign(frame, low) == 1)
        case Term("and" | "or", parts):
            return (any if statement.op == "and" else all)(_is_false(part, frame, spans) for part in parts)
        case Term("all", (body, *_)):
            return any(_is_false(body, inner, spans) for inner in instances(statement, frame))
    raise Unsupported("a statement whose constant cannot be bounded")


def _span(term: Term, frame: Frame, spans: Mapping[Term, Span]) -> Span:
    if term.free.isdisjoint(spans):
        return frame(term), frame(term)
    if term in spans:
        return spans[term]
    functions, zero = frame.numbers.functions, frame.numbers.number(0)

    def hull(values: list[Value]) -> Span:
        return reduce(functions["min"], values), reduce(functions["max"], values)

    if (
        term.op == "sum"
        and isinstance(term.sort, Scalar)
        and all(e.free.isdisjoint(spans) for e in term.args[2:])
    ):
        each = [_span(term.args[0], inner, spans) for inner in instances(term, frame)]
        return sum((low for low, _ in each), zero), sum((high for _, high in each), zero)
    if not all(isinstance(arg.sort, Scalar) for arg in term.args):
        raise Unsupported("a constant inside a matrix")
    parts = [_span(arg, frame, spans) for arg in term.args]
    (a, b), (c, d) = parts[0], parts[-1]
    match term.op:
        case "add":
            return a + c, b + d
        case "sub":
            return a - d, b - c
        case "neg":
            return -b, -a
        case "mul":
            return hull([a * c, a * d, b * c, b * d])
        case "div" if _sign(frame, c * d) == 1:
            return hull([functions["div"](x, y) for x in (a, b) for y in (c, d)])
        case "pow" if _sign(frame, a) == 1:
            return hull([functions["pow"](x, y) for x in (a, b) for y in (c, d)])
        case "exp" | "log" | "sqrt" | "min" | "max":
            return tuple(
                reduce(functions[term.op], ends) if len(ends) > 1 else functions[term.op](*ends)
                for ends in zip(*parts, strict=True)
            )
    raise Unsupported(f"a constant inside {term.op}")
