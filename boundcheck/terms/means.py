"""Probabilities and expectations, which bind the random variables that they average as a sum binds its index.

Their arguments are (body, *random variables). Any other random variable in the body is held fixed, so the
mean is itself random. That is what becomes of `E((x - w)^2)` when a random value is put in for `w`.
"""

from collections.abc import Iterable

from boundcheck.terms.domains import everything, unbounded
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH, Matrix, Scalar, ShapeError, Sort
from boundcheck.terms.term import ANY_NUMBER, Term, operation, randoms


@operation("P", binds=slice(1, None), arity=ANY_NUMBER)
def _probability(term: Term) -> Sort:
    event = term.args[0]
    if event.sort != TRUTH:
        raise ShapeError(f"'P' needs a statement, but {event} is {event.sort}")
    return REAL


@operation("E", binds=slice(1, None), arity=ANY_NUMBER)
def _expectation(term: Term) -> Sort:
    body = term.args[0]
    if not isinstance(body.sort, Scalar | Matrix):
        raise ShapeError(f"E needs a number or a matrix, but {body} is {body.sort}")
    return REAL if isinstance(body.sort, Scalar) else body.sort


def average(op: str, body: Term, *, given: Iterable[Term] = ()) -> Term:
    """P or E over every random variable in the body, but for those that are given."""
    return Term(op, [body, *set(randoms(body)).difference(given)])


def stand_in(value: Term, name: str) -> Term:
    """A variable of the same sort as a random value, which no mean averages. No claim can declare it."""
    domain = unbounded("int") if value.sort == INTEGER else everything(value.sort)
    return Term("variable", [domain], f"{name}#{value.digest.hex()[:8]}")


def frozen(mean: Term, values: Iterable[Term]) -> tuple[Term, dict[Term, Term]]:
    """A mean with a variable for each of some values that it holds fixed, and what those stand for."""
    variables = {value: stand_in(value, "given") for value in values}
    return substitute(mean, variables), {variable: value for value, variable in variables.items()}
