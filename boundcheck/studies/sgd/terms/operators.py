"""The operators of Appendix A that follow from a task's covariance and its fourth moment."""

from boundcheck.functions import let, operator
from boundcheck.terms.sizes import extent
from boundcheck.terms.term import Term


def identity(d: Term) -> Term:
    return let("cal_I", operator(lambda A: A, d), latex=r"\mathcal{I}")


def two_sided(H: Term) -> Term:
    """H ⊗ H, which is M̃."""
    return operator(lambda A: H * A * H, extent(H)[1])


def drift(H: Term, eta: Term, fourth_moment: Term) -> Term:
    """H ⊗ I + I ⊗ H − ηM: T if the last operator is M, and T̃ if it is M̃."""
    return operator(lambda A: H * A + A * H, extent(H)[1]) - eta * fourth_moment
