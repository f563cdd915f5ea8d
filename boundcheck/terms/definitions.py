"""Terms made from Python functions: names, definitions and operators. Only the front ends need these."""

from collections.abc import Callable
from functools import cache, partial, wraps
from itertools import count
from typing import Any

from boundcheck.terms.binders import abstract, index
from boundcheck.terms.build import build
from boundcheck.terms.domains import everything
from boundcheck.terms.guards import guarded, is_evident, is_partial
from boundcheck.terms.means import stand_in
from boundcheck.terms.operators import is_linear
from boundcheck.terms.requirements import if_empty, requirements
from boundcheck.terms.rewriting import expand, substitute
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import INTEGER, List, Matrix, Scalar, ShapeError, Sort, sizes
from boundcheck.terms.term import Term, as_term, is_random

_calls = count()
_exp, _log = partial(build, "exp"), partial(build, "log")

# Functions that are written in terms of the operations, and so need no record.
DERIVED: dict[str, Callable[[Term], Term]] = {
    "log2": lambda x: _log(x) / _log(2),
    "log10": lambda x: _log(x) / _log(10),
    "sinh": lambda x: (_exp(x) - _exp(-x)) / 2,
    "cosh": lambda x: (_exp(x) + _exp(-x)) / 2,
    "tan": lambda x: build("sin", x) / build("cos", x),
    "sigmoid": lambda x: 1 / (1 + _exp(-x)),
    "sign": lambda x: build("if", x > 0, 1, build("if", x < 0, -1, 0)),
}


def named(name: str, body: Term, latex: str | None = None) -> Term:
    """A `let`: a term that prints as a name."""
    return Term("call", [Term("define", [body], (name,) if latex is None else (name, latex))])


def parameter_like(sort: Sort, name: str = "") -> Term:
    return index(name) if sort == INTEGER else Term("variable", [everything(sort)], name)


def defined(name: str, function: Callable[..., Any], latex: str | None = None) -> Callable[..., Term]:
    """A function whose calls print as a name. Its definition is built once for each choice of shapes."""

    @cache
    def definition(*sorts: Sort) -> Term:
        body_and_parameters = abstract(function, *map(parameter_like, sorts))
        return Term("define", body_and_parameters, (name,) if latex is None else (name, latex))

    @wraps(function)
    def call(*operands: Any) -> Term:
        arguments = [as_term(operand) for operand in operands]
        return Term("call", [definition(*(argument.sort for argument in arguments)), *arguments])

    return call


def applied(function: Callable[..., Term], *arguments: Term) -> Term:
    """A function of terms at some arguments, whose draws none of the means that it builds may average."""
    variables = [
        standing_for(each, stand_in(each, f"#{next(_calls)}"))
        if is_random(each) and isinstance(each.sort, Scalar | Matrix | List)
        else each
        for each in arguments
    ]
    pairs = zip(variables, arguments, strict=True)
    return substitute(function(*variables), {variable: each for variable, each in pairs if variable != each})


def may_be_reversed(term: Term) -> bool:
    """Whether a size of a matrix may be negative by its formula, as that of the empty `x[3:1]` is."""
    if not isinstance(term.sort, Matrix) or all(is_evident(size >= 0) for size in sizes(term.sort)):
        return False
    return any(part.op in ("stack", "own") or is_partial(part) for part in term.walk())


def standing_for(argument: Term, parameter: Term) -> Term:
    """The parameter, marked if its argument may be undefined or a reversed slice, as no variable can be."""
    if may_be_reversed(argument) or requirements(argument):
        return Term(parameter.op, parameter.args, (parameter.name, "partial"))
    return parameter


def range_of(entries: Term, *, all_used: bool) -> tuple[Term, Term]:
    """The range of a loop over a list or a vector, which is undefined wherever that is."""
    start, stop = extent(entries)
    return start, guarded("provided", stop, if_empty(entries) if all_used else requirements(entries))


def linear_map(action: Callable[[Term], Term], size: Term) -> Term:
    """The operator with this action on matrices of this size. The action must be linear by its form."""
    body, matrix = abstract(action, Term("variable", [Term("matrix", [size, size])], ""))
    if not is_linear(expand(body), expand(matrix)):
        raise ShapeError(f"an operator must be linear in {matrix}, and {body} is not")
    return Term("map", [body, matrix])
