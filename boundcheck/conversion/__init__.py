"""Terms to plain SymPy, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy

# Importing a module of rules registers them.
from boundcheck.conversion import arrays, averages, logic, loops, operators, recurrences, spectra  # noqa: F401
from boundcheck.conversion.flattening import flattened
from boundcheck.conversion.variables import scope_with
from boundcheck.language.claims import variables
from boundcheck.support.errors import InputError
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import List
from boundcheck.terms.sympy_input import SympyReader
from boundcheck.terms.term import Term

__all__ = ["from_sympy", "to_sympy"]


def to_sympy(term: Any, /, **values: Any) -> Any:
    """Plain SymPy that equals the term wherever the term is defined.

    Values are put in exactly, as for `lower`, and may be SymPy expressions. A free number becomes a `Symbol`,
    a free array of known size a `Matrix` of symbols, and an operator its d² × d² `Matrix`. Raises
    `InputError` where SymPy has no form without one more value, and `ArithmeticError` where the values
    leave the term undefined.
    """
    expanded = expand(SympyReader()(term))
    scope = scope_with(expanded, values)
    if isinstance(expanded.sort, List):
        return arrays.as_array(scope(expanded), expanded, scope)
    value = flattened(scope(expanded))
    return sympy.Matrix(value) if isinstance(value, sympy.MatrixBase) else value


def from_sympy(expression: Any, vars: Mapping[str, str] | Sequence[Term] = ()) -> Term:
    """The term that means what a SymPy expression or inequality means.

    `vars` gives domains by name, or lists variables. Any other symbol takes its domain from its assumptions,
    and is real if it has none. What cannot keep its meaning raises `InputError`.
    """
    if not isinstance(expression, sympy.Basic | sympy.MatrixBase | int | float):
        raise InputError(f"expected a SymPy expression, not {expression!r}; boundcheck.expression reads text")
    if isinstance(vars, Mapping):
        for name, domain in vars.items():
            if not isinstance(domain, str):
                raise InputError(f"vars.{name}: must be text in quotes, not {domain!r}")
        vars = variables(**{str(name): domain for name, domain in vars.items()})
    if not all(isinstance(variable, Term) and variable.op in ("variable", "random") for variable in vars):
        raise InputError(f'vars: must be a table such as {{"x": "real[0, 1]"}}, or variables, not {vars!r}')
    return SympyReader({variable.name: variable for variable in vars}.get)(expression)
