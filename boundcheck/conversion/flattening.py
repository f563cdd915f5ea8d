"""Nested polynomials in one symbol, multiplied out so that SymPy can differentiate them.

If the symbol has a sign, `diff` asks for the sign of each sum that it makes, and answers by differentiating
again. On nested sums that takes time exponential in the degree: minutes for a bound of degree 12.
"""

from collections import defaultdict
from functools import cache

import sympy

from boundcheck.conversion.polynomials import Ring
from boundcheck.conversion.scope import Value

_HARMLESS_DEGREE = 4
_MAX_EXPONENT = 12  # a higher power of a sum stays, since its terms would cancel in floating point


def flattened(value: Value) -> Value:
    if isinstance(value, sympy.MatrixBase):
        return value.applyfunc(flattened)

    @cache
    def symbols(part: Value) -> frozenset[Value]:
        return frozenset([part]) if part.is_Symbol else frozenset().union(*map(symbols, part.args))

    @cache
    def visit(part: Value) -> Value:
        if not (part.is_Add or part.is_Mul or part.is_Pow) or part.is_Matrix:
            return part
        if part.is_Add and len(symbols(part)) == 1 and (flat := _flat(part, *symbols(part))) is not None:
            return flat
        args = tuple(map(visit, part.args))
        return part if args == part.args else part.func(*args)

    return visit(value) if isinstance(value, sympy.Expr) else value


def _flat(total: Value, symbol: Value) -> Value | None:
    """A sum as flat polynomials over one denominator, if it is a rational function that needs it."""
    if not (symbol.is_nonnegative or symbol.is_nonpositive) or not total.is_rational_function(symbol):
        return None
    if any(power.base.is_Add and abs(power.exp) > _MAX_EXPONENT for power in total.atoms(sympy.Pow)):
        return None
    top, bottom = (total, sympy.S.One) if total.is_polynomial(symbol) else total.as_numer_denom()
    ring = Ring([top])
    polynomial = ring.polynomial(top)
    if polynomial.total_degree() <= _HARMLESS_DEGREE:
        return None
    # Irrational factors go outside, since SymPy would seek the roots of what holds them by radicals.
    groups = defaultdict(list)
    for monomial in sympy.Add.make_args(ring.expression(polynomial)):
        rational, rest = monomial.as_coeff_Mul()
        irrational, power = rest.as_independent(symbol, as_Add=False)
        groups[irrational].append(rational * power)
    return sympy.Add(*(factor * sympy.Add(*terms) / bottom for factor, terms in groups.items()))
