"""Means that are certainly infinite or undefined, though no exact form covers the whole of their body."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.moments import are_independent, is_gaussian, log_moments
from boundcheck.evaluate.probability.ranges import RandomRanges
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.rigorous.means import Unmet, require
from boundcheck.moments.atoms import as_atom
from boundcheck.moments.exact import exact_form
from boundcheck.operations.functions import REAL_FUNCTIONS, Increasing
from boundcheck.operations.laws import is_always_positive
from boundcheck.support.signals import Indeterminate, Undefined, Unsupported
from boundcheck.terms.guards import literal
from boundcheck.terms.means import average
from boundcheck.terms.requirements import requirements
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sorts import Matrix, Scalar
from boundcheck.terms.term import COMPARISONS, MEANS, Term, is_random, number
from boundcheck.terms.text import excerpt

Factor = tuple[Term, Fraction]  # the size of a number, to a power
_MOST_PARTS = 300
_UNGUARDED = ("add", "sub", "mul", "div", "neg", "abs", "pow", "min", "max", "not", *COMPARISONS)


class DivergenceAwareBalls(Balls):
    """Balls that raise `Undefined` for a P or an E whose form shows that it has no value."""

    def without_exact_law(self, mean: Term, frame: Frame) -> Value:
        require_value(mean, frame)
        return super().without_exact_law(mean, frame)


@lru_cache(maxsize=2_000)
def _whatever_is_drawn(body: Term) -> tuple[Term, ...]:
    """Conditions free of draws and means, without which the body of a mean is undefined at every draw."""
    needed = []
    for part in evaluated(body):
        if isinstance(part.sort, Scalar | Matrix):
            needed += requirements(part)
        if part.op in ("minimum", "maximum"):
            _, _, start, stop = part.args
            needed.append(start < stop)
    fixed = (each for each in dict.fromkeys(needed) if not is_random(each))
    return tuple(each for each in fixed if not any(part.op in MEANS for part in each.walk()))


def require_value(mean: Term, frame: Frame) -> None:
    """In a frame of balls. A sample would show such a fault only as a point that floats cannot decide."""
    body = mean.args[0]
    require(_whatever_is_drawn(body), frame, failure=Unmet)
    if body.size >= _MOST_PARTS:
        return
    ranges = RandomRanges(frame, mean.free)
    with np.errstate(all="ignore"):
        for part in _always_evaluated(body):
            if part.op in ("sqrt", "log") and _has_density_everywhere(part.args[0], ranges):
                raise Undefined(f"draws at which {excerpt(part.args[0])} is negative under `{part.op}`")
        if mean.op == "E" and _diverges(body, ranges):
            raise Undefined("a mean that diverges")


def _always_evaluated(term: Term) -> Iterator[Term]:
    """Random parts that no condition guards."""
    is_increasing = term.op in REAL_FUNCTIONS and isinstance(REAL_FUNCTIONS[term.op].shape, Increasing)
    if is_random(term) and (term.op in _UNGUARDED or is_increasing):
        yield term
        for part in term.args:
            yield from _always_evaluated(part)


def _diverges(term: Term, ranges: RandomRanges) -> bool:
    if not is_random(term) or not _is_of_numbers(term) or _has_mean(term, ranges):
        return False
    if term.op in ("add", "sub"):
        left, right = term.args
        add_up = term.op == "add" and ranges(left).low >= 0 and ranges(right).low >= 0
        cannot_cancel = add_up or are_independent(left, right)
        pairs = ((left, right), (right, left))
        return any(_diverges(a, ranges) and (cannot_cancel or _has_mean(b, ranges)) for a, b in pairs)
    if term.op == "max":
        return any(ranges(part).low >= 0 and _diverges(part, ranges) for part in term.args)
    factors = list(_factors(term, Fraction(1)))
    for base, _ in factors:
        linked = [each for each in factors if not are_independent(each[0], base)]
        others = [each for each in factors if each not in linked]
        is_apart = all(are_independent(a, b) for a, _ in linked for b, _ in others)
        never_zero = all(power < 0 or _is_never_zero(each, ranges) for each, power in others)
        if linked and is_apart and never_zero and _product_diverges(linked, term, ranges):
            return True
    return False


def _product_diverges(factors: list[Factor], whole: Term, ranges: RandomRanges) -> bool:
    match factors:
        case [(base, power)] if power <= -1 and _has_density_everywhere(base, ranges):
            return True
        case [(base, power)] if power >= 1 and base != whole and _diverges(base, ranges):
            return True
    product = reduce(Term.__mul__, (abs(base) ** number(power) for base, power in factors))
    if (form := exact_form(average("E", product))) is None:
        return False
    try:
        ranges.frame(form)
    except Undefined:
        return True
    except (Indeterminate, Unsupported):
        return False
    return False


def _factors(term: Term, power: Fraction) -> Iterator[Factor]:
    """Wherever the term is defined, its size is the product of these."""
    if not (is_random(term) and _is_of_numbers(term)):
        yield term, power
        return
    match term:
        case Term("mul" | "div", (left, right)):
            yield from _factors(left, power)
            yield from _factors(right, power if term.op == "mul" else -power)
        case Term("neg" | "abs" | "sqrt", (operand,)):
            yield from _factors(operand, power / 2 if term.op == "sqrt" else power)
        case Term("pow", (base, exponent)) if raised := literal(exponent):
            yield from _factors(base, power * raised)
        case _:
            yield term, power


def _is_of_numbers(term: Term) -> bool:
    is_arithmetic = term.op in ("mul", "div", "add", "sub")
    return all(isinstance(part.sort, Scalar) for part in ((term, *term.args) if is_arithmetic else (term,)))


def _has_mean(term: Term, ranges: RandomRanges) -> bool:
    return bool(log_moments(term, ranges, np.float64(1)) < np.inf)


def _is_never_zero(term: Term, ranges: RandomRanges) -> bool:
    """Almost surely."""
    atom = as_atom(term)
    if atom is not None and (atom.law.op == "uniform" or is_always_positive(atom.law)):
        return True
    return abs(ranges(term)).low > 0 or _has_density_everywhere(term, ranges)


def _has_density_everywhere(term: Term, ranges: RandomRanges) -> bool:
    """Whether, like a Gaussian number, it has a positive density on the whole line, so 1/x has no mean."""
    if not _is_of_numbers(term):
        return is_gaussian(term)
    match term:
        case Term("add" | "sub", (left, right)) if are_independent(left, right):
            return _has_density_everywhere(left, ranges) or _has_density_everywhere(right, ranges)
        case Term("mul", (left, right)) if are_independent(left, right):
            if _has_density_everywhere(left, ranges):
                return _is_never_zero(right, ranges)
            return _has_density_everywhere(right, ranges) and _is_never_zero(left, ranges)
        case Term("neg", (operand,)):
            return _has_density_everywhere(operand, ranges)
        case Term("pow", (base, exponent)) if (power := literal(exponent) or 0) > 0 and power % 2 == 1:
            return _has_density_everywhere(base, ranges)
        case Term("sum" | "minimum" | "maximum", (body, _, start, stop)) if is_gaussian(body):
            return not is_random(stop - start) and ranges.length(start, stop).low >= 1
        case Term("div", (top, bottom)) if not is_random(bottom):
            return _has_density_everywhere(top, ranges)
    return is_gaussian(term)
