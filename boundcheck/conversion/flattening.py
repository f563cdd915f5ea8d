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
_MAX_SYMBOLS = 3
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
        if part.is_Add and _is_slow(part, symbols(part)) and (flat := _flat(part, symbols(part))) is not None:
            return flat
        args = tuple(map(visit, part.args))
        return part if args == part.args else part.func(*args)

    return visit(value) if isinstance(value, sympy.Expr) else value


def _is_slow(total: Value, symbols: frozenset[Value]) -> bool:
    if len(symbols) > _MAX_SYMBOLS or not any(s.is_nonnegative or s.is_nonpositive for s in symbols):
        return False
    if not total.is_rational_function(*symbols):
        return False
    powers = total.atoms(sympy.Pow)
    if any(power.base.is_Add and abs(power.exp) > _MAX_EXPONENT for power in powers):
        return False
    # With several symbols it is enough to flatten the parts, unless a root would stay inside one.
    return len(symbols) == 1 or any(power.is_number for power in powers)


def _flat(total: Value, symbols: frozenset[Value]) -> Value | None:
    """A rational function as flat polynomials over one denominator, unless its degree is low."""
    top, bottom = (total, sympy.S.One) if total.is_polynomial(*symbols) else total.as_numer_denom()
    scale, bottom = bottom.as_content_primitive()  # the product of all denominators would overflow a float
    top /= scale
    ring = Ring([top])
    polynomial = ring.polynomial(top)
    if polynomial.total_degree() <= _HARMLESS_DEGREE:
        return None
    # Irrational factors go outside, since SymPy would seek the roots of what holds them by radicals.
    groups = defaultdict(list)
    for monomial in sympy.Add.make_args(ring.expression(polynomial)):
        rational, rest = monomial.as_coeff_Mul()
        irrational, power = rest.as_independent(*symbols, as_Add=False)
        groups[irrational].append(rational * power)
    return sympy.Add(*(factor * sympy.Add(*terms) / bottom for factor, terms in groups.items()))
