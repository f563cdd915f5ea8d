"""A claim whose constants are unnamed fails only if one point, or one family, defeats every value.

The constants range over an interval that grows with t, so slowly that it comes to hold each value
while any power of t outruns it. If, on all of it and for all large t, the point meets the hypotheses
and the conclusion is false or undefined, then no value works.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce

from boundcheck.certify.examination import domain_conditions, has_shape, shaped_frame
from boundcheck.claims.evidence import Drift, Violation
from boundcheck.claims.points import Point, as_witness
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.frame import Frame, instances
from boundcheck.evaluate.germs import Germ, Germs
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.evaluators import in_order
from boundcheck.evaluate.rigorous.pointwise import Truth
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue, Undefined, Unsupported
from boundcheck.terms.domains import brackets, is_infinite
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import COMPARISONS, Term

Span = tuple[Value, Value]
Spans = Mapping[Term, Span]
Family = Mapping[str, Drift]
_SLOWLY = Fraction(1, 16)  # the power of log t at which the constants' interval grows
_PRECISION = 256
_FAILURES = (NoValue, TypeError, AttributeError)  # the last two: an evaluator that knows nothing of germs
# Operations that have no value unless each argument has one.
_STRICT = {
    *COMPARISONS,
    *("not", "add", "sub", "neg", "mul", "div", "mod", "pow", "min", "max"),
    *REAL_FUNCTIONS,
    *("norm", "opnorm", "inner", "tr", "det", "inv", "transpose"),
    *("sum", "prod", "minimum", "maximum"),
}


def defeat_every_value(statement: Statement, point: Point, family: Family, meter: Meter) -> Violation | None:
    """The point gives the variables alone. Those in `family` move with t."""
    if not _for_every_value(statement, point, family, meter, lambda *place: _truth(*place) is False):
        return None
    return Violation(as_witness(point), statement.conclusion, "ball", _PRECISION, family=dict(family))


def is_undefined_for_every_value(statement: Statement, point: Point, family: Family, meter: Meter) -> bool:
    """Whether no choice of the constants gives the statement a value at the point, or along the family."""
    return _for_every_value(statement, point, family, meter, _is_undefined, in_assumptions=True)


def _for_every_value(
    statement: Statement,
    point: Point,
    family: Family,
    meter: Meter,
    fails: Callable[[Term, Frame[Germs], Spans], bool],
    *,
    in_assumptions: bool = False,
) -> bool:
    expanded, numbers = statement.expanded, Germs(_PRECISION, meter=meter)
    # The constants may follow a variable that they depend on, so that one must stay where it is.
    movable = {symbol.name for symbol in expanded.variables if symbol not in expanded.given}
    if not movable.issuperset(family):
        return False
    try:
        with numbers.active():
            moving = {s: _moving(numbers, value, family.get(s.name)) for s, value in point.items()}
            frame, spans = shaped_frame(numbers, moving), dict[Term, Span]()
            for constant in sorted(expanded.constants, key=lambda constant: constant.depth):
                spans[constant] = _all_values(constant.args[0], frame, spans)
            for symbol in expanded.variables:
                conditions = domain_conditions(symbol)
                if not (has_shape(symbol, frame) and all(_truth(c, frame, spans) for c in conditions)):
                    return False
            for assumption in expanded.assumptions:
                if in_assumptions and fails(assumption, frame, spans):
                    return True
                if not _truth(assumption, frame, spans):
                    return False
            return fails(expanded.conclusion, frame, spans)
    except _FAILURES:
        return False


def _moving(numbers: Germs, exact: Value, drift: Drift | None) -> Value:
    if drift is None:
        return numbers.convert(exact)
    anchor = numbers.number(Fraction(drift.anchor))
    power_of_t = Germ({(Fraction(drift.power), Fraction(0)): numbers.number(1)})
    return (numbers.convert(exact) - anchor) * power_of_t + anchor


def _all_values(domain: Term, frame: Frame[Germs], earlier: Spans) -> Span:
    if domain.op not in ("real", "int"):
        raise Unsupported("a constant that is not a number")
    large, small = (Germ({(Fraction(0), power): frame.numbers.number(1)}) for power in (_SLOWLY, -_SLOWLY))
    (low, high), (opening, closing) = domain.args, brackets(domain)
    return (
        -large if is_infinite(low) else _span(low, frame, earlier)[0] + small * int(opening == "("),
        large if is_infinite(high) else _span(high, frame, earlier)[1] - small * int(closing == ")"),
    )


def _is_fixed(term: Term, spans: Spans) -> bool:
    """Whether it has one value for all constants. A variable has, even if its domain mentions them."""
    if term.op == "variable":
        return term not in spans
    return term.free.isdisjoint(spans) or all(_is_fixed(part, spans) for part in term.args)


def _truth(statement: Term, frame: Frame[Germs], spans: Spans) -> Truth:
    """What it is for every value in the spans, or None. A part that cannot be bounded raises."""
    if _is_fixed(statement, spans):
        truth: Truth = frame(statement)
        return truth
    match statement:
        case Term(op, (left, right)) if op in COMPARISONS and isinstance(left.sort, Scalar):
            low, high = (frame.numbers.sign(end) for end in _span(right - left, frame, spans))
            if op in ("eq", "ne"):
                return op == "ne" if low == 1 or high == -1 else op == "eq" if low == high == 0 else None
            holding, failing = ((0, 1), (-1,)) if op == "le" else ((1,), (-1, 0))
            return True if low in holding else False if high in failing else None
        case Term("not", (part,)):
            truth = _truth(part, frame, spans)
            return None if truth is None else not truth
        case Term("and" | "or" | "all" | "any"):
            truths = (_truth(part, inner, spans) for part, inner in _parts(statement, frame))
            return in_order(truths, decisive=statement.op in ("or", "any"))
    raise Unsupported("a statement whose constant cannot be bounded")


def _parts(term: Term, frame: Frame[Germs]) -> Iterable[tuple[Term, Frame[Germs]]]:
    """The arguments of an operation, or the instances of a loop, in the order in which they are computed."""
    if term.bound:
        return ((term.args[0], inner) for inner in instances(term, frame))
    return ((part, frame) for part in term.args)


def _is_undefined(term: Term, frame: Frame[Germs], spans: Spans) -> bool:
    """Whether it has no value, for every value in the spans and every draw."""
    try:
        if _is_fixed(term, spans) and not any(symbol.op == "random" for symbol in term.free):
            return _has_no_value(term, frame)
        match term:
            case Term("and" | "or" | "all" | "any"):
                for part, inner in _parts(term, frame):
                    if _is_undefined(part, inner, spans):
                        return True
                    if _truth(part, inner, spans) is not (term.op in ("and", "all")):
                        return False  # it may guard what follows
            case Term("if", (condition, then, otherwise)):
                if _is_undefined(condition, frame, spans):
                    return True
                truth = _truth(condition, frame, spans)
                return truth is not None and _is_undefined(then if truth else otherwise, frame, spans)
            case Term("P" | "E", (body, *_)):
                return _is_undefined(body, frame, spans)
            case Term(op) if op in _STRICT:
                has_undefined_part = any(_is_undefined(*place, spans) for place in _parts(term, frame))
                return has_undefined_part or _is_outside_its_domain(term, frame, spans)
    except _FAILURES:
        return False
    return False


def _has_no_value(term: Term, frame: Frame[Germs]) -> bool:
    try:
        frame(term)
    except Undefined:
        return True
    return False


def _is_outside_its_domain(term: Term, frame: Frame[Germs], spans: Spans) -> bool:
    match term:
        case Term("div" | "mod", (_, bottom)):
            return all(frame.numbers.sign(end) == 0 for end in _span(bottom, frame, spans))
        case Term(op, (operand,)) if op in REAL_FUNCTIONS:
            for end in REAL_FUNCTIONS[op].defined_on.ends:
                low, high = _span(operand, frame, spans)
                innermost = high if end.inwards > 0 else low
                if end.excludes(frame.numbers.sign(innermost - end.value if end.value else innermost)):
                    return True
    return False


def _span(term: Term, frame: Frame[Germs], spans: Spans) -> Span:
    if _is_fixed(term, spans):
        return frame(term), frame(term)
    if term in spans:
        return spans[term]
    functions, zero = frame.numbers.functions, frame.numbers.number(0)

    def hull(values: list[Value]) -> Span:
        return reduce(functions["min"], values), reduce(functions["max"], values)

    match term:
        case Term("sum", (body, _, *ends), sort=Scalar()) if all(_is_fixed(end, spans) for end in ends):
            each = [_span(body, inner, spans) for inner in instances(term, frame)]
            return sum((low for low, _ in each), zero), sum((high for _, high in each), zero)
    if term.bound or not all(isinstance(arg.sort, Scalar) for arg in term.args):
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
        case "div" if frame.numbers.sign(c * d) == 1:
            return hull([functions["div"](x, y) for x in (a, b) for y in (c, d)])
        case "pow" if frame.numbers.sign(a) == 1:
            return hull([functions["pow"](x, y) for x in (a, b) for y in (c, d)])
        case "pow" if term.args[1].value == 2:
            return zero if frame.numbers.sign(b) != -1 else b * b, functions["max"](a * a, b * b)
        case "abs":
            return reduce(functions["max"], (zero, a, -b)), functions["max"](-a, b)
        case "exp" | "log" | "sqrt" | "min" | "max":
            return tuple(
                reduce(functions[term.op], ends) if len(ends) > 1 else functions[term.op](*ends)
                for ends in zip(*parts, strict=True)
            )
    raise Unsupported(f"a constant inside {term.op}")
