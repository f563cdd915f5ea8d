"""Wishart's law: GGᵀ for an n × k standard Gaussian G. It is singular if k < n, and zero if k = 0."""

from boundcheck.operations.laws import ProbabilityLaw, register
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import INTEGER, Matrix, ShapeError, Sort
from boundcheck.terms.term import Term


def _square(law: Term) -> Sort:
    for count in law.args:
        if count.sort != INTEGER:
            raise ShapeError(f"{count} must be an integer here, but it is {count.sort}")
    n, _ = law.args
    return Matrix(as_size(n), as_size(n))


# It states no conditions, since only its sampler knows the law, and that gives NaN out of range.
register(
    ProbabilityLaw("wishart", draw=_square, conditions=lambda n, k: [], latex=r"\mathrm{Wishart}_{#1}(#2)")
)
