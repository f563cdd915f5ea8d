"""The domains of vectors, matrices and linear maps. Intervals and lists are in `terms.domains`.

Verdicts rest on the fields. A field has a default only where that default asserts nothing.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from boundcheck.terms.algebra import scalars
from boundcheck.terms.binders import over
from boundcheck.terms.build import build
from boundcheck.terms.operators import distribute
from boundcheck.terms.quantifiers import over_domain
from boundcheck.terms.sizes import as_size, extent
from boundcheck.terms.sorts import Domain, Matrix, Operator, Sort
from boundcheck.terms.term import Term, number, operation


@dataclass(frozen=True, eq=False)
class MatrixDomain:
    name: str
    _: KW_ONLY
    shape: Literal["vector", "square", "operator", "matrix"]  # the last takes two sizes, and the others one
    conditions: Callable[..., list[Term]]  # of a value and the arguments, in an order that defines each
    least_size: int  # it has members at this size and at every larger one
    has_coupled_entries: bool  # an equation other than symmetry ties them, so one cannot move alone
    takes_rank: bool = False  # as an optional second argument, from 0 to the size
    is_nonnegative: bool = False  # in every entry
    is_symmetric: bool = False
    is_semidefinite: bool = False
    is_definite: bool = False
    latex: str | None = None  # a template in which #1, #2 are the arguments

    @property
    def counts(self) -> range:
        """How many arguments it takes."""
        sizes = 2 if self.shape == "matrix" else 1
        return range(sizes, sizes + self.takes_rank + 1)

    def sort(self, term: Term) -> Sort:
        scalars(term)
        rows = as_size(term.args[0])
        if self.shape == "operator":
            return Domain(Operator(rows))
        if self.shape == "vector":
            return Domain(Matrix(rows, number(1)))
        return Domain(Matrix(rows, rows if self.shape == "square" else as_size(term.args[1])))


MATRIX_DOMAINS: dict[str, MatrixDomain] = {}


def register(domain: MatrixDomain) -> None:
    operation(domain.name, arity=domain.counts, latex=domain.latex)(domain.sort)
    MATRIX_DOMAINS[domain.name] = domain


def has_coupled_entries(op: str) -> bool:
    return op in MATRIX_DOMAINS and MATRIX_DOMAINS[op].has_coupled_entries


def holds_symmetric(op: str) -> bool:
    return op in MATRIX_DOMAINS and MATRIX_DOMAINS[op].is_symmetric


def holds_semidefinite(op: str) -> bool:
    return op in MATRIX_DOMAINS and MATRIX_DOMAINS[op].is_semidefinite


def holds_definite(op: str) -> bool:
    return op in MATRIX_DOMAINS and MATRIX_DOMAINS[op].is_definite


def _equal(left: Term, right: Term | int) -> Term:
    return build("eq", left, right)


def _in_simplex(x: Term, size: Term) -> list[Term]:
    return [over("all", lambda k: x[k] >= 0, *extent(x)), _equal(over("sum", lambda k: x[k], *extent(x)), 1)]


def _is_projection(A: Term, size: Term, rank: Term | None = None) -> list[Term]:
    conditions = [_equal(A, A.T), _equal(A * A, A)]
    return conditions if rank is None else [*conditions, _equal(build("tr", A), rank)]


def _keeps_symmetry(M: Term, size: Term) -> list[Term]:
    return [over_domain(lambda S: _equal(distribute(M, S), distribute(M, S).T), Term("sym", [size]))]


# fmt: off
register(MatrixDomain(
    "matrix", shape="matrix", conditions=lambda A, rows, cols: [],
    least_size=0, has_coupled_entries=False, latex=r"\mathbb{R}^{#1 \times #2}",
))
register(MatrixDomain(
    "vector", shape="vector", conditions=lambda x, size: [],
    least_size=0, has_coupled_entries=False, latex=r"\mathbb{R}^{#1}",
))
register(MatrixDomain(
    "unit", shape="vector", conditions=lambda x, size: [_equal(build("norm", x) ** 2, 1)],
    least_size=1, has_coupled_entries=True, latex=r"\text{unit vectors in } \mathbb{R}^{#1}",
))
register(MatrixDomain(
    "simplex", shape="vector", conditions=_in_simplex, is_nonnegative=True,
    least_size=1, has_coupled_entries=True, latex=r"\text{the simplex in } \mathbb{R}^{#1}",
))
register(MatrixDomain(
    "sym", shape="square", conditions=lambda A, size: [_equal(A, A.T)],
    least_size=0, has_coupled_entries=False, is_symmetric=True, latex=r"\mathbb{S}^{#1}",
))
register(MatrixDomain(
    "psd", shape="square", conditions=lambda A, size: [_equal(A, A.T), A >= 0],
    least_size=0, has_coupled_entries=False, is_symmetric=True, is_semidefinite=True,
    latex=r"\mathbb{S}_{+}^{#1}",
))
register(MatrixDomain(
    "pd", shape="square", conditions=lambda A, size: [_equal(A, A.T), A > 0],
    least_size=0, has_coupled_entries=False, is_symmetric=True, is_semidefinite=True, is_definite=True,
    latex=r"\mathbb{S}_{++}^{#1}",
))
register(MatrixDomain(
    "orthogonal", shape="square", conditions=lambda A, size: [_equal(A.T * A, Term("I", [size]))],
    least_size=0, has_coupled_entries=True, latex=r"\mathrm{O}(#1)",
))
register(MatrixDomain(
    "projection", shape="square", conditions=_is_projection, takes_rank=True,
    least_size=0, has_coupled_entries=True, is_symmetric=True, is_semidefinite=True,
))
register(MatrixDomain(
    "linear_map", shape="operator", conditions=_keeps_symmetry,
    least_size=0, has_coupled_entries=True, latex=r"\mathcal{L}(\mathbb{S}^{#1})",
))
# fmt: on
