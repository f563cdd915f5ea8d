"""Sums, products and quantifiers over a range, and named definitions.

A binder's arguments are (body, index, start, stop), and it runs over range(start, stop).
"""

import inspect
from collections.abc import Callable
from itertools import count
from typing import Any

from boundcheck.terms.algebra import scalars
from boundcheck.terms.rewriting import fresh, substitute, unfold
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import (
    INTEGER,
    TRUTH,
    Definition,
    List,
    Matrix,
    Operator,
    Scalar,
    ShapeError,
    Sort,
    sizes,
)
from boundcheck.terms.term import ANY_NUMBER, Term, as_term, operation

FOLDS = ("sum", "prod", "minimum", "maximum", "all", "any")
_placeholders = count()


@operation("index", arity=[0])
def _index(term: Term) -> Sort:
    return INTEGER


@operation(*FOLDS, "tabulate", binds=slice(1, 2), arity=[4])
def _binder(term: Term) -> Sort:
    body, index, start, stop = term.args
    scalars(term, (start, stop))
    if index.op != "index":
        raise ShapeError(f"{index} is no index, so a {term.op} cannot run over it")
    if any(index in size.free for size in sizes(body.sort)):
        raise ShapeError(f"the shape of {body} changes with {index}")
    match term.op, body.sort:
        case "tabulate", Scalar() | Matrix() | Operator() | List():
            return List(body.sort, as_size(start), as_size(stop))
        case ("sum", Matrix()) | ("prod", Matrix(is_square=True)) | ("sum" | "prod", Operator()):
            return body.sort
        case "sum" | "prod" | "minimum" | "maximum", Scalar():
            return body.sort
        case "all" | "any", sort if sort == TRUTH:
            return TRUTH
    raise ShapeError(f"cannot take the {term.op} of {body}, which is {body.sort}")


@operation("define", binds=slice(1, None), arity=ANY_NUMBER)
def scaffolding(term: Term) -> Sort:
    """A `define` is (body, *parameters), with data (name,) or (name, LaTeX template)."""
    return Definition()


@operation("call", arity=ANY_NUMBER)
def _call(term: Term) -> Sort:
    """(definition, *arguments): a name that prints as itself and means its definition."""
    return unfold(term).sort


def index(name: str) -> Term:
    return Term("index", (), name)


def require_own_name(variable: Term, body: Term) -> None:
    """A bound variable would capture its namesake after any rewriting that made their domains alike."""
    if any(each.op == "variable" and each.name == variable.name for each in body.free - {variable}):
        raise ShapeError(f"{body} has two variables that are named {variable}")


def abstract(function: Callable[..., Any], *prototypes: Term) -> tuple[Term, ...]:
    """A Python function's body and its parameters, named as it names them.

    Parameters are indices, or copies of the symbols given. A name that is in use inside gets a prime.
    """
    names = list(inspect.signature(function).parameters)
    prototypes += (index(""),) * (len(names) - len(prototypes))
    placeholders = [Term(like.op, like.args, f"#{next(_placeholders)}") for like in prototypes]
    body = as_term(function(*placeholders))
    parameters: list[Term] = []
    for name, placeholder in zip(names, placeholders, strict=True):
        parameters.append(fresh(Term(placeholder.op, placeholder.args, name), [*body.free, *parameters]))
        body = substitute(body, {placeholder: parameters[-1]})
    return body, *parameters


def over(op: str, body: Callable[[Term], Any], start: Term, stop: Term) -> Term:
    """A binder whose body is a Python function of the index."""
    return Term(op, [*abstract(body), start, stop])
