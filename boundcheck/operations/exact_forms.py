"""The operations that exact forms need beyond those a claim can be written with."""

from boundcheck.terms.algebra import real_valued
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import REAL, Matrix, Sort
from boundcheck.terms.term import Term, number, operation


@operation("pole", arity=[2], latex=r"\frac{#1}{#2}")
def _pole(term: Term) -> Sort:
    """(residue, gap): a mean that is residue / gap for a positive gap, and diverges for any other."""
    return term.args[0].sort if isinstance(term.args[0].sort, Matrix) else REAL


@operation("basis", arity=[2], latex=r"e_{#1}")
def _basis(term: Term) -> Sort:
    """(index, size): a vector of the standard basis."""
    return Matrix(as_size(term.args[1]), number(1))


# (p, n): 1 - (1 - p)^n, without cancellation.
operation("at_least_once", arity=[2], latex=r"\left(1 - \left(1 - #1\right)^{#2}\right)")(real_valued)
# (a, r): Γ(a + r) / Γ(a).
operation("rising", arity=[2], latex=r"\frac{\Gamma\left(#1 + #2\right)}{\Gamma\left(#1\right)}")(real_valued)
# (k, n, p): the chance of k successes in n trials, which neither overflows nor underflows on the way.
operation("binomial_chance", arity=[3], latex=r"\operatorname{Bin}\left(#1; #2, #3\right)")(real_valued)
