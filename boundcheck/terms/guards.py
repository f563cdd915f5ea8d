"""Conditions under which a value stands, and leaving out those that are evident."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import polynomial
from boundcheck.terms.sorts import INTEGER, Scalar, Sort
from boundcheck.terms.term import Term, operation

Range = tuple[Term, Term, Term]  # index, start, stop
_TOTAL = (
    *("add", "sub", "neg", "mul", "abs", "exp", "pi", "e", "min", "max"),
    *("transpose", "tr", "inner", "norm"),
)


@operation("provided", arity=[2], latex=r"\left(#1 \text{ provided } #2\right)")
@operation("known_if", arity=[2], latex=r"\left(#1 \text{ if } #2\right)")
def _guarded(term: Term) -> Sort:
    """(value, condition). Where the condition fails, `provided` is undefined and `known_if` is not known."""
    return term.args[0].sort


def guarded(op: str, value: Term, conditions: Iterable[Term]) -> Term:
    """The value under `provided` or `known_if`, leaving out the conditions that are evident."""
    needed = [condition for condition in dict.fromkeys(conditions) if not is_evident(condition)]
    if not needed:
        return value
    return Term(op, [value, Term("and", needed) if needed[1:] else needed[0]])


def is_evident(condition: Term) -> bool:
    """Whether a linear comparison holds even with each variable at the worse end of its domain."""
    if condition.op not in ("le", "lt") or not isinstance(condition.args[0].sort, Scalar):
        return False
    if not all(map(is_total, condition.args)):
        return False
    gap, may_touch = condition.args[1] - condition.args[0], condition.op == "le"
    while True:
        weights = dict(polynomial(gap))
        least = weights.pop((), Fraction(0))
        if not weights:
            return least > 0 or (least == 0 and may_touch)
        if any(others or symbol.op != "variable" for symbol, *others in weights):
            return False
        # A domain mentions only variables of less depth, so this ends.
        (symbol,) = max(weights, key=lambda monomial: (monomial[0].depth, monomial[0].digest))
        weight, domain = weights[symbol,], symbol.args[0]
        worse = 1 if weight < 0 else 0
        may_touch |= str(domain.data)[worse] in "()"
        gap += weight * (domain.args[worse] - symbol)


def literal(term: Term) -> Fraction | None:
    """The value of a number as it is usually written: 2, -1 or -3/2."""
    match term:
        case Term("neg", (operand,)) if (value := literal(operand)) is not None:
            return -value
        case Term("div", (top, bottom)) if (value := literal(top)) is not None and bottom.value:
            return value / bottom.value
    return term.value


@lru_cache(maxsize=50_000)
def is_total(term: Term) -> bool:
    """Whether a term is defined at every point, by its form."""
    if term.op == "pow":
        exponent = term.args[1].value
        return exponent is not None and exponent.denominator == 1 and exponent >= 0 and is_total(term.args[0])
    if term.op == "div":
        return bool(term.args[1].value) and is_total(term.args[0])
    if term.op in ("I", "zeros"):
        return all(size.sort == INTEGER and is_evident(size >= 0) for size in term.args)
    if term.op in ("number", "variable", "index"):
        return not is_partial(term)
    return term.op in _TOTAL and all(map(is_total, term.args))


def is_partial(term: Term) -> bool:
    """Whether it is a parameter whose argument may be undefined, or a reversed slice."""
    return term.op in ("variable", "index") and isinstance(term.data, tuple)


def is_defined(term: Term) -> Term:
    """A condition that holds wherever the term has a value."""
    return Term("eq", [term, term])


def whole(*values: Term) -> list[Term]:
    """The conditions for these to be integers."""
    return [Term("eq", [Term("floor", [value]), value]) for value in values if value.sort != INTEGER]


def for_all(conditions: list[Term], ranges: tuple[Range, ...]) -> list[Term]:
    """The conditions for every value of these indices, without those that the ranges make evident."""
    kept = [condition for condition in conditions if not _follows(condition, ranges)]
    for each in reversed(ranges):
        kept = [_throughout(condition, each) for condition in kept]
    return kept


def _throughout(condition: Term, each: Range) -> Term:
    counter, start, stop = each
    return Term("all", [condition, *each]) if counter in condition.free else (start >= stop) | condition


def _follows(condition: Term, ranges: tuple[Range, ...]) -> bool:
    """Whether a comparison holds at both ends of each range in which it is linear."""
    if condition.op not in ("le", "lt") or not ranges:
        return is_evident(condition)
    counter, start, stop = ranges[-1]
    if counter not in condition.free:
        return _follows(condition, ranges[:-1])
    moving = (part for part in condition.walk() if counter in part.free)
    is_linear = all(part.op in ("le", "lt", "add", "sub", "index") for part in moving)
    ends = (substitute(condition, {counter: end}) for end in (start, stop - 1))
    return is_linear and all(_implied(end, start, stop, ranges[:-1]) for end in ends)


def _implied(condition: Term, start: Term, stop: Term, outer: tuple[Range, ...]) -> bool:
    """Given that the range from start to stop is not empty."""
    low, high = condition.args
    return _follows(condition, outer) or _follows(condition.rebuilt(low + stop - 1, high + start), outer)
