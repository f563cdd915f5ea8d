"""Rules for statements and choices.

Under a guard that the values leave open, a part that is undefined is dropped. That changes the value only
where the whole term is undefined.
"""

from collections.abc import Callable, Iterable
from functools import partial

import sympy

from boundcheck.conversion.polynomials import diagonal, invariants, is_diagonal
from boundcheck.conversion.scope import Scope, Value, explicit, is_explicit, on_entries, rule
from boundcheck.conversion.spectra import require_symmetric
from boundcheck.support.signals import Undefined
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

_RELATIONS = {"le": sympy.Le, "lt": sympy.Lt, "eq": sympy.Eq, "ne": sympy.Ne}
_REVERSED = {"le": sympy.Ge, "lt": sympy.Gt}


@rule(*_RELATIONS)
def _compare(term: Term, scope: Scope) -> Value:
    left, right = map(scope, term.args)
    if isinstance(term.args[0].sort, Scalar):
        left, right = _cleared(without_cases(left), without_cases(right))
        return _REVERSED[term.op](right, left) if term.data else _RELATIONS[term.op](left, right)
    if term.op in ("eq", "ne"):
        equal = sympy.And(*map(sympy.Eq, left, right)) if is_explicit(left) else sympy.Eq(left, right)
        return equal if term.op == "eq" else ~equal
    for side in (left, right):
        require_symmetric(explicit(side))
    # Real eigenvalues are all positive, or all nonnegative, just when their symmetric functions are.
    gap = right - left
    tests = diagonal(gap) if is_diagonal(gap) else invariants(gap)[0][1:]
    return sympy.And(*(_REVERSED[term.op](test, 0) for test in tests))


def _cleared(left: Value, right: Value) -> tuple[Value, Value]:
    """A bound on 1/x as one on x, for a positive x: `series` and `limit` would divide by zero in a guard."""
    for side, other in ((left, right), (right, left)):
        top, bottom = sympy.fraction(side)
        if top.is_number and bottom.is_positive and not bottom.is_number and other.is_polynomial():
            return left * bottom, right * bottom
    return left, right


def without_cases(value: Value) -> Value:
    """Indicators as `Heaviside`s. SymPy would split a guard that counts n `Piecewise`s into 2ⁿ cases."""
    steps = {}
    for part in value.atoms(sympy.Piecewise):
        (then, guard), (otherwise, last_guard) = part.args[0].args, part.args[-1].args
        is_ordering = isinstance(guard, sympy.Le | sympy.Lt | sympy.Ge | sympy.Gt)
        is_choice = len(part.args) == 2 and is_ordering and last_guard is sympy.true
        if is_choice and then.is_Integer and otherwise.is_Integer:
            step = sympy.Heaviside(guard.gts - guard.lts, int(guard.rel_op in ("<=", ">=")))
            steps[part] = otherwise + (then - otherwise) * step
    return value.xreplace(steps)


def connected(parts: Iterable[Callable[[], Value]], decisive: Value) -> Value:
    """`or` if True is decisive, and `and` if False is. Nothing after a decisive part is converted."""
    truths: list[Value] = []
    for part in parts:
        try:
            truth = part()
        except Undefined:
            if not truths:
                raise
            break
        if truth is decisive:
            return decisive
        if truth is not ~decisive:
            truths.append(truth)
    return sympy.Or(*truths) if decisive else sympy.And(*truths)


@rule("and", "or")
def _connective(term: Term, scope: Scope) -> Value:
    return connected((partial(scope, part) for part in term.args), sympy.S(term.op == "or"))


@rule("not")
def _negation(term: Term, scope: Scope) -> Value:
    return ~scope(term.args[0])


def chosen(condition: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
    if condition in (sympy.true, sympy.false):
        return then() if condition else otherwise()
    try:
        first = then()
    except Undefined:
        return otherwise()
    try:
        second = otherwise()
    except Undefined:
        return first
    if not isinstance(first, sympy.Expr | sympy.MatrixBase):
        return (condition & first) | (~condition & second)
    return on_entries(lambda a, b: sympy.Piecewise((a, condition), (b, True)), first, second)


@rule("if")
def _conditional(term: Term, scope: Scope) -> Value:
    condition, then, otherwise = term.args
    return chosen(scope(condition), partial(scope, then), partial(scope, otherwise))
