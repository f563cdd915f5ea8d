"""Statements about every member of a domain. Those about every index of a range are in `binders`."""

from collections.abc import Callable

from boundcheck.terms.binders import abstract, require_own_name
from boundcheck.terms.sorts import TRUTH, ShapeError, Sort
from boundcheck.terms.term import Term, operation

QUANTIFIED = ("psd", "sym")  # the domains that a claim may quantify over


@operation("forall", binds=slice(1, 2), arity=[3])
def _forall(term: Term) -> Sort:
    """(body, variable, its domain). Members have no order, so the body must be defined at each."""
    body, variable, domain = term.args
    if variable.op != "variable" or variable.args[0] != domain:
        raise ShapeError(f"{variable} is no variable in {domain}")
    require_own_name(variable, body)
    if body.sort != TRUTH:
        raise ShapeError(f"cannot take the all of {body}, which is {body.sort}")
    return TRUTH


def for_every(variable: Term, body: Term) -> Term:
    return Term("forall", [body, variable, variable.args[0]])


def over_domain(body: Callable[[Term], Term], domain: Term) -> Term:
    """The same, with a body that is a Python function of the member."""
    statement, variable = abstract(body, Term("variable", [domain], ""))
    return for_every(variable, statement)
