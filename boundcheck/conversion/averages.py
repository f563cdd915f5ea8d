"""Rules for means and probabilities, which convert where they have an exact form with nothing random left."""

import sympy

from boundcheck.conversion.arithmetic import binomial, power, quotient
from boundcheck.conversion.scope import (
    FUNCTIONS,
    NoForm,
    Scope,
    Value,
    function_of_values,
    integer,
    on_entries,
    rule,
)
from boundcheck.moments.exact import exact_form
from boundcheck.operations.laws import law_conditions
from boundcheck.support.signals import Undefined
from boundcheck.terms.term import MEANS, Term

FUNCTIONS["at_least_once"] = lambda p, n: 1 - power(1 - p, n)
FUNCTIONS["rising"] = lambda start, length: sympy.gamma(start + length) / sympy.gamma(start)
FUNCTIONS["binomial_chance"] = lambda k, n, p: binomial(n, k) * power(p, k) * power(1 - p, n - k)


@rule(*MEANS)
def _average(term: Term, scope: Scope) -> Value:
    body = term.args[0]
    if not term.bound:
        return scope(body) if term.op == "E" else sympy.Piecewise((1, scope(body)), (0, True))
    for variable in term.bound:
        for condition in law_conditions(variable.args[0]):
            _require(condition, scope)
    form = exact_form(term)
    if form is None or any(part.op in MEANS and exact_form(part) is None for part in form.walk()):
        raise NoForm
    return scope(form)


def _require(condition: Term, scope: Scope) -> None:
    if scope(condition) is sympy.false:
        raise Undefined(f"a failure of {condition}")


@rule("provided")
def _provided(term: Term, scope: Scope) -> Value:
    value, condition = term.args
    _require(condition, scope)
    return _only_if(scope(condition), scope(value))


@rule("known_if")
def _known_if(term: Term, scope: Scope) -> Value:
    """Where the condition fails the mean may well exist, so the formula must not reach there."""
    value, condition = term.args
    truth = scope(condition)
    if truth is sympy.false:
        raise NoForm
    return _only_if(truth, scope(value))


@function_of_values("pole")
def _pole(residue: Value, gap: Value) -> Value:
    if gap.is_nonpositive:
        raise Undefined("an expectation that does not exist")
    return _only_if(gap > 0, quotient(residue, gap))


def _only_if(truth: Value, value: Value) -> Value:
    return value if truth is sympy.true else on_entries(lambda entry: sympy.Piecewise((entry, truth)), value)


@function_of_values("basis")
def _basis(key: Value, size: Value) -> Value:
    return sympy.ImmutableMatrix(integer(size), 1, lambda row, _: sympy.KroneckerDelta(row, key))
