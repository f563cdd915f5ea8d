"""Statements as SymPy trees that never simplify themselves, with shapes checked as they are built."""

from typing import Any

# Importing a module of rules registers its operations. Functions, domains and laws are in `operations`.
from boundcheck.terms import build, indexing, mean_fields, operators, quantifiers, text  # noqa: F401
from boundcheck.terms.term import Notation, Term


# Replaying a proof neither typesets nor reads SymPy, so those modules are imported on first use.
def _latex(term: Term) -> str:
    from boundcheck.terms.latex import latex

    return latex(term)


def _from_sympy(expression: Any) -> Term:
    from boundcheck.terms.sympy_input import SympyReader

    return SympyReader(is_operand=True)(expression)


def _subs(term: Term, pairs: Any, simultaneous: bool) -> Term:
    from boundcheck.terms.sympy_input import substituted

    return substituted(term, pairs, simultaneous=simultaneous)


Term.notation = Notation(build.build, indexing.python_subscript, text.printed, _latex, _from_sympy, _subs)
