"""Rules for operators. Each is the d² × d² matrix that acts on a matrix's rows laid end to end."""

from collections.abc import Iterator

import sympy

from boundcheck.conversion.arithmetic import product
from boundcheck.conversion.polynomials import is_diagonal, multiplied
from boundcheck.conversion.scope import Scope, Value, explicit, integer, positions, require_room, rule
from boundcheck.terms.term import Term


@rule("map")
def _as_matrix(term: Term, scope: Scope) -> Value:
    body, variable = term.args
    size = integer(scope(variable.args[0].args[0]))
    require_room(size**4)
    units = sympy.ImmutableMatrix.eye(size**2)
    images = [list(scope.bind({variable: units[k, :].reshape(size, size)})(body)) for k in range(size**2)]
    return sympy.ImmutableMatrix(images).T


@rule("apply")
def _apply(term: Term, scope: Scope) -> Value:
    operator, argument = term.args
    matrix = explicit(scope(argument))
    column = matrix.reshape(len(matrix), 1)
    powers = list(_powers(operator, scope))
    if all(exponent == 1 for _, exponent in powers):
        return product([*(factor for factor, _ in powers), column]).reshape(*matrix.shape)
    return multiplied([*powers, (column, 1)]).reshape(*matrix.shape)


def _powers(operator: Term, scope: Scope) -> Iterator[tuple[Value, int]]:
    """An operator as a product of powers, since applying them in turn costs less than forming it."""
    match operator:
        case Term("pow", (base, exponent)) if scope(exponent).is_Integer and scope(exponent) > 0:
            if not is_diagonal(scope(base)):
                yield scope(base), int(scope(exponent))
                return
        case Term("prod", (body, index, start, stop)) if scope(start).is_Integer and scope(stop).is_Integer:
            for at in positions(scope(start), scope(stop)):
                yield from _powers(body, scope.bind({index: at}))
            return
    yield scope(operator), 1
