"""The operators of Appendix A that follow from a covariance and a fourth moment, and one task of any law."""

from boundcheck.functions import Sum, let, operator
from boundcheck.language.claims import variables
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


class AnyTask:
    """The input is `x[k]` with probability `p[k]`, for k = 0, ..., n − 1.

    Every law with fourth moments shares them and its covariance with one of these (Richter's theorem),
    so a statement about H and the operators that holds here holds for all laws. No α or β is implied:
    a claim assumes what it needs of Assumption 2.3.
    """

    def __init__(self) -> None:
        d, n, p, x, eta = variables(
            d="int[1, inf)", n="int[1, inf)", p="simplex(n)", x="list(vector(d), n)", eta="real(0, inf)"
        )
        self.d, self.n, self.p, self.x, self.eta = d, n, p, x, eta
        self.H = let("H", Sum(lambda k: p[k] * (x[k] * x[k].T), 0, n - 1))
        fourth = operator(lambda A: Sum(lambda k: p[k] * (x[k] * x[k].T * A * (x[k] * x[k].T)), 0, n - 1), d)
        self.cal_I = identity(d)
        self.cal_M = let("cal_M", fourth, latex=r"\mathcal{M}")
        self.cal_M_tilde = let("cal_M_tilde", two_sided(self.H), latex=r"\widetilde{\mathcal{M}}")
        self.cal_T = let("cal_T", drift(self.H, eta, self.cal_M), latex=r"\mathcal{T}")
        mean_drift = drift(self.H, eta, self.cal_M_tilde)
        self.cal_T_tilde = let("cal_T_tilde", mean_drift, latex=r"\widetilde{\mathcal{T}}")
        self.step = self.cal_I - eta * self.cal_T
        self.step_tilde = self.cal_I - eta * self.cal_T_tilde
