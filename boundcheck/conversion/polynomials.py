"""Products, powers and determinants of explicit matrices, multiplied out.

Left nested, a product of k matrices would print and `lambdify` at a length exponential in k. The work is
done in FLINT, where whatever is no sum, product or natural power counts as one more unknown.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpq_mpoly

from boundcheck.conversion.scope import Value, require_room
from boundcheck.numbers import polynomials
from boundcheck.support.signals import TooLarge

_MAX_PRODUCTS = 10**8  # of one term by another, in one product of matrices
_MAX_BITS = 10**7
_MAX_DEGREE = 1000  # past this, a power stays as it is


class Ring(polynomials.Ring[Value]):
    """The polynomials in the unknowns of some SymPy expressions."""

    def __init__(self, expressions: Sequence[Value]) -> None:
        unknowns, seen, stack = [], set(), list(expressions)
        while stack:
            if (part := stack.pop()) in seen or part.is_Rational:
                continue
            seen.add(part)
            if _is_arithmetic(part):
                stack.extend(part.args)
            else:
                unknowns.append(part)
        super().__init__(unknowns)
        self._known = dict(zip(unknowns, self.context.gens(), strict=False))

    def polynomial(self, expression: Value) -> fmpq_mpoly:
        if expression.is_Rational:
            return self.context.constant(fmpq(expression.p, expression.q))
        if expression not in self._known:
            if expression.is_Pow:
                base, exponent = self.polynomial(expression.base), int(expression.exp)
                require_room(min(math.comb(len(base) + exponent - 1, exponent), _monomials(base, exponent)))
                self._known[expression] = base**exponent
            else:
                parts = map(self.polynomial, expression.args)
                self._known[expression] = sum(parts) if expression.is_Add else math.prod(parts)
        return self._known[expression]

    def expression(self, polynomial: fmpq_mpoly) -> Value:
        terms = []
        for powers, coefficient in self.summands(polynomial):
            terms.append(sympy.Mul(sympy.Rational(coefficient), *(x**power for x, power in powers)))
        return sympy.Add(*terms)

    def array(self, matrix: Value) -> Any:
        return np.fromiter(map(self.polynomial, matrix), dtype=object).reshape(matrix.shape)

    def matrix(self, array: Any) -> Value:
        return sympy.ImmutableMatrix(*array.shape, [self.expression(entry) for entry in array.flat])


def _is_arithmetic(part: Value) -> bool:
    is_small_power = part.is_Pow and part.exp.is_Integer and 0 < part.exp <= _MAX_DEGREE
    return bool(part.is_Add or part.is_Mul or is_small_power)


def _monomials(polynomial: fmpq_mpoly, exponent: int) -> int:
    """At most how many terms a power has, by its degree in each unknown."""
    return math.prod(max(int(degree), 0) * exponent + 1 for degree in polynomial.degrees())


def _times(left: Any, right: Any) -> Any:
    terms = np.vectorize(len, otypes=[float])
    if (terms(left) @ terms(right)).sum() > _MAX_PRODUCTS:
        raise TooLarge(f"a product of polynomials with more than {_MAX_PRODUCTS:,} pairs of terms")
    product = left @ right
    require_room(int(terms(product).sum()))
    for entry in product.flat:
        if len(entry) * entry.leading_coefficient().height_bits() > _MAX_BITS:
            raise TooLarge(f"a polynomial of more than {_MAX_BITS:,} bits")
    return product


def diagonal(matrix: Value) -> list[Value]:
    return [matrix[k, k] for k in range(matrix.rows)]


def is_diagonal(matrix: Value) -> bool:
    return matrix.is_square and all(row == col for row, col in matrix.todok())


def multiplied(powers: Sequence[tuple[Value, int]]) -> Value:
    """The product of matrices, each to a positive power. It runs from the right, where a vector would be."""
    ring = Ring([entry for matrix, _ in powers for entry in matrix])
    total = None
    for matrix, exponent in reversed(powers):
        factor = ring.array(matrix)
        is_stepped = total is not None and total.shape[1] == 1 and exponent <= 4 * len(factor)
        while exponent:
            if is_stepped or exponent % 2:
                total = factor if total is None else _times(factor, total)
                exponent -= 1
            else:
                factor, exponent = _times(factor, factor), exponent // 2
    return ring.matrix(total)


def multiplied_out(expression: Value) -> Value:
    """A polynomial in symbols as a sum of monomials. Any other expression is returned as it is."""
    ring = Ring([expression])
    if not all(unknown.is_Symbol for unknown in ring.unknowns):
        return expression
    return ring.expression(ring.polynomial(expression))


def invariants(matrix: Value, *, adjugate: bool = False) -> tuple[list[Value], Value]:
    """1 and the elementary symmetric functions of the eigenvalues, the determinant last; and the adjugate.

    Faddeev and LeVerrier's method divides only by integers, so no pivot has to be assumed not to be zero.
    """
    ring = Ring(list(matrix))
    entries, identity = ring.array(matrix), ring.array(sympy.eye(matrix.rows))
    functions, before, current = [sympy.S.One], identity, identity
    for order in range(1, matrix.rows + 1):
        product = _times(entries, current)
        function = np.trace(product) / order
        functions.append(ring.expression(function))
        before, current = current, -product
        for k in range(matrix.rows):
            current[k, k] += function
    return functions, ring.matrix(before) if adjugate else None
