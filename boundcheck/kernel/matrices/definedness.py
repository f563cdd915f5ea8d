"""When inverses, roots, powers, eigenvalues, orders and linear maps of matrices are defined."""

from boundcheck.algebra.products import rows
from boundcheck.kernel.definedness import Unprovable, conditions, defined_when, domain_conditions
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.build import build
from boundcheck.terms.logic import equal, unequal
from boundcheck.terms.operators import is_linear
from boundcheck.terms.parts import ZERO
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sorts import INTEGER, Matrix
from boundcheck.terms.term import Term


def symmetry(*matrices: Term) -> list[Term]:
    return [equal(matrix, matrix.T) for matrix in matrices if not is_symmetric(matrix)]


@defined_when("inv")
def _inverse(term: Term) -> list[Term]:
    if not isinstance(term.sort, Matrix):
        raise Unprovable("the inverse of an operator")
    return [unequal(Term("det", term.args), ZERO)]


@defined_when("sqrtm", "logm")
def _root_or_logarithm(term: Term) -> list[Term]:
    return [*symmetry(term.args[0]), build("ge" if term.op == "sqrtm" else "gt", term.args[0], 0)]


@defined_when("eigmin", "eigmax")
def _eigenvalue(term: Term) -> list[Term]:
    return [rows(*term.args) >= 1, *symmetry(*term.args)]


@defined_when("matrix order")
def _order(term: Term) -> list[Term]:
    return symmetry(*term.args)


@defined_when("matrix pow")
def _power(term: Term) -> list[Term]:
    base, exponent = term.args
    if not isinstance(base.sort, Matrix):
        if exponent.sort != INTEGER:
            raise Unprovable("a real power of an operator")
        return [exponent >= 0]
    no_pole = [] if (exponent.value or -1) > 0 else [(exponent >= 0) | unequal(Term("det", [base]), ZERO)]
    return no_pole if exponent.sort == INTEGER else [*symmetry(base), build("ge", base, 0), *no_pole]


@defined_when("map", whole=True)
def _map(term: Term) -> list[Term]:
    """The body's conditions at any matrix. Its name is reserved, so that no fact can restrict it."""
    body, matrix = term.args
    if matrix.op != "variable" or (domain := matrix.args[0]).op != "matrix" or not is_linear(body, matrix):
        raise Unprovable("an operator that is not linear on all matrices")
    anything = fresh(Term("variable", [domain], matrix.name + "°"), body.free)
    return [*domain_conditions(domain), *conditions(substitute(body, {matrix: anything}))]
