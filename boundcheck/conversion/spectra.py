"""Rules that need a matrix's eigenvalues or its rank, which have a formula only in small or special cases."""

from collections.abc import Callable

import sympy

from boundcheck.conversion.arithmetic import inner, inverse, power, product
from boundcheck.conversion.polynomials import diagonal, invariants, is_diagonal, multiplied
from boundcheck.conversion.scope import FUNCTIONS, NoForm, Scope, Value, explicit, integer, is_explicit, rule
from boundcheck.support.signals import Undefined
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

_ON_EIGENVALUES = {"sqrtm": "sqrt", "logm": "log", "expm": "exp"}


class Root(sympy.CRootOf):  # type: ignore[misc]
    """A root of a polynomial, which `lambdify` writes as a number. SymPy's own stops it."""

    def _pythoncode(self, printer: Value) -> str:
        return str(printer._print(self.evalf(20)))

    _numpycode = _lambdacode = _mpmathcode = _pythoncode


def _is_rational(matrix: Value) -> bool:
    return all(entry.is_Rational for entry in matrix)


def require_symmetric(matrix: Value) -> None:
    if any(gap.is_zero is False for gap in matrix - matrix.T):
        raise Undefined("a matrix that is not symmetric")


def _eigenvalues(matrix: Value) -> list[Value]:
    """In increasing order, of a matrix whose eigenvalues are real."""
    if _is_rational(matrix):
        coefficients = [(-1) ** order * function for order, function in enumerate(invariants(matrix)[0])]
        roots: list[Value] = Root.real_roots(sympy.Poly(coefficients, sympy.Symbol("x")))
        if len(roots) < matrix.rows:
            raise Undefined("an eigenvalue that is not real")
        if matrix.rows != 3 or not any(root.has(sympy.CRootOf) for root in roots):
            return roots
    mean = matrix.trace() / matrix.rows
    centred = matrix - mean * sympy.eye(matrix.rows)
    if matrix.rows == 2:
        radius = power(centred[0, 0] ** 2 + centred[0, 1] * centred[1, 0], sympy.S.Half)
        return [mean - radius, mean + radius]
    if matrix.rows != 3:
        raise NoForm(matrix)
    # Viète's cosines stay real, where Cardano's roots would pass through complex numbers.
    variance = inner(centred, centred.T) / 6
    cosine = invariants(centred)[0][-1] / (2 * sympy.sqrt(variance) ** 3)
    angle = sympy.acos(sympy.Max(-1, sympy.Min(1, cosine)))  # the limits keep rounding from leaving the range
    offsets = [2 * sympy.sqrt(variance) * sympy.cos((angle + 2 * sympy.pi * turn) / 3) for turn in (1, 2, 0)]
    return [mean + sympy.Piecewise((0, sympy.Eq(variance, 0)), (offset, True)) for offset in offsets]


def _extremes(matrix: Value) -> tuple[Value, Value]:
    if matrix.rows == 0:
        raise Undefined("an empty matrix")
    if is_diagonal(matrix):
        return sympy.Min(*diagonal(matrix)), sympy.Max(*diagonal(matrix))
    eigenvalues = _eigenvalues(matrix)
    return eigenvalues[0], eigenvalues[-1]


@rule("eigmin", "eigmax")
def _extreme_eigenvalue(term: Term, scope: Scope) -> Value:
    least, greatest = _extremes(explicit(scope(term.args[0])))
    return least if term.op == "eigmin" else greatest


@rule("opnorm")
def _operator_norm(term: Term, scope: Scope) -> Value:
    matrix = explicit(scope(term.args[0]))
    if min(matrix.shape) <= 1:
        return sympy.sqrt(inner(matrix, matrix))
    if is_diagonal(matrix):
        return sympy.Max(*map(abs, diagonal(matrix)))
    if matrix == matrix.T:
        least, greatest = _extremes(matrix)
        return sympy.Max(-least, greatest)
    gram = product([matrix, matrix.T] if matrix.rows < matrix.cols else [matrix.T, matrix])
    return sympy.sqrt(_extremes(gram)[1])


def _function_of(matrix: Value, function: Callable[[Value], Value]) -> Value:
    """By Sylvester's formula, for a symmetric matrix."""
    if is_diagonal(matrix):
        return sympy.ImmutableMatrix.diag(*map(function, diagonal(matrix)))
    require_symmetric(matrix)
    identity = sympy.ImmutableMatrix.eye(matrix.rows)
    if matrix.rows == 2:
        low, high = _eigenvalues(matrix)
        chord = (function(high) - function(low)) / (high - low)
        slope = sympy.Piecewise((0, sympy.Eq(low, high)), (chord, True))
        return function(low) * identity + slope * (matrix - low * identity)
    if not _is_rational(matrix):
        raise NoForm(matrix)
    distinct, total = list(dict.fromkeys(_eigenvalues(matrix))), 0 * identity
    for value in distinct:
        others = [other for other in distinct if other != value]
        weight = function(value) / sympy.Mul(*(value - other for other in others))
        total += weight * product([matrix - other * identity for other in others])
    return total


@rule(*_ON_EIGENVALUES)
def _matrix_function(term: Term, scope: Scope) -> Value:
    matrix = explicit(scope(term.args[0]))
    if term.op == "expm" and matrix != matrix.T:
        if matrix.rows > 2 or not _is_rational(matrix):
            raise NoForm(matrix)
        return matrix.exp().applyfunc(sympy.re)
    return _function_of(matrix, FUNCTIONS[_ON_EIGENVALUES[term.op]])


@rule("pow")
def _power(term: Term, scope: Scope) -> Value:
    base, exponent = map(scope, term.args)
    if isinstance(term.sort, Scalar):
        return power(base, exponent)
    if not is_explicit(base) and exponent.is_integer:
        return base**exponent
    if is_diagonal(explicit(base)) or exponent.is_integer is False:
        return _function_of(base, lambda value: power(value, exponent))
    if (count := integer(exponent)) == 0:
        return sympy.ImmutableMatrix.eye(base.rows)
    return multiplied([(base if count > 0 else inverse(base), abs(count))])


@rule("rank", "pinv")
def _by_rank(term: Term, scope: Scope) -> Value:
    """SymPy's own `rank` and `pinv` take every symbolic pivot for nonzero, so they get only numbers."""
    matrix = explicit(scope(term.args[0]))
    if _is_rational(matrix):
        return sympy.Integer(matrix.rank()) if term.op == "rank" else sympy.ImmutableMatrix(matrix.pinv())
    if is_diagonal(matrix):
        if term.op == "rank":
            return sympy.Add(*(_unless_zero(entry, 1) for entry in diagonal(matrix)))
        return sympy.ImmutableMatrix.diag(*(_unless_zero(entry, 1 / entry) for entry in diagonal(matrix)))
    if min(matrix.shape) > 1:
        raise NoForm(matrix)
    square = inner(matrix, matrix)
    return _unless_zero(square, 1) if term.op == "rank" else matrix.T * _unless_zero(square, 1 / square)


def _unless_zero(pivot: Value, value: Value) -> Value:
    return sympy.Piecewise((0, sympy.Eq(pivot, 0)), (value, True))
