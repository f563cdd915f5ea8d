"""Means of numbers that are not polynomials: powers, logarithms, exponentials, kinks."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from boundcheck.symbolic.build import build, joined
from boundcheck.symbolic.guards import is_evident
from boundcheck.symbolic.laws.crossings import coefficients
from boundcheck.symbolic.laws.randomness import HALF, ONE, ZERO, NoExactForm, random_parts, standard
from boundcheck.symbolic.laws.rendering import times
from boundcheck.symbolic.laws.scalar_moments import radius_moment
from boundcheck.symbolic.means import average
from boundcheck.symbolic.operations.laws import is_always_positive
from boundcheck.symbolic.rewriting import substitute
from boundcheck.symbolic.sizes import tidy
from boundcheck.symbolic.sorts import INTEGER, Scalar
from boundcheck.symbolic.term import Term, is_random, number, randoms

Closed = tuple[Term, list[Term]]  # a mean, and the conditions for it to exist
_MOST_LOGS = 4


@dataclass(frozen=True)
class _Shape:
    """scale |x|^power sign(x)^odd exp(linear x + square x²) log(x)^logs."""

    scale: Term = ONE
    power: Term = ZERO
    odd: Term = ZERO
    linear: Term = ZERO
    square: Term = ZERO
    logs: int = 0

    def __mul__(self, other: "_Shape") -> "_Shape":
        sums = (
            _plus(getattr(self, name), getattr(other, name)) for name in ("power", "odd", "linear", "square")
        )
        power, odd, linear, square = sums
        return _Shape(times(self.scale, other.scale), power, odd, linear, square, self.logs + other.logs)

    def __pow__(self, exponent: Term) -> "_Shape":
        if self.odd != ZERO and exponent.sort != INTEGER:
            raise NoExactForm
        if self.logs and exponent.value not in range(1, _MOST_LOGS + 1):
            raise NoExactForm
        power, odd, linear, square = (
            part if part == ZERO else times(part, exponent)
            for part in (self.power, self.odd, self.linear, self.square)
        )
        scale = ONE if self.scale == ONE else self.scale**exponent
        return _Shape(scale, power, odd, linear, square, self.logs * int(exponent.value or 0))


def _plus(left: Term, right: Term) -> Term:
    return right if left == ZERO else left if right == ZERO else left + right


def _exp(term: Term) -> Term:
    return ONE if term == ZERO else Term("exp", [term])


def scalar_mean(body: Term) -> tuple[Term, Closed]:
    """For a function of one random number: (factor, mean), where a factor of 0 might make it exist anyway."""
    if not is_random(body):
        return ONE, (body, [])
    (symbol,) = randoms(body)
    law = symbol.args[0]
    if law.op == "normal":
        with suppress(NoExactForm):
            return ONE, (_kinked(body, symbol), [])
    if law.op == "uniform":
        body, symbol = _in_one_uniform(body, symbol)
        law = symbol.args[0]
    shape = _shape(body, symbol)
    value, conditions = _mean_of_shape(replace(shape, scale=ONE), law)
    return shape.scale, (times(shape.scale, value), conditions)


def _in_one_uniform(body: Term, symbol: Term) -> tuple[Term, Term]:
    """In 1/(1 - u), the part 1 - u is itself a uniform number."""
    for part in reversed(random_parts(body)):
        if part.op not in ("add", "sub") or is_random(substitute(body, {part: ZERO})):
            continue
        with suppress(NoExactForm):
            offset, slope = _in_powers(part, symbol, 2)
            ends = [tidy(offset + slope * end) for end in symbol.args[0].args]
            if is_evident(slope > 0) or is_evident(slope < 0):
                moved = standard("uniform", *(ends if is_evident(slope > 0) else reversed(ends)))
                return substitute(body, {part: moved}), moved
    return body, symbol


def _in_powers(term: Term, symbol: Term, count: int) -> list[Term]:
    """The coefficients of a polynomial of degree below `count`."""
    unknowns: set[Term] = set()
    found = coefficients(term, unknowns)
    if unknowns - {symbol} or len(found) > count:
        raise NoExactForm
    return found + [ZERO] * (count - len(found))


def _shape(term: Term, symbol: Term) -> _Shape:
    if not all(isinstance(arg.sort, Scalar) for arg in term.args) and is_random(term) and term != symbol:
        raise NoExactForm
    match term:
        case _ if not is_random(term):
            return _Shape(term)
        case Term("random", (law,)):
            is_positive = is_always_positive(law) or (law.op == "uniform" and is_evident(law.args[0] >= 0))
            return _Shape(power=ONE, odd=ZERO if is_positive else ONE)
        case Term("mul", (left, right)):
            return _shape(left, symbol) * _shape(right, symbol)
        case Term("div", (top, bottom)):
            return _shape(top, symbol) * _shape(bottom, symbol) ** number(-1)
        case Term("neg", (operand,)):
            return _Shape(-ONE) * _shape(operand, symbol)
        case Term("abs", (operand,)) if (inside := _shape(operand, symbol)).logs % 2 == 0:
            return replace(inside, scale=ONE if inside.scale == ONE else abs(inside.scale), odd=ZERO)
        case Term("sqrt", (operand,)):
            return _shape(operand, symbol) ** HALF
        case Term("pow", (base, exponent)) if not is_random(exponent):
            shape = _shape(base, symbol) ** exponent
            return replace(shape, odd=ZERO) if _is_even(shape.odd) else shape
        case Term("pow", (base, exponent)) if base.op == "e" or (base.value or 0) > 0:
            return _shape(_exp(exponent if base.op == "e" else exponent * Term("log", [base])), symbol)
        case Term("exp", (exponent,)):
            constant, linear, square = _in_powers(exponent, symbol, 3)
            return _Shape(_exp(constant), linear=linear, square=square)
        case Term("log", (operand,)) if (inside := _shape(operand, symbol)) == _Shape(power=inside.power):
            return _Shape(inside.power, logs=1)
    raise NoExactForm


def _is_even(term: Term) -> bool:
    whole = tidy(term)
    return whole.value % 2 == 0 if whole.value is not None else tidy(whole * HALF).sort == INTEGER


def _mean_of_shape(shape: _Shape, law: Term) -> Closed:
    """The conditions are exactly those for the mean to exist."""
    r, a, b = shape.power, shape.linear, shape.square
    is_plain = r == shape.odd == ZERO
    if law.op == "uniform" and a == b == ZERO and shape.logs <= _MOST_LOGS:
        return _over_an_interval(shape, *law.args)
    if shape.logs:
        raise NoExactForm
    match law:
        case Term("normal") if is_plain:
            if b == ZERO:
                return _exp(a**2 / 2), []
            return times(_exp(a if a == ZERO else a**2 / (2 * (1 - 2 * b))), 1 / Term("sqrt", [1 - 2 * b])), [
                2 * b < 1
            ]
        case Term("normal") if a == b == ZERO:
            size = (
                Term("sqrt", [2 / Term("pi")]) if r == ONE else 2 ** (r / 2) * Term("rising", [HALF, r / 2])
            )
            return size if shape.odd == ZERO else Term("if", [build("eq", shape.odd % 2, 0), size, ZERO]), [
                r > -1
            ]
        case Term("chi2", (k,)) if b == ZERO:
            known = tidy(r).value
            power = (
                2**r * Term("rising", [k / 2, r]) if known is None else times(*radius_moment(k, 2 * known))
            )
            tilt = ONE if a == ZERO else (1 - 2 * a) ** -_plus(k / 2, r)
            return times(power, tilt), [*([k + 2 * r > 0] if r != ZERO else []), 2 * a < 1]
        case Term("beta_law", (p, q)) if a == b == ZERO:
            return Term("rising", [p, r]) / Term("rising", [p + q, r]), [p + r > 0]
        case Term("uniform", (low, high)) if is_plain and b == ZERO:
            mean = (_exp(a * high) - _exp(a * low)) / (a * (high - low))
            return Term("if", [build("eq", a, 0), ONE, mean]), []
        case Term("binomial_law", (n, p)) if is_plain and b == ZERO:
            each = 1 - p + p * _exp(a)
            return each if n == ONE else each**n, []
    raise NoExactForm


def _over_an_interval(shape: _Shape, low: Term, high: Term) -> Closed:
    """The mean of a power of a uniform number, times a power of its logarithm."""
    raised, k = tidy(shape.power + 1), shape.logs
    below_zero = -ONE if shape.odd == ZERO else Term("if", [build("eq", shape.odd % 2, 0), -ONE, ONE])

    def integral(size: Term) -> Term:
        """An antiderivative on the positive numbers, which tends to 0 at 0 if it tends to anything."""
        log = Term("log", [size])
        at_pole = times(*[log] * (k + 1)) / (k + 1)
        parts = (
            (-1) ** j * math.perm(k, j) * times(*[log] * (k - j)) / raised ** (j + 1) for j in range(k + 1)
        )
        regular = size**raised * reduce(Term.__add__, parts)
        if raised.value is not None:
            return at_pole if raised == ZERO else regular
        return Term("if", [build("eq", raised, 0), at_pole, regular])

    def up_to(end: Term) -> Term:
        if end == ZERO:
            return ZERO
        if is_evident(end > 0):
            return integral(end)
        signed = Term("if", [end > 0, ONE, below_zero]) * integral(abs(end))
        return Term("if", [build("eq", end, 0), ZERO, signed])

    ways = [tidy(shape.power) > -1, low > 0, high < 0]
    exists = [] if any(map(is_evident, ways)) else [joined("or", ways[:1] if low == ZERO else ways)]
    return (up_to(high) - up_to(low)) / (high - low), exists


def _kinked(body: Term, symbol: Term) -> Term:
    """E|x| and E max(x, c) for a Gaussian x, from the mean of its positive part."""
    match body:
        case Term("abs", (operand,)):
            mean, slope = _in_powers(operand, symbol, 2)
            if mean != ZERO:
                return _positive_part(mean, slope) + _positive_part(-mean, slope)
        case Term("max" | "min", (left, right)):
            sign = 1 if body.op == "max" else -1
            mean, slope = _in_powers(sign * (left - right), symbol, 2)
            return _in_powers(right, symbol, 2)[0] + sign * _positive_part(mean, slope)
    raise NoExactForm


def _positive_part(mean: Term, slope: Term) -> Term:
    above = average("P", mean + slope * standard("normal") > 0)
    density = _exp(-((mean / slope) ** 2) / 2) / Term("sqrt", [2 * Term("pi")])
    return Term("if", [build("eq", slope, 0), Term("max", [mean, ZERO]), mean * above + abs(slope) * density])
