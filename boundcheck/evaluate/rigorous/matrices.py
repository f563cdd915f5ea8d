"""Rigorous matrix functions, exact wherever the entries and the answer are rational.

Eigenvalues come from the exact characteristic polynomial, since FLINT's `eig` fails on repeated ones.
A matrix of balls is treated as its rational midpoint plus a perturbation of known norm.
"""

import math
from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz

from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.pointwise import Pointwise
from boundcheck.evaluate.rigorous.rationals import is_exact, is_zero, midpoint, sharpened
from boundcheck.evaluate.rigorous.roots import real_roots
from boundcheck.support.signals import Indeterminate, TooLarge, Undefined

_MAX_SIZE = 200
_SLIGHT = 1000  # work that the charge for converting a matrix covers
_LONGEST_CALL = 3_000_000  # work, since a call of FLINT cannot be interrupted
_MOST_BITS = 2_000_000  # of a common denominator


def to_array(matrix: fmpq_mat | arb_mat) -> Value:
    return np.array(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def _to_flint(numbers: Pointwise, matrix: Value) -> fmpq_mat | arb_mat:
    if max(matrix.shape) > _MAX_SIZE:
        raise TooLarge(f"a matrix with more than {_MAX_SIZE} rows or columns")
    numbers.meter.charge(10 + matrix.size * min(matrix.shape))
    entries = [sharpened(entry) for entry in matrix.flat]
    return (fmpq_mat if all(map(is_exact, entries)) else arb_mat)(*matrix.shape, entries)


def _pay(numbers: Pointwise, work: float) -> None:
    """For one call of FLINT, in advance. The estimates are fitted to timings on dense matrices."""
    if work > _LONGEST_CALL:
        raise TooLarge("a matrix that is too large, or has entries too long, to be handled rigorously")
    if work > _SLIGHT:
        numbers.meter.charge(work)


def _bits(entries: Iterable[fmpq]) -> float:
    """The length of the longest of some fractions, once their denominators are cleared."""
    common, excess = fmpz(1), -math.inf
    for entry in filter(None, entries):
        common = common.lcm(entry.q)
        excess = max(excess, entry.p.bit_length() - entry.q.bit_length())
        if common.bit_length() > _MOST_BITS:
            return math.inf
    return max(0.0, common.bit_length() + excess)


def _multiplying(bits: float) -> float:
    """The work of one product of numbers this long."""
    return float(bits**1.6 / 120_000)


def _elimination_work(matrix: fmpq_mat | arb_mat) -> float:
    """FLINT clears denominators row by row, and a minor is as long as its rows together."""
    rows, columns = matrix.nrows(), matrix.ncols()
    side = min(rows, columns)
    if isinstance(matrix, arb_mat):
        return float(rows * columns * side * _multiplying(ctx.prec))
    lengths = sorted(map(_bits, matrix.tolist()), reverse=True)
    return float(rows * columns * side * _multiplying(sum(lengths[:side])))


def _for_elimination(numbers: Pointwise, matrix: Value, share: float = 1) -> fmpq_mat | arb_mat:
    """Paid for, at this share of an inverse's work. In balls, if fractions would take too long."""
    flint_matrix = _to_flint(numbers, matrix)
    if (work := share * _elimination_work(flint_matrix)) > _LONGEST_CALL:
        flint_matrix = arb_mat(flint_matrix)
        work = share * _elimination_work(flint_matrix)
    _pay(numbers, work)
    return flint_matrix


def _characteristic_polynomial(numbers: Pointwise, exact: fmpq_mat) -> fmpq_poly:
    """FLINT clears all denominators at once, and works modulo enough primes for side × bits."""
    side, bits = exact.nrows(), _bits(exact.entries())
    if side > 3:  # smaller ones have a formula
        _pay(numbers, side**3 * bits * (side / 10_000 + bits / 1_000_000))
    return exact.charpoly()


def product(numbers: Pointwise, left: Value, right: Value) -> Value:
    """Of two matrices of fractions."""
    factors = fmpq_mat(left.tolist()), fmpq_mat(right.tolist())
    bits = max(map(_bits, (*factors[0].tolist(), *factors[1].transpose().tolist())))
    # Each entry takes a product for each term, and a gcd that costs about thirty.
    _pay(numbers, len(left) * right.shape[1] * (len(right) + 30) * _multiplying(bits))
    return to_array(factors[0] * factors[1])


def require_symmetric(numbers: Pointwise, matrix: Value, known: bool = False) -> None:
    if not known:
        signs = {numbers.sign(gap) for gap in (matrix - matrix.T)[np.triu_indices(len(matrix), 1)]}
        if signs & {-1, 1}:
            raise Undefined("a matrix that is not symmetric")
        if None in signs:
            raise Indeterminate("a matrix that may not be symmetric")


def _centre(numbers: Pointwise, matrix: Value) -> tuple[fmpq_mat, Value]:
    """For a symmetric matrix: a symmetric rational one, and a bound on the Frobenius norm between them."""
    try:
        centre = np.frompyfunc(midpoint, 1, 1)(np.triu(matrix) + np.triu(matrix, 1).T)
    except OverflowError:
        raise Indeterminate("a matrix whose entries are out of range") from None
    return _to_flint(numbers, centre), sum((abs(gap) for gap in (matrix - centre).flat), fmpq(0))


def _widened(value: Value, radius: Value) -> Value:
    return value if is_zero(radius) else value + arb(0, 1) * radius


def _distinct_eigenvalues(numbers: Pointwise, exact: fmpq_mat) -> list[Value]:
    numbers.meter.charge(60 * exact.nrows() ** 2)
    values = []
    polynomial = _characteristic_polynomial(numbers, exact)
    _pay(numbers, 12 * polynomial.degree() ** 2 * _multiplying(polynomial.numer().height_bits()))
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            values.append(-factor[0] / factor[1])
            continue
        if (roots := real_roots(factor, numbers.meter)) is None:
            raise Undefined("a matrix whose eigenvalues are not all real")
        values += roots
    return values


def _extreme_eigenvalue(numbers: Pointwise, matrix: Value, symmetric: bool, extreme: str) -> Value:
    if not matrix.size:
        raise Undefined("an eigenvalue of an empty matrix")
    exact, radius = _to_flint(numbers, matrix), 0
    if isinstance(exact, arb_mat):
        try:
            require_symmetric(numbers, matrix, symmetric)
        except Undefined:
            raise Indeterminate("the eigenvalues of an irrational matrix that is not symmetric") from None
        exact, radius = _centre(numbers, matrix)
    # Weyl: no eigenvalue moves further than the norm of the perturbation.
    return _widened(reduce(numbers.functions[extreme], _distinct_eigenvalues(numbers, exact)), radius)


def definiteness(numbers: Pointwise, matrix: Value) -> int | None:
    exact = _to_flint(numbers, matrix)
    if isinstance(exact, arb_mat):
        return numbers.sign(_extreme_eigenvalue(numbers, matrix, True, "min"))
    # All roots are real, so none is negative exactly when det(x + A) has no negative coefficient.
    coefficients = _characteristic_polynomial(numbers, -exact).coeffs()
    return -1 if any(c < 0 for c in coefficients) else int(coefficients[0] != 0)


def _spectral(
    numbers: Pointwise,
    matrix: Value,
    symmetric: bool,
    function: Callable[[Value], Value],
    slope: Callable[[Value], Value],
) -> Value:
    """A function of a PSD matrix, by interpolation at its eigenvalues. `slope` is |f′|, which is monotone."""
    require_symmetric(numbers, matrix, symmetric)
    exact, radius = _centre(numbers, matrix)
    values = _distinct_eigenvalues(numbers, exact)
    enclosures = [_widened(value, radius) for value in values]
    if any(value < 0 for value in enclosures):
        raise Undefined("a matrix that is not positive semidefinite")
    if not is_zero(radius) and not all(value > 0 for value in enclosures):
        raise Indeterminate("a matrix that may not be positive definite")
    centre, identity = to_array(exact), numbers.identity(len(matrix))
    total = identity * 0
    for value in values:
        part = identity * function(value)
        for other in values:
            if other is not value:
                part = numbers.matmul(part, centre - identity * other) / (value - other)
        total = total + part
    if is_zero(radius):
        return total
    # In the Frobenius norm, a matrix function has the Lipschitz constant of the scalar one.
    return _widened(total, radius * sum(abs(slope(arb(value))) for value in enclosures))


def power(numbers: Pointwise, matrix: Value, exponent: Value, symmetric: bool) -> Value:
    def raised(x: Value) -> Value:
        return numbers.functions["pow"](x, exponent)

    return _spectral(numbers, matrix, symmetric, raised, lambda x: exponent * raised(x) / x)


def _logarithm(numbers: Pointwise, matrix: Value, symmetric: bool) -> Value:
    return _spectral(numbers, matrix, symmetric, numbers.functions["log"], lambda x: 1 / x)


def _inverse(numbers: Pointwise, matrix: Value, symmetric: bool = False) -> Value:
    flint_matrix = _for_elimination(numbers, matrix)
    try:
        return to_array(flint_matrix.inv())
    except ZeroDivisionError:
        if isinstance(flint_matrix, fmpq_mat):
            raise Undefined("the inverse of a singular matrix") from None
        raise Indeterminate("a matrix that may be singular") from None


def _pseudo_inverse(numbers: Pointwise, matrix: Value, symmetric: bool = False) -> Value:
    flint_matrix = _for_elimination(numbers, matrix)
    if isinstance(flint_matrix, arb_mat):
        if matrix.shape[0] < matrix.shape[1]:
            return _pseudo_inverse(numbers, matrix.T).T
        balls = to_array(flint_matrix)
        return numbers.matmul(_inverse(numbers, numbers.matmul(balls.T, balls)), balls.T)
    # With rows R that span the row space and C = A Rᵀ, the pseudo-inverse is Rᵀ (CᵀC)⁻¹ Cᵀ.
    echelon, rank = flint_matrix.rref()
    if rank == 0:
        return matrix.T
    rows = to_array(echelon)[:rank]
    columns = numbers.matmul(matrix, rows.T)
    return reduce(numbers.matmul, (rows.T, _inverse(numbers, numbers.matmul(columns.T, columns)), columns.T))


def _rank(numbers: Pointwise, matrix: Value, symmetric: bool) -> Value:
    flint_matrix = _for_elimination(numbers, matrix, 0.1)
    if isinstance(flint_matrix, fmpq_mat):
        return fmpq(flint_matrix.rank())
    _pseudo_inverse(numbers, matrix)  # succeeds on balls only at full rank
    return fmpq(min(matrix.shape))


def _operator_norm(numbers: Pointwise, matrix: Value, symmetric: bool) -> Value:
    if not matrix.size:
        return fmpq(0)
    tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T
    return nonnegative_root(numbers, _extreme_eigenvalue(numbers, numbers.matmul(tall.T, tall), True, "max"))


def nonnegative_root(numbers: Pointwise, square: Value) -> Value:
    """The square root of a value that is known not to be negative, even if its ball reaches below zero."""
    if numbers.sign(square) is None:
        return arb(0).union(square.abs_upper().sqrt())
    return numbers.functions["sqrt"](square)


def _exponential(numbers: Pointwise, matrix: Value, symmetric: bool) -> Value:
    if all(entry == 0 for entry in matrix.flat):
        return numbers.identity(len(matrix))
    balls = arb_mat(_to_flint(numbers, matrix))
    # Each bit of the norm takes a squaring. Past twice the precision, FLINT gives up at once.
    norm = sum((abs(entry) for entry in balls.entries()), arb(1))
    squarings = min(2 * ctx.prec, float(norm.upper().log()) / math.log(2))
    _pay(numbers, 2 * math.sqrt(ctx.prec) * _elimination_work(balls) + squarings * len(matrix) ** 3 / 2)
    return to_array(balls.exp())


FUNCTIONS: dict[str, Callable[[Pointwise, Value, bool], Value]] = {
    "det": lambda numbers, matrix, _: _for_elimination(numbers, matrix, 0.1).det(),
    "inv": _inverse,
    "pinv": _pseudo_inverse,
    "rank": _rank,
    "opnorm": _operator_norm,
    "eigmin": lambda numbers, matrix, symmetric: _extreme_eigenvalue(numbers, matrix, symmetric, "min"),
    "eigmax": lambda numbers, matrix, symmetric: _extreme_eigenvalue(numbers, matrix, symmetric, "max"),
    "sqrtm": lambda numbers, matrix, symmetric: power(numbers, matrix, fmpq(1, 2), symmetric),
    "logm": _logarithm,
    "expm": _exponential,
}
