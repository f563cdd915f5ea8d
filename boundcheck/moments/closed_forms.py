"""Means of numbers that are not polynomials: powers, logarithms, exponentials, kinks."""

from contextlib import suppress
from dataclasses import replace

from boundcheck.moments.crossings import coefficients
from boundcheck.moments.randomness import HALF, ONE, ZERO, NoExactForm, random_parts, standard
from boundcheck.moments.rendering import times
from boundcheck.moments.scalar_moments import Closed, Shape, exp_of, mean_of_shape
from boundcheck.operations.laws import is_always_positive
from boundcheck.terms.build import build
from boundcheck.terms.guards import is_evident
from boundcheck.terms.means import average
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, Scalar
from boundcheck.terms.term import Term, is_random, number, randoms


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
    value, conditions = mean_of_shape(replace(shape, scale=ONE), law)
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


def _shape(term: Term, symbol: Term) -> Shape:
    if not all(isinstance(arg.sort, Scalar) for arg in term.args) and is_random(term) and term != symbol:
        raise NoExactForm
    match term:
        case _ if not is_random(term):
            return Shape(term)
        case Term("random", (law,)):
            is_positive = is_always_positive(law) or (law.op == "uniform" and is_evident(law.args[0] >= 0))
            return Shape(power=ONE, odd=ZERO if is_positive else ONE)
        case Term("mul", (left, right)):
            return _shape(left, symbol) * _shape(right, symbol)
        case Term("div", (top, bottom)):
            return _shape(top, symbol) * _shape(bottom, symbol) ** number(-1)
        case Term("neg", (operand,)):
            return Shape(-ONE) * _shape(operand, symbol)
        case Term("abs", (operand,)) if (inside := _shape(operand, symbol)).logs % 2 == 0:
            return replace(inside, scale=ONE if inside.scale == ONE else abs(inside.scale), odd=ZERO)
        case Term("sqrt", (operand,)):
            return _shape(operand, symbol) ** HALF
        case Term("pow", (base, exponent)) if not is_random(exponent):
            shape = _shape(base, symbol) ** exponent
            return replace(shape, odd=ZERO) if _is_even(shape.odd) else shape
        case Term("pow", (base, exponent)) if base.op == "e" or (base.value or 0) > 0:
            return _shape(exp_of(exponent if base.op == "e" else exponent * Term("log", [base])), symbol)
        case Term("exp", (exponent,)):
            constant, linear, square = _in_powers(exponent, symbol, 3)
            return Shape(exp_of(constant), linear=linear, square=square)
        case Term("log", (operand,)) if (inside := _shape(operand, symbol)) == Shape(power=inside.power):
            return Shape(inside.power, logs=1)
    raise NoExactForm


def _is_even(term: Term) -> bool:
    whole = tidy(term)
    return whole.value % 2 == 0 if whole.value is not None else tidy(whole * HALF).sort == INTEGER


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
    density = exp_of(-((mean / slope) ** 2) / 2) / Term("sqrt", [2 * Term("pi")])
    return Term("if", [build("eq", slope, 0), Term("max", [mean, ZERO]), mean * above + abs(slope) * density])
