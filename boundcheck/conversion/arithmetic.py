"""Rules for arithmetic, on numbers, matrices and operators."""

import operator
from collections.abc import Sequence
from functools import partial, reduce

import sympy

from boundcheck.conversion.polynomials import diagonal, invariants, is_diagonal, multiplied
from boundcheck.conversion.scope import (
    FUNCTIONS,
    Scope,
    Value,
    explicit_if_sized,
    function_of_values,
    is_explicit,
    require_room,
    require_whole,
    rule,
)
from boundcheck.operations.functions import REAL_FUNCTIONS, SMOOTH_FUNCTIONS, SmoothFunction
from boundcheck.support.signals import TooLarge, Undefined
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

_MAX_BITS = 1_000_000


def quotient(top: Value, bottom: Value) -> Value:
    if bottom.is_zero:
        raise Undefined("division by zero")
    return top / bottom


def power(base: Value, exponent: Value) -> Value:
    if base.is_zero and exponent.is_negative:
        raise Undefined("a negative power of zero")
    if exponent.is_integer is False and base.is_negative:
        raise Undefined("a root or a fractional power of a negative number")
    scale = base.as_coeff_Mul()[0]
    if exponent.is_Rational and (max(abs(scale.p), scale.q).bit_length() - 1) * abs(exponent) > _MAX_BITS:
        raise TooLarge(f"a number of more than {_MAX_BITS:,} bits")
    return base**exponent


def _smooth(function: SmoothFunction, value: Value) -> Value:
    for end in function.defined_on.ends:
        room = end.inwards * (value - end.value)
        if room.is_nonpositive if end.is_open else room.is_negative:
            raise Undefined(function.why_undefined)
    return function.sympy(value)


def _remainder(top: Value, bottom: Value) -> Value:
    if bottom.is_zero:
        raise Undefined("division by zero")
    return sympy.Mod(top, bottom, evaluate=top.is_number and bottom.is_number)


def _require_natural(value: Value) -> None:
    require_whole(value)
    if value.is_negative:
        raise Undefined(f"{value} where a natural number is needed")
    if value.is_Integer:
        require_room(int(value))


def _factorial(n: Value) -> Value:
    _require_natural(n)
    return sympy.factorial(n)


def binomial(n: Value, k: Value) -> Value:
    _require_natural(n)
    require_whole(k)
    return sympy.binomial(n, k)


FUNCTIONS.update({name: function.sympy for name, function in REAL_FUNCTIONS.items()})
FUNCTIONS.update({name: partial(_smooth, function) for name, function in SMOOTH_FUNCTIONS.items()})
FUNCTIONS.update(pi=lambda: sympy.pi, e=lambda: sympy.E, inf=lambda: sympy.oo, min=sympy.Min, max=sympy.Max)
FUNCTIONS.update(add=operator.add, sub=operator.sub, neg=operator.neg, div=quotient, mod=_remainder)
FUNCTIONS.update(sqrt=lambda x: power(x, sympy.S.Half), factorial=_factorial, binomial=binomial)


@rule("number")
def _number(term: Term, scope: Scope) -> Value:
    return sympy.Rational(term.value)


@rule("mul")
def _multiply(term: Term, scope: Scope) -> Value:
    left, right = map(scope, term.args)
    if any(isinstance(part.sort, Scalar) for part in term.args):
        return left * right
    if not isinstance(term.sort, Scalar):
        return product([left, right])
    return product([left, right])[0, 0] if is_explicit(left) else sympy.Trace(left * right)


def product(matrices: Sequence[Value]) -> Value:
    if not all(map(is_explicit, matrices)):
        return explicit_if_sized(reduce(operator.mul, matrices))
    # With at most one factor that mixes entries, nothing nests, and powers keep their short form.
    mixing = [matrix for matrix in matrices if not is_diagonal(matrix)]
    if len(mixing) <= 1 or any(0 in matrix.shape for matrix in matrices):
        return reduce(operator.mul, matrices)
    return multiplied([(matrix, 1) for matrix in matrices])


@function_of_values("inv")
def inverse(matrix: Value) -> Value:
    if not is_explicit(matrix):
        if matrix.is_ZeroMatrix:
            raise Undefined("the inverse of a singular matrix")
        return matrix.inverse()
    if is_diagonal(matrix):
        return sympy.ImmutableMatrix.diag(*(quotient(1, entry) for entry in diagonal(matrix)))
    functions, adjugate = invariants(matrix, adjugate=True)
    if functions[-1].is_zero:
        raise Undefined("the inverse of a singular matrix")
    return adjugate / functions[-1]


@function_of_values("det")
def _determinant(matrix: Value) -> Value:
    if not is_explicit(matrix):
        return sympy.Determinant(matrix)
    if is_diagonal(matrix):
        return sympy.Mul(*diagonal(matrix))
    return invariants(matrix)[0][-1]


@function_of_values("tr")
def _trace(matrix: Value) -> Value:
    return sympy.S(matrix.trace()) if is_explicit(matrix) else sympy.Trace(matrix)


@function_of_values("inner")
def inner(left: Value, right: Value) -> Value:
    if is_explicit(left):
        return sympy.Add(*map(operator.mul, left, right))
    return sympy.Trace(left.T * right)


@function_of_values("norm")
def _norm(matrix: Value) -> Value:
    return sympy.sqrt(inner(matrix, matrix))
